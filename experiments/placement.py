"""Where in its output folder a run is written, so that nothing is lost: in place, or beside what it will replace."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import Timeout
from omegaconf import DictConfig

from experiments.run_folder import Digests, RunFolder
from experiments.tracking import is_main_process
from koreapas.atomic import remove
from koreapas.errors import KoreapasError
from koreapas.outputs import input_within
from koreapas.storage.migrations import RETIRED_HEADS

_WAY_OUT = "choose another output_dir, or add overwrite=true to start again"


@dataclass(frozen=True)
class Placement:
    home: RunFolder
    work: RunFolder  # the home, or its replacement
    resumes: bool

    def begin(self, config: DictConfig, digests: Digests) -> None:
        if self.work != self.home and not self.resumes:
            remove(self.work.path)
        self.work.write_config(config, digests)

    def finish(self) -> None:
        """Once the work is whole."""
        remove(self.work.scratch)
        finish_replacing(self.home)
        remove(self.home.replacement.path)


def place(config: DictConfig, digests: Digests, inputs: Sequence[Path]) -> Placement:
    """Writes nothing. Every rank gets the same answer, whether or not the first has begun by then."""
    home = RunFolder.of(config)
    staged, foreign = home.replacement, home.foreign_file()
    if lost := input_within(home.outputs(), inputs):
        raise KoreapasError(f"{lost} is an input of this run, and is never replaced; choose another output_dir")
    # With the very same settings, going on gives what starting again would.
    same_run = {"free": ()} if config.overwrite else {}
    if staged.config.exists() and not staged.change(config, digests, **same_run) and staged.last.exists():
        return Placement(home, staged, resumes=True)
    if not (foreign or home.metrics.exists() or home.has_weights()):
        return Placement(home, home, resumes=False)
    if config.overwrite:
        return Placement(home, staged, resumes=False)
    if foreign:
        raise KoreapasError(f"{foreign} was not written by a run of this release, and would be replaced; {_WAY_OUT}")
    if home.metrics.exists():
        raise KoreapasError(f"{home.path} holds a finished run; {_WAY_OUT}")
    if home.stored()[0]["head.losses"] in RETIRED_HEADS:
        raise KoreapasError(
            f"{home.path} holds an interrupted run of a head that is no longer trained; {_WAY_OUT}. To start from its "
            f"weights, add head.losses=surface backbone.name={home.last if home.last.exists() else home.best}"
        )
    if change := home.change(config, digests):
        raise KoreapasError(
            f"{home.path} holds an interrupted run with {change}; {_WAY_OUT}. "
            "To start from its weights, give one of its .ckpt files as backbone.name"
        )
    return Placement(home, home if home.last.exists() else staged, resumes=home.last.exists())


def finish_replacing(home: RunFolder) -> None:
    """If its replacement is whole. Cut off at any point, this can be done again."""
    staged = home.replacement
    if not staged.metrics.exists():
        return
    if not (cleared := staged.path / ".cleared").exists():
        for path in reversed(home.outputs()):
            remove(path)
        cleared.touch()
    for path in staged.outputs():
        target = home.path / path.relative_to(staged.path)
        target.parent.mkdir(exist_ok=True)
        shutil.move(path, target)  # checkpoints/ may be a link to another disk
    remove(staged.path)


@contextmanager
def claim(home: RunFolder) -> Iterator[None]:
    """Keep other runs out. The main process holds the folder for all the ranks."""
    if not is_main_process():
        yield
        return
    created = [path for path in (home.path, *home.path.parents) if not path.exists()]
    home.path.mkdir(parents=True, exist_ok=True)
    try:
        held = home.lock.acquire(timeout=0)
    except Timeout:
        raise KoreapasError(
            f"{home.path} is in use by another run; wait for it, or choose another output_dir"
        ) from None
    try:
        with held:
            finish_replacing(home)
            yield
    finally:
        if created and not home.config.exists():  # it never began
            with suppress(OSError):
                remove(Path(home.lock.lock_file))
                for path in created:
                    path.rmdir()
