"""Saving and loading a network: as a model folder, or inside a Lightning checkpoint."""

import pickle
import shutil
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from koreapas.checkpoints.folder import (
    CONFIG_FILE,
    ENCODER_GRAPH,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    Blueprint,
    read_blueprint,
)
from koreapas.errors import KoreapasError, first_line
from koreapas.files import atomic, existing_file, write_json, write_text
from koreapas.nn.network import Network

Weights = dict[str, Tensor]

_CHECKPOINT_KEY = "koreapas"
_CHECKPOINT_PREFIX = "network."


def new_network(blueprint: Blueprint) -> Network:
    settings = blueprint.layout.settings
    return Network(blueprint.encoder, settings.channels, blueprint.head, settings)


def save_model(folder: Path, blueprint: Blueprint, network: Network) -> None:
    with atomic(folder) as scratch:
        write_json(scratch / CONFIG_FILE, blueprint.config())
        write_text(scratch / TOKENIZER_FILE, blueprint.tokenizer_json())
        save_file({name: weight.contiguous() for name, weight in network.state_dict().items()}, scratch / WEIGHTS_FILE)
        shutil.copymode(scratch / CONFIG_FILE, scratch / WEIGHTS_FILE)  # safetensors writes for its owner alone


def checkpoint_entry(blueprint: Blueprint) -> dict[str, Any]:
    """What makes a Lightning checkpoint loadable by itself, in plain values that weights_only accepts."""
    return {_CHECKPOINT_KEY: {"config": blueprint.config(), "tokenizer": blueprint.tokenizer_json()}}


def read_model(path: Path) -> tuple[Blueprint, Weights]:
    """From a model folder or a .ckpt file."""
    if (path / ENCODER_GRAPH).exists():
        raise KoreapasError(f"{path} is an ONNX export, which only answers; give the model that it was exported from")
    if path.is_dir():
        try:
            return read_blueprint(path), load_file(existing_file(path / WEIGHTS_FILE))
        except SafetensorError as error:
            raise KoreapasError(f"{path / WEIGHTS_FILE} is damaged ({first_line(error)}); copy it again") from error
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        entry, state = checkpoint[_CHECKPOINT_KEY], checkpoint["state_dict"]
    except (pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError) as error:
        raise KoreapasError(
            f"{path} is not a KOreaPAS checkpoint; give a run's model folder or one of its .ckpt files"
        ) from error
    weights = {name.removeprefix(_CHECKPOINT_PREFIX): weight.clone() for name, weight in state.items()}
    return Blueprint.parse(entry["config"], entry["tokenizer"], path), weights


def restore_network(blueprint: Blueprint, weights: Weights) -> Network:
    with torch.device("meta"):  # no time or memory for random weights that would be replaced
        network = new_network(blueprint)
    try:
        network.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise KoreapasError("the model's weights do not fit its config; copy the whole folder again") from error
    return network.eval()
