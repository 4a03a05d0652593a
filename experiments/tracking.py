"""Weights & Biases. A run always logs to CSV as well, and is never asked to log in."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
from omegaconf import DictConfig

from experiments.configuration import flatten
from koreapas.errors import KoreapasError, first_line
from koreapas.extras import naming_extras

_TABLE_COLUMNS = ("id", "level", "title", "question", "answer", "prediction", "correct", "confidence")
_MAY_NOT_BE_PASSED_ON = "datamodules.admin.AdminDataModule"

# By default W&B also takes all that is printed, which may quote the data, and the code and details of the machine.
_ONLY_METRICS: dict[str, Any] = {
    "console": "off",
    "save_code": False,
    "disable_git": True,
    "disable_job_creation": True,
    "x_disable_meta": True,
    "x_save_requirements": False,
}


def is_main_process() -> bool:
    """The one of global rank 0, known without the seconds that importing Lightning takes."""
    names = ["RANK"] if "RANK" in os.environ else ["LOCAL_RANK", "NODE_RANK", "SLURM_PROCID", "OMPI_COMM_WORLD_RANK"]
    return all(os.environ.get(name, "0") == "0" for name in names)


def is_asked_for(config: DictConfig) -> bool:
    """A login alone is not a request: it may be for other projects."""
    if config.logger not in ("auto", "csv", "wandb"):
        raise KoreapasError(f"logger must be auto, csv or wandb, not {config.logger}")
    by_environment = "WANDB_SWEEP_ID" in os.environ or os.environ.get("WANDB_MODE") in ("online", "offline")
    return config.logger == "wandb" or (config.logger == "auto" and by_environment)


@contextmanager
def wandb_run(config: DictConfig) -> Iterator[Any]:
    """The W&B run, or None."""
    if not is_asked_for(config) or not is_main_process():
        yield None
        return
    if lacks_login():
        print("There is no W&B login, so this run logs to CSV only.", file=sys.stderr)
        yield None
        return
    wandb = _import_wandb()
    try:
        folder = Path(config.output_dir).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        project = os.environ.get("WANDB_PROJECT", "koreapas")
        run = wandb.init(
            project=project,
            group=config.name,
            dir=folder,
            config=flatten(config),
            settings=wandb.Settings(**_ONLY_METRICS),
        )
    except wandb.Error as error:
        raise _not_started(error) from error
    with run:
        yield run


def lacks_login() -> bool:
    """W&B itself is asked, since only it knows its hosts and where their keys are. Nothing is sent."""
    wandb = _import_wandb()
    try:
        return wandb.setup().settings.mode == "online" and not wandb.login(prompt=False, verify=False)
    except wandb.Error as error:
        raise _not_started(error) from error


def _import_wandb() -> Any:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    with naming_extras():
        import wandb
    return wandb


def _not_started(error: Exception) -> KoreapasError:
    return KoreapasError(f"W&B did not start ({first_line(error)}); add logger=csv to do without it")


def log_results(run: Any, config: DictConfig, metrics: dict[str, Any], predictions: pl.DataFrame | None) -> None:
    if run is None:
        return
    import wandb

    results = {f"test/{name}": metrics[name] for name in metrics if isinstance(metrics[name], float)}
    if predictions is not None and config.log_predictions and config.data._target_ != _MAY_NOT_BE_PASSED_ON:
        columns = [name for name in _TABLE_COLUMNS if name in predictions]
        results["predictions"] = wandb.Table(
            columns=[*columns], data=[list(row) for row in predictions[columns].rows()]
        )
    run.log(results)
    run.summary["metrics"] = {name: value for name, value in metrics.items() if name != "run"}
