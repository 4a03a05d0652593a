"""One run: build the model and the data, fit, test the best checkpoint, and write the results."""

import re
import signal
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from lightning import Trainer, seed_everything
from lightning.pytorch.utilities import disable_possible_user_warnings, rank_zero_info
from lightning.pytorch.utilities.exceptions import MisconfigurationException, SIGTERMException
from omegaconf import DictConfig, OmegaConf

from datamodules.base import RunContext, RunDataModule
from datamodules.loading import LoaderSettings
from datamodules.questions import QuestionsDataModule
from experiments.configuration import flatten
from experiments.inputs import backbone_revision, data_class, data_digests, data_options, input_digests, input_files
from experiments.placement import Placement, claim, place
from experiments.provenance import hardware, source_commit, versions
from experiments.run_folder import Digests, RunFolder
from experiments.tracking import is_main_process
from experiments.trainer import build_trainer
from koreapas.atomic import remove
from koreapas.errors import KoreapasError, first_line
from koreapas.evaluation.predictions import write_predictions
from koreapas.files import write_json
from koreapas.language.lexicon import read_lexicon
from koreapas.loading.backbone import Backbone, BackboneSettings, read_backbone, start_network
from koreapas.loading.parser_start import start_parser
from koreapas.loading.weights import read_model, save_model
from koreapas.nn.hardware import compiling_pays
from koreapas.storage.migrations import METRICS_VERSION, METRICS_VERSION_KEY
from koreapas.systems.blueprint import Blueprint, Origin
from koreapas.systems.registry import configure
from koreapas.systems.system import System
from lightning_modules.base import NetworkModule, OptimizerSettings
from lightning_modules.columns import ColumnsModule
from lightning_modules.finetuning import DenotationsModule, FinetuningModule
from lightning_modules.mcnemar import McNemar
from lightning_modules.multihop import MultihopModule
from lightning_modules.parsing import DenotationsParsingModule, ParsingModule
from lightning_modules.predicting import PredictingModule
from lightning_modules.pretraining import PretrainingModule

Settings = TypeVar("Settings")

PAPER_BACKBONE, PAPER_VOCABULARY = "google/tapas-base", "klue/bert-base"
MODULES: dict[str, list[type[NetworkModule]]] = {
    "pretraining": [PretrainingModule],
    "questions": [FinetuningModule, ParsingModule],
    "denotations": [DenotationsModule, DenotationsParsingModule],
    "columns": [ColumnsModule],
    "multihop": [MultihopModule],
}


def train(config: DictConfig, tracker: Any = None) -> dict[str, Any]:
    """Run the experiment, or resume it, and return what it writes to metrics.json. `tracker` is a W&B run."""
    _quieten()
    with claim(RunFolder.of(config)):
        digests = input_digests(config)
        try:
            return _train(config, place(config, digests, input_files(config)), digests, tracker)
        except SIGTERMException:  # Lightning would exit with 0, as if the run had finished
            raise SystemExit(128 + signal.SIGTERM) from None


def _train(config: DictConfig, placement: Placement, digests: Digests, tracker: Any) -> dict[str, Any]:
    started, folder = time.monotonic(), placement.work
    seed_everything(config.seed, verbose=False)
    module = _build_module(config)
    data = _build_data(config, module, folder)
    provenance = _provenance(config) if is_main_process() else {}  # now, since a clone may change meanwhile
    module.blueprint = replace(module.blueprint, seen=module.blueprint.seen.including(data.trained_tables()))
    tests = [McNemar(config.baseline, data.splits["test"])] if isinstance(data, QuestionsDataModule) else []
    trainer = build_trainer(config, folder, module, [*tests], tracker)
    if trainer.is_global_zero:
        placement.begin(config, digests)
        rank_zero_info(f"Resuming from {folder.last}" if placement.resumes else f"Writing to {folder.path}")

    compiles = config.compile is True or (config.compile == "auto" and compiling_pays(trainer.strategy.root_device))
    if compiles and module.blueprint.system.has_encoder:
        module.network.encoder.compile_layers()
    with _trainer_errors():
        trainer.fit(module, datamodule=data, ckpt_path=folder.last if placement.resumes else None, weights_only=True)
    trainer.strategy.barrier()
    if folder.best.exists():
        module.network.load_state_dict(read_model(folder.best)[1])
    steps = trainer.global_step
    trainer.validate(module, datamodule=data, verbose=False)
    module.blueprint = module.calibrated()
    if isinstance(module, PredictingModule):
        trainer.test(module, datamodule=data, verbose=False)

    metrics = module.metrics.get("test", {}) | {
        "validation": module.metrics.get("validation"),
        "data": data.statistics(),
        "origin": vars(module.blueprint.origin),
        "run": _describe(trainer, steps, time.monotonic() - started) | _method(config, module.blueprint) | provenance,
        METRICS_VERSION_KEY: METRICS_VERSION,
    }
    if trainer.is_global_zero:
        _write_results(folder, module, metrics)
        placement.finish()
        rank_zero_info(f"The model is in {placement.home.model}")
    trainer.strategy.barrier()
    return metrics


