"""The files of a model folder: its config, with a checksum of each other file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file, read_json, write_json, write_text
from koreapas.storage.digests import file_digest
from koreapas.storage.migrations import MODEL_VERSION_KEY, migrate_model

CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE = "config.json", "tokenizer.json", "model.safetensors"
SEEN_FILE = "seen_tables.bin"
ENCODER_GRAPH, HEAD_GRAPH = "encoder.onnx", "head.onnx"  # in place of the weights, in an exported model
_CHECKED_FILES = (TOKENIZER_FILE, WEIGHTS_FILE, SEEN_FILE, ENCODER_GRAPH, HEAD_GRAPH)


class StoredModel(NamedTuple):
    """All but the weights, in plain values and in the current version."""

    config: dict[str, Any]
    tokenizer: str  # empty for a system with no encoder
    seen_tables: bytes


@contextmanager
def damage_named(name: str | Path) -> Iterator[None]:
    try:
        yield
    except KoreapasError:
        raise
    except Exception as error:  # tokenizers raises the base class
        raise KoreapasError(
            f"{name} has a damaged config or tokenizer ({first_line(error)}); copy the model again"
        ) from error


def current_config(stored: Any, name: str | Path) -> dict[str, Any]:
    with damage_named(name):
        return migrate_model(stored, name)


def _config_in(folder: Path) -> dict[str, Any]:
    config = read_json(folder / CONFIG_FILE) if (folder / CONFIG_FILE).is_file() else {}
    return config if isinstance(config, dict) else {}


def is_model_folder(path: Path) -> bool:
    return MODEL_VERSION_KEY in _config_in(path)


def is_parser_folder(path: Path) -> bool:
    return _config_in(path).get("system") == "parser"


def is_tapas_folder(path: Path) -> bool:
    return _config_in(path).get("model_type") == "tapas"


def write_folder(folder: Path, model: StoredModel) -> None:
    """Into a new folder, after its weights or graphs."""
    if model.tokenizer:
        write_text(folder / TOKENIZER_FILE, model.tokenizer)
    (folder / SEEN_FILE).write_bytes(model.seen_tables)
    checksums = {name: file_digest(folder / name) for name in _CHECKED_FILES if (folder / name).exists()}
    write_json(folder / CONFIG_FILE, model.config | {"checksums": checksums})


def read_folder(folder: Path) -> StoredModel:
    """Refuses one in which any file, the weights included, is not the one that was written."""
    config = current_config(read_json(folder / CONFIG_FILE), folder)
    with damage_named(folder):
        checksums = {name: config["checksums"][name] for name in _CHECKED_FILES if name in config["checksums"]}
    for name, checksum in checksums.items():
        if file_digest(existing_file(folder / name)) != checksum:
            raise KoreapasError(
                f"{folder / name} is damaged or is another model's: its checksum is not the one in {CONFIG_FILE}; "
                "copy the whole model again"
            )
    has_tokens = "encoder" in config
    tokenizer = (
        existing_file(folder / TOKENIZER_FILE).read_text(encoding="utf-8", errors="replace") if has_tokens else ""
    )
    return StoredModel(config, tokenizer, (folder / SEEN_FILE).read_bytes() if SEEN_FILE in checksums else b"")


def files_of(folder: Path) -> list[str]:
    """The names of those that its config needs beside it."""
    listed = current_config(read_json(folder / CONFIG_FILE), folder).get("checksums")
    return [name for name in _CHECKED_FILES if name in listed] if listed else [TOKENIZER_FILE, WEIGHTS_FILE]
