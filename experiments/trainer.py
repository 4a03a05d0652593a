"""Lightning's Trainer, from the trainer section of a config."""

from typing import Any

import torch
from lightning import Callback, Trainer
from lightning.pytorch.callbacks import EarlyStopping, TQDMProgressBar
from lightning.pytorch.loggers import CSVLogger, WandbLogger
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from omegaconf import DictConfig

from experiments.run_folder import RunFolder
from koreapas.errors import KoreapasError, first_line
from koreapas.nn.hardware import bf16_is_fast
from lightning_modules.base import NetworkModule
from lightning_modules.checkpointing import AtomicCheckpointIO, BestCheckpoint, ResumeCheckpoint
from lightning_modules.throughput import Throughput

_SET_ELSEWHERE = {
    "accumulate_grad_batches": "loader.batch_size is global, and loader.max_batch_tokens sets the accumulation",
    "gradient_clip_val": "set optimizer.max_gradient_norm",
}


def build_trainer(
    config: DictConfig, folder: RunFolder, module: NetworkModule, callbacks: list[Callback], tracker: Any
) -> Trainer:
    options: dict[str, Any] = {str(name): value for name, value in config.trainer.items()}
    for name in _SET_ELSEWHERE.keys() & options.keys():
        raise KoreapasError(f"trainer.{name} is not used: {_SET_ELSEWHERE[name]}")
    if options["precision"] == "auto":
        on_cuda = options["accelerator"] != "cpu" and torch.cuda.is_available()
        options["precision"] = "bf16-mixed" if bf16_is_fast("cuda" if on_cuda else "cpu") else "32-true"
    options.setdefault(
        "logger", [CSVLogger(folder.logs, name=""), *([WandbLogger(experiment=tracker)] if tracker else [])]
    )
    callbacks = [*callbacks, Throughput()] if module.blueprint.system.has_encoder else [*callbacks]
    if options.get("enable_checkpointing", True):
        callbacks += _checkpoints(config, folder, module)
    if config.early_stopping.patience is not None:
        stopping = config.early_stopping
        callbacks.append(
            EarlyStopping(
                module.monitor,
                stopping.min_delta,
                stopping.patience,
                mode=module.monitor_mode,
                check_on_train_epoch_end=False,
            )
        )
    if options.get("enable_progress_bar", True):
        callbacks.append(TQDMProgressBar())
    options["plugins"] = [AtomicCheckpointIO()]
    try:
        return Trainer(default_root_dir=folder.path, callbacks=callbacks, use_distributed_sampler=False, **options)
    except (MisconfigurationException, TypeError, ValueError) as error:
        raise KoreapasError(
            f"the trainer cannot start: {first_line(error).rstrip('.')}. Check trainer.*; with no GPU, add trainer=cpu"
        ) from error


def _checkpoints(config: DictConfig, folder: RunFolder, module: NetworkModule) -> list[Callback]:
    best = BestCheckpoint(
        folder.checkpoints,
        "best",
        monitor=module.monitor,
        mode=module.monitor_mode,
        save_weights_only=True,
        save_on_train_epoch_end=False,
        enable_version_counter=False,
    )
    return [best, ResumeCheckpoint(folder.last, config.checkpoint_every)]
