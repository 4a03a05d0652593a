"""One run: build the model and the data, fit, test the best checkpoint, and write the results."""

import time
import warnings
from pathlib import Path
from typing import Any, TypeVar

from hydra.utils import get_class
from lightning import Trainer, seed_everything
from lightning.pytorch.utilities import disable_possible_user_warnings, rank_zero_info
from omegaconf import DictConfig, OmegaConf

from datamodules.base import RunContext, RunDataModule
from datamodules.loading import LoaderSettings
from datamodules.questions import QuestionsDataModule
from experiments.configuration import flatten
from experiments.run_folder import RunFolder
from experiments.trainer import build_trainer
from koreapas.checkpoints.backbone import Backbone, BackboneSettings, read_backbone, start_network
from koreapas.checkpoints.folder import Origin
from koreapas.checkpoints.weights import read_model, save_model
from koreapas.encoding.lexicon import read_lexicon
from koreapas.encoding.settings import EncodingSettings
from koreapas.errors import KoreapasError, first_line
from koreapas.evaluation.predictions import write_predictions
from koreapas.evaluation.runs import METRICS_VERSION, METRICS_VERSION_KEY
from koreapas.files import remove, write_json
from koreapas.nn.config import HeadConfig
from lightning_modules.base import NetworkModule, OptimizerSettings
from lightning_modules.columns import ColumnsModule
from lightning_modules.finetuning import DenotationsModule, FinetuningModule
from lightning_modules.mcnemar import McNemar
from lightning_modules.multihop import MultihopModule
from lightning_modules.predicting import PredictingModule
from lightning_modules.pretraining import PretrainingModule

Settings = TypeVar("Settings")

PAPER_BACKBONE, PAPER_VOCABULARY = "google/tapas-base", "klue/bert-base"
MODULES: dict[str, type[NetworkModule]] = {
    "pretraining": PretrainingModule,
    "questions": FinetuningModule,
    "denotations": DenotationsModule,
    "columns": ColumnsModule,
    "multihop": MultihopModule,
}


def train(config: DictConfig, tracker: Any = None) -> dict[str, Any]:
    """Run the experiment, or resume it, and return what it writes to metrics.json. `tracker` is a W&B run."""
    started = time.monotonic()
    _quieten()
    folder = RunFolder(Path(config.output_dir).expanduser())
    resume_from = folder.resume_from(config)
    seed_everything(config.seed, verbose=False)
    module = _build_module(config)
    data = _build_data(config, module, folder)
    tests = [McNemar(config.baseline, data.splits["test"])] if isinstance(data, QuestionsDataModule) else []
    trainer = build_trainer(config, folder, module, [*tests], tracker)
    if trainer.is_global_zero:
        folder.begin(config, resuming=resume_from is not None)
        rank_zero_info(f"Resuming from {resume_from}" if resume_from else f"Writing to {folder.path}")

    if config.compile is True or (config.compile == "auto" and trainer.strategy.root_device.type == "cuda"):
        module.network.encoder.compile_layers()
    trainer.fit(module, datamodule=data, ckpt_path=resume_from, weights_only=True)
    trainer.strategy.barrier()
    if (best := folder.checkpoints / "best.ckpt").exists():
        module.network.load_state_dict(read_model(best)[1])
    steps = trainer.global_step
    trainer.validate(module, datamodule=data, verbose=False)
    if isinstance(module, FinetuningModule) and module.blueprint.head.calibrate and "validation" in module.metrics:
        module.calibrate()
    if isinstance(module, PredictingModule):
        trainer.test(module, datamodule=data, verbose=False)

    metrics = module.metrics.get("test", {}) | {
        "validation": module.metrics.get("validation"),
        "data": data.statistics(),
        "origin": vars(module.blueprint.origin),
        "run": _describe(trainer, steps, time.monotonic() - started) | _method(config, module.blueprint.head),
        METRICS_VERSION_KEY: METRICS_VERSION,
    }
    if trainer.is_global_zero:
        save_model(folder.model, module.blueprint, module.network)
        if isinstance(module, PredictingModule) and "test" in module.metrics:
            write_predictions(module.predictions, folder.predictions)
        write_json(folder.metrics, metrics)
        remove(folder.scratch)
        for split, figures in module.metrics.items():
            shown = (f"{name} {value:.2f}" for name, value in figures.items() if isinstance(value, float))
            rank_zero_info(f"{split}: {', '.join(shown)}")
        rank_zero_info(f"The model is in {folder.model}")
    trainer.strategy.barrier()
    return metrics


