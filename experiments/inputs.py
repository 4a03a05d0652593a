"""The files that a run reads, and their content, by which a resumed or reused run is known to be the same."""

from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from hydra.utils import get_class
from omegaconf import DictConfig

from datamodules.base import RunDataModule
from experiments.run_folder import Digests
from koreapas.loading.names import is_hub_id
from koreapas.outputs import existing
from koreapas.storage.digests import content_digest, file_digest
from koreapas.storage.model_folder import is_model_folder


def data_class(config: DictConfig) -> type[RunDataModule]:
    return get_class(config.data._target_)


def data_options(config: DictConfig) -> dict[str, Any]:
    return {str(name): value for name, value in config.data.items() if name not in ("_target_", "name")}


def input_files(config: DictConfig) -> list[Path]:
    return [*(path for paths in _learnt_from(config).values() for path in paths), *existing([config.baseline])]


def input_digests(config: DictConfig) -> Digests:
    return {name: content_digest(paths) for name, paths in _learnt_from(config).items()}


def data_digests(config: DictConfig) -> Digests:
    """By each file's place in data.root, as sha256sum gives them. A folder has one digest of all that it holds."""
    root = Path(config.data.root or "").expanduser()
    return {
        path.relative_to(root).as_posix(): content_digest([path]) if path.is_dir() else file_digest(path)
        for path in existing(_learnt_from(config)["data"])
    }


def backbone_revision(config: DictConfig) -> str | None:
    """The commit of a model from the hub, or else the digest of its files."""
    name = config.backbone.name
    if name and is_hub_id(name) and isinstance(cached := try_to_load_from_cache(name, "config.json"), str):
        return Path(cached).parent.name
    files = _learnt_from(config)["backbone"]
    return content_digest(files) if files else None


def _learnt_from(config: DictConfig) -> dict[str, list[Path]]:
    lexicon = None if config.encoding.lexicon is True else config.encoding.lexicon
    models = existing([config.backbone.name, config.backbone.vocabulary])
    root = Path(config.data.root or "").expanduser()
    return {
        "data": data_class(config).files(root, data_options(config)),
        "backbone": [file for model in models for file in _model_files(model)],
        "templates or lexicon": existing([config.data.get("templates"), lexicon]),
    }


def _model_files(path: Path) -> list[Path]:
    """A run's folder stands for its model."""
    path = path / "model" if is_model_folder(path / "model") else path
    return [path] if path.is_file() else sorted(filter(Path.is_file, path.glob("[!.]*")))