@contextmanager
def _trainer_errors() -> Iterator[None]:
    """Lightning checks some of its arguments only once it has the data."""
    try:
        yield
    except (MisconfigurationException, ValueError) as error:
        if isinstance(error, MisconfigurationException) or re.search("`(val_check_interval|limit_)", str(error)):
            raise KoreapasError(f"the trainer cannot start: {first_line(error)}; check trainer.*") from error
        raise


def _write_results(folder: RunFolder, module: NetworkModule, metrics: dict[str, Any]) -> None:
    remove(folder.model)  # of this same run, if it was cut off while it wrote these
    save_model(folder.model, module.blueprint, module.network)
    if isinstance(module, PredictingModule) and "test" in module.metrics:
        write_predictions(module.predictions, folder.predictions)
    write_json(folder.metrics, metrics)
    for split, figures in module.metrics.items():
        shown = (f"{name} {value:.2f}" for name, value in figures.items() if isinstance(value, float))
        rank_zero_info(f"{split}: {', '.join(shown)}")


def _quieten() -> None:
    disable_possible_user_warnings()
    for message in (".*LeafSpec", ".*not resumable", "Checkpoint directory .* exists"):
        warnings.filterwarnings("ignore", message)


def _values(config: DictConfig, name: str) -> Any:
    return OmegaConf.to_container(config[name])


@contextmanager
def _named_mistakes(section: str) -> Iterator[None]:
    try:
        yield
    except TypeError as error:
        raise KoreapasError(f"a setting under {section} has the wrong name or type: {first_line(error)}") from error


def _section(kind: type[Settings], config: DictConfig, name: str) -> Settings:
    with _named_mistakes(name):
        return kind(**_values(config, name))


def _build_module(config: DictConfig) -> NetworkModule:
    settings = _section(BackboneSettings, config, "backbone")
    source = config.encoding.lexicon
    lexicon = read_lexicon(None if source is True else Path(source).expanduser()) if source else {}
    data, options = data_class(config), data_options(config)
    encoding = _values(config, "encoding") | {"lexicon": lexicon} | data.encoding_settings(**options)
    with _named_mistakes("head or encoding"):
        configured = configure(_values(config, "head") | data.head_settings(**options), encoding)
    optimizer = _section(OptimizerSettings, config, "optimizer")
    if not (module := next((one for one in MODULES[data.task] if one.trains(configured.system)), None)):
        raise KoreapasError(f"head.kind={configured.system.kind} cannot learn from the data set {config.data.name}")
    if not configured.system.has_encoder:
        origin = Origin(config.name, settings.name or "")
        return module(*start_parser(settings.name, configured, origin), optimizer, config.seed)
    backbone = read_backbone(settings.name, settings.vocabulary)
    backbone = backbone.trimmed() if settings.trim_vocabulary else backbone
    blueprint, network = start_network(backbone, settings, configured, _origin(config, backbone, configured.system))
    return module(blueprint, network, optimizer, config.seed)


def _origin(config: DictConfig, backbone: Backbone, system: System) -> Origin:
    before, pretrains = backbone.origin, system.pretraining is not None
    if pretrains:
        start = (config.name, config.backbone.name, config.backbone.vocabulary)
        paper_start = start == ("pretrain", PAPER_BACKBONE, PAPER_VOCABULARY)
    else:
        paper_start = before.paper_start and before.experiment == "pretrain" and not config.backbone.vocabulary
    paper_start = paper_start and config.backbone.layers is None
    return Origin(config.name, config.backbone.name, pretrains or before.table_pretraining, paper_start)


def _build_data(config: DictConfig, module: NetworkModule, folder: RunFolder) -> RunDataModule:
    context = RunContext(module.blueprint, _section(LoaderSettings, config, "loader"), config.seed, folder.scratch)
    return data_class(config)(context, **data_options(config))


def _describe(trainer: Trainer, steps: int, seconds: float) -> dict[str, Any]:
    return {
        "steps": steps,
        "seconds": round(seconds),
        "devices": trainer.world_size,
        "accelerator": trainer.strategy.root_device.type,
        "precision": trainer.precision,
    }


def _provenance(config: DictConfig) -> dict[str, Any]:
    return {
        "seed": config.seed,
        "commit": source_commit(),
        "hardware": hardware(),
        "data_sha256": data_digests(config),
        "backbone_revision": backbone_revision(config),
        "versions": versions(),
    }


def _method(config: DictConfig, blueprint: Blueprint) -> dict[str, Any]:
    head, kind = blueprint.head, blueprint.system.kind
    method = {"loss": head.loss_name(kind), "scores": head.score_set} if blueprint.system.answering else {"loss": kind}
    return method | {"knows_its_tables": blueprint.seen.complete, "settings": flatten(config)}