def _quieten() -> None:
    disable_possible_user_warnings()
    for message in (".*LeafSpec", ".*not resumable", "Checkpoint directory .* exists"):
        warnings.filterwarnings("ignore", message)


def _section(kind: type[Settings], config: DictConfig, name: str, **changes: Any) -> Settings:
    values: Any = OmegaConf.to_container(config[name])
    try:
        return kind(**values | changes)
    except TypeError as error:
        raise KoreapasError(f"a setting under {name} has the wrong name or type: {first_line(error)}") from error


def _build_module(config: DictConfig) -> NetworkModule:
    settings = _section(BackboneSettings, config, "backbone")
    source = config.encoding.lexicon
    lexicon = read_lexicon(None if source is True else Path(source).expanduser()) if source else {}
    data, options = _data_class(config), _data_options(config)
    encoding = _section(
        EncodingSettings, config, "encoding", **{"lexicon": lexicon} | data.encoding_settings(**options)
    )
    head = _section(HeadConfig, config, "head", **data.head_settings(**options))
    optimizer = _section(OptimizerSettings, config, "optimizer")
    module = MODULES[data.task]
    if head.kind not in module.heads:
        raise KoreapasError(f"head.kind={head.kind} cannot learn from the data set {config.data.name}")
    if settings.name.startswith("outputs/") and not Path(settings.name).exists():
        raise KoreapasError(f"{settings.name} does not exist; run +exp=pretrain first, or set backbone.name")
    backbone = read_backbone(settings.name, settings.vocabulary)
    backbone = backbone.trimmed() if settings.trim_vocabulary else backbone
    blueprint, network = start_network(backbone, settings, encoding, head, _origin(config, backbone))
    return module(blueprint, network, optimizer, config.seed)


def _origin(config: DictConfig, backbone: Backbone) -> Origin:
    before, pretrains = backbone.origin, config.head.kind in PretrainingModule.heads
    if pretrains:
        start = (config.name, config.backbone.name, config.backbone.vocabulary)
        paper_start = start == ("pretrain", PAPER_BACKBONE, PAPER_VOCABULARY)
    else:
        paper_start = before.paper_start and before.experiment == "pretrain" and not config.backbone.vocabulary
    paper_start = paper_start and config.backbone.layers is None
    return Origin(config.name, config.backbone.name, pretrains or before.table_pretraining, paper_start)


def _data_class(config: DictConfig) -> type[RunDataModule]:
    return get_class(config.data._target_)


def _data_options(config: DictConfig) -> dict[str, Any]:
    return {str(name): value for name, value in config.data.items() if name not in ("_target_", "name")}


def _build_data(config: DictConfig, module: NetworkModule, folder: RunFolder) -> RunDataModule:
    context = RunContext(
        module.blueprint.layout,
        _section(LoaderSettings, config, "loader"),
        config.seed,
        folder.scratch,
        module.blueprint.head,
    )
    return _data_class(config)(context, **_data_options(config))


def _describe(trainer: Trainer, steps: int, seconds: float) -> dict[str, Any]:
    return {
        "steps": steps,
        "seconds": round(seconds),
        "devices": trainer.world_size,
        "accelerator": trainer.strategy.root_device.type,
        "precision": trainer.precision,
    }


def _method(config: DictConfig, head: HeadConfig) -> dict[str, Any]:
    loss = "+".join(head.losses) if head.kind == "granularity" else head.kind
    return {"loss": loss, "scores": head.score_set, "settings": flatten(config)}
