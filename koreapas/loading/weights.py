"""Saving and loading a network: as a model folder, or inside a Lightning checkpoint."""

import pickle
import shutil
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from koreapas.atomic import atomic
from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file
from koreapas.loading.blueprints import from_stored, read_blueprint, to_stored
from koreapas.nn.network import Network, Weights
from koreapas.storage.model_folder import (
    CONFIG_FILE,
    ENCODER_GRAPH,
    WEIGHTS_FILE,
    StoredModel,
    current_config,
    write_folder,
)
from koreapas.systems.blueprint import Blueprint

_CHECKPOINT_KEY = "koreapas"
_CHECKPOINT_PREFIX = "network."


def save_model(folder: Path, blueprint: Blueprint, network: Network) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        save_file({name: weight.contiguous() for name, weight in network.state_dict().items()}, scratch / WEIGHTS_FILE)
        write_folder(scratch, to_stored(blueprint))
        shutil.copymode(scratch / CONFIG_FILE, scratch / WEIGHTS_FILE)  # safetensors writes for its owner alone


def checkpoint_entry(blueprint: Blueprint) -> dict[str, Any]:
    """What makes a Lightning checkpoint loadable by itself, in plain values that weights_only accepts."""
    stored = to_stored(blueprint)
    seen = torch.from_numpy(np.frombuffer(stored.seen_tables, np.uint8).copy())
    return {_CHECKPOINT_KEY: {"config": stored.config, "tokenizer": stored.tokenizer, "seen": seen}}


def write_checkpoint(path: Path, checkpoint: dict[str, Any]) -> None:
    with atomic(path) as scratch, scratch.open("wb") as stream:
        torch.save(checkpoint, stream)


def read_checkpoint(path: Path, way_out: str, mmap: bool = False) -> dict[str, Any]:
    """It is a zip file, and so has a checksum of each tensor, which torch does not look at."""
    try:
        with zipfile.ZipFile(path) as archive:
            if member := archive.testzip():
                raise zipfile.BadZipFile(f"{member} fails its checksum")
        checkpoint = torch.load(path, map_location="cpu", weights_only=True, mmap=mmap)
    except (zipfile.BadZipFile, pickle.UnpicklingError, RuntimeError, EOFError, LookupError, TypeError) as error:
        raise KoreapasError(f"{path} is damaged or cut short, or is not a KOreaPAS checkpoint; {way_out}") from error
    if not isinstance(checkpoint, dict) or not {_CHECKPOINT_KEY, "state_dict"} <= checkpoint.keys():
        raise KoreapasError(f"{path} is not a KOreaPAS checkpoint; {way_out}")
    return checkpoint


def checkpoint_blueprint(checkpoint: dict[str, Any], name: str | Path) -> Blueprint:
    entry = checkpoint[_CHECKPOINT_KEY]
    seen = entry["seen"].numpy().tobytes() if "seen" in entry else b""
    return from_stored(StoredModel(current_config(entry.get("config"), name), entry.get("tokenizer"), seen), name)


def read_model(path: Path) -> tuple[Blueprint, Weights]:
    """From a model folder or a .ckpt file."""
    if (path / ENCODER_GRAPH).exists():
        raise KoreapasError(f"{path} is an ONNX export, which only answers; give the model that it was exported from")
    if path.is_dir():
        try:
            return read_blueprint(path), load_file(existing_file(path / WEIGHTS_FILE))
        except SafetensorError as error:
            raise KoreapasError(f"{path / WEIGHTS_FILE} is damaged ({first_line(error)}); copy it again") from error
    checkpoint = read_checkpoint(path, "give a run's model folder or one of its .ckpt files", mmap=True)
    state = checkpoint["state_dict"]
    weights = {name.removeprefix(_CHECKPOINT_PREFIX): weight.clone() for name, weight in state.items()}
    return checkpoint_blueprint(checkpoint, path), weights


def restore_network(blueprint: Blueprint, weights: Weights) -> Network:
    with torch.device("meta"):  # no time or memory for random weights that would be replaced
        network = blueprint.new_network()
    try:
        network.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise KoreapasError("the model's weights do not fit its config; copy the whole folder again") from error
    return network.eval()
