"""A run's output folder: what it holds, and what it was trained from."""

from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock
from omegaconf import DictConfig, OmegaConf

from experiments.configuration import flatten
from koreapas.evaluation.predictions import is_predictions
from koreapas.evaluation.runs import is_metrics
from koreapas.files import write_text
from koreapas.outputs import is_ours
from koreapas.storage.migrations import RUN_VERSION, RUN_VERSION_KEY, Settings, migrate_run
from koreapas.storage.model_folder import is_model_folder

# These may change between a run and its resumption, since they change no batch.
RESUME_MAY_CHANGE = (
    "trainer.",
    "loader.max_batch_tokens",
    "loader.workers",
    "output_dir",
    "overwrite",
    "checkpoint_every",
    "logger",
    "log_predictions",
    "compile",
    "baseline",
    "sweep_dir",
    "default_split",  # it acts through data.split_by
)
_DIGESTS = "digests"

Digests = dict[str, str]  # of the content of each input, by what a message calls it


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def of(cls, config: DictConfig) -> "RunFolder":
        return cls(Path(config.output_dir).expanduser())

    @property
    def config(self) -> Path:
        return self.path / "config.yaml"

    @property
    def metrics(self) -> Path:
        """Written last, so it marks a finished run."""
        return self.path / "metrics.json"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def predictions(self) -> Path:
        return self.path / "predictions.parquet"

    @property
    def checkpoints(self) -> Path:
        return self.path / "checkpoints"

    @property
    def best(self) -> Path:
        return self.checkpoints / "best.ckpt"

    @property
    def last(self) -> Path:
        return self.checkpoints / "last.ckpt"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def points(self) -> Path:
        """A sweep's results from this run."""
        return self.path / "points"

    @property
    def scratch(self) -> Path:
        return self.path / ".encoded"

    @property
    def replacement(self) -> "RunFolder":
        """Where a run that is to take this one's place is written until it is whole."""
        return RunFolder(self.path / ".replacement")

    @property
    def lock(self) -> BaseFileLock:
        """The process that holds it may take it again, and the system frees it if that process is killed."""
        return FileLock(self.path.resolve() / ".koreapas.lock", is_singleton=True)

    def outputs(self) -> list[Path]:
        """Those that exist, the mark of a finished run last. Anything else in the folder is left alone."""
        listed = [*self.logs.glob("version_*"), *self.points.glob("*.json")]
        named = [self.best, self.last, self.model, self.predictions, self.config, self.metrics]
        return [path for path in (*listed, *named) if path.exists() or path.is_symlink()]

    def has_weights(self) -> bool:
        return any(path.exists() for path in (self.best, self.last, self.model))

    def foreign_file(self) -> Path | None:
        """One that has the name of a run's output, and that no run wrote."""
        if not is_ours(self.config, lambda _: self.stored()[0]["data._target_"].startswith("datamodules.")):
            named = (self.config, self.metrics, self.model, self.predictions, self.checkpoints, self.logs)
            return next((path for path in (*named, *self.outputs()) if path.exists()), None)
        recognisers = {self.metrics: is_metrics, self.model: is_model_folder, self.predictions: is_predictions}
        return next((path for path, knows in recognisers.items() if path.exists() and not is_ours(path, knows)), None)

    def write_config(self, config: DictConfig, digests: Digests) -> None:
        record = OmegaConf.to_yaml({RUN_VERSION_KEY: RUN_VERSION, _DIGESTS: digests})
        write_text(self.config, record + OmegaConf.to_yaml(config))

    def stored(self) -> tuple[Settings, Digests]:
        """A run from before version 2 has no digests."""
        content = OmegaConf.load(self.config)
        assert isinstance(content, DictConfig)
        digests = flatten(content.pop(_DIGESTS, OmegaConf.create()))
        return migrate_run(flatten(content), self.config), digests

    def change(self, config: DictConfig, digests: Digests, free: tuple[str, ...] = RESUME_MAY_CHANGE) -> str | None:
        """How the run that is here differs from that one, in words."""
        (before, digests_before), now = self.stored(), flatten(config)
        for key in now | before:
            if before.get(key) != now.get(key) and not key.startswith(free):
                return f"another {key}"
        return next(
            (f"other content in its {name}" for name, one in digests_before.items() if digests.get(name) != one), None
        )
