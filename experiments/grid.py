"""Running a W&B grid sweep file here, with no account or network."""

import shlex
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path

import yaml

from experiments.configuration import load_config
from experiments.preflight.check import require
from experiments.sweep_point import SweepPoint
from koreapas.errors import KoreapasError, first_line
from koreapas.files import read_text

ARGUMENTS = "${args_no_hyphens}"
SCORES = "head.scores="


def expand(path: Path, overrides: Sequence[str] = ()) -> list[list[str]]:
    """The command that an agent would run for each point.

    An override replaces the command's own setting of that key, or narrows a parameter: seed=0,1.
    """
    given = {override.partition("=")[0]: override for override in overrides}
    try:
        sweep = yaml.safe_load(read_text(path))
        axes = {
            name: axis["values"] if "values" in axis else [axis["value"]] for name, axis in sweep["parameters"].items()
        }
        is_grid = sweep["method"] == "grid" and ARGUMENTS in sweep["command"]
        macros = {"${env}": ["/usr/bin/env"], "${interpreter}": ["python"], "${program}": [sweep["program"]]}
    except (yaml.YAMLError, LookupError, TypeError, AttributeError) as error:
        raise KoreapasError(f"{path} is not a sweep file like sweep.yaml: {first_line(error)}") from error
    if not is_grid:
        raise KoreapasError(f"{path} needs method: grid, and {ARGUMENTS} in its command")
    for name in axes.keys() & given.keys():
        axes[name] = given.pop(name).partition("=")[2].split(",")
    template = [given.pop(str(word).partition("=")[0], str(word)) for word in sweep["command"]] + [*given.values()]
    commands = []
    for values in product(*axes.values()):
        macros[ARGUMENTS] = [f"{name}={value}" for name, value in zip(axes, values)]
        commands.append([part for word in template for part in macros.get(word, [word])])
    return commands


def run_grid(path: Path, overrides: Sequence[str], dry_run: bool) -> None:
    """Each training is a process of its own, as under an agent, but of this Python and this installation."""
    commands = expand(path, overrides)
    if dry_run:
        print("\n".join(map(shlex.join, commands)))
        return
    arguments = [[word for word in command if "=" in word] for command in commands]
    points = _points(arguments, path)
    trainings = {point.folder: point.training for point in points if point.applies}
    untrained = [config for folder, config in trainings.items() if not folder.metrics.exists()]
    print(_plan(points, len(trainings), len(untrained)), flush=True)
    if untrained:
        require(untrained)
    for number, (point, own) in enumerate(zip(points, arguments), start=1):
        finished = point.is_finished()
        print(f"[{number}/{len(points)}] {'skip' if finished else 'run'} {shlex.join(own)}", flush=True)
        if finished:
            continue
        if point.is_trained():
            point.run()
        elif subprocess.run([sys.executable, "-P", "-m", "experiments.run", *own]).returncode:
            raise KoreapasError(f"point {number} failed; mend the cause above and run the same command to go on")


def _points(commands: Sequence[Sequence[str]], path: Path) -> list[SweepPoint]:
    points, load_once = [], cache(load_config)  # composing takes a tenth of a second
    for arguments in commands:
        training = load_once(tuple(word for word in arguments if not word.startswith(SCORES)))
        if training.sweep_dir is None:
            raise KoreapasError(f"the command in {path} must set sweep_dir, or all its points would share one folder")
        scores = next((word.removeprefix(SCORES) for word in arguments if word.startswith(SCORES)), None)
        points.append(SweepPoint(training, scores) if scores else SweepPoint.of(training))
    return points


def _plan(points: Sequence[SweepPoint], trainings: int, untrained: int) -> str:
    return (
        f"{len(points)} points share {trainings} trainings, of which {trainings - untrained} are finished. "
        "Points that differ only in head.scores are scored from one model, in seconds."
    )
