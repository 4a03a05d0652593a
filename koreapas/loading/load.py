"""koreapas.load."""

from pathlib import Path
from typing import TYPE_CHECKING

from koreapas.errors import KoreapasError, first_line
from koreapas.extras import naming_extras
from koreapas.loading.blueprints import read_blueprint
from koreapas.loading.default import DEFAULT_MODEL, read_arrays
from koreapas.loading.model import Model
from koreapas.loading.names import DEFAULT_NAME, is_hub_id
from koreapas.loading.onnx_backend import OnnxBackend
from koreapas.storage.model_folder import (
    CONFIG_FILE,
    ENCODER_GRAPH,
    files_of,
    is_model_folder,
    is_parser_folder,
    is_tapas_folder,
)
from koreapas.systems.blueprint import Blueprint

if TYPE_CHECKING:
    from koreapas.nn.network import Weights

_WAY_OUT = "give a run's model folder, or no model at all for the default one"


@naming_extras()
def load(source: str | Path | None = None, *, device: str | None = None) -> Model:
    """A model that answers questions, or annotates or encodes tables.

    Args:
        source: a model folder, a run's folder, a Lightning .ckpt, a TAPAS checkpoint or a hub id. By default, the
            parser that ships with the library, which needs no download and no torch.
        device: for a model with an encoder; by default the GPU, if there is one. A parser runs on the CPU.
    """
    path = locate_model(source := DEFAULT_MODEL if source is None else source)
    if (path / ENCODER_GRAPH).exists():
        if device not in (None, "cpu"):
            raise KoreapasError(f"{source} is an ONNX export, which runs on the CPU; leave the device out")
        return Model(read_blueprint(path), OnnxBackend(path))
    if is_parser_folder(path):
        return Model(read_blueprint(path), read_arrays(path))
    blueprint, weights = _read_located(path, source)
    if not blueprint.system.has_encoder:
        return Model(blueprint, {name: weight.numpy() for name, weight in weights.items()})

    import torch

    from koreapas.loading.weights import restore_network

    network = restore_network(blueprint, weights)
    try:
        network.to(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    except (RuntimeError, AssertionError) as error:
        raise KoreapasError(f"the device {device!r} cannot be used ({first_line(error)}); try cpu") from error
    return Model(blueprint, network.predict)


def read_answering_model(source: str | Path) -> tuple[Blueprint, "Weights"]:
    return _read_located(locate_model(source), source)


def _read_located(path: Path, source: str | Path) -> tuple[Blueprint, "Weights"]:
    if is_tapas_folder(path):
        from koreapas.systems.tapas.conversion import read_tapas

        return read_tapas(str(path if Path(source).expanduser().exists() else source))

    from koreapas.loading.weights import read_model

    blueprint, weights = read_model(path)
    if blueprint.system.pretraining and not blueprint.system.encode:
        raise KoreapasError(f"{source} has no trained answer head; fine-tune it with backbone.name={source}")
    return blueprint, weights


def locate_model(source: str | Path) -> Path:
    path = DEFAULT_MODEL if source == DEFAULT_NAME else Path(source).expanduser()
    if not path.exists():
        if isinstance(source, Path) or not is_hub_id(source):
            raise KoreapasError(f"{source} does not exist; {_WAY_OUT}")
        path = _download(str(source))
    for candidate in (path, path / "model"):
        if path.is_file() or is_model_folder(candidate) or is_tapas_folder(candidate):
            return candidate
    raise KoreapasError(f"{source} is not a KOreaPAS model with a trained answer head; {_WAY_OUT}")


def _download(hub_id: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        folder = Path(hf_hub_download(hub_id, CONFIG_FILE)).parent
        if is_model_folder(folder):
            for name in files_of(folder):
                hf_hub_download(hub_id, name, revision=folder.name)
    except Exception as error:  # the hub's and its HTTP client's errors share no narrower class
        raise KoreapasError(
            f"{hub_id} is not a path here and could not be downloaded from huggingface.co; {_WAY_OUT}"
        ) from error
    return folder
