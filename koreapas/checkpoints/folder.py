"""The model folder: its config, with a checksum of each other file. Nothing here needs torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from koreapas.encoding.layout import TableLayout
from koreapas.encoding.layouts import layout_of
from koreapas.encoding.settings import EncodingSettings
from koreapas.encoding.vocabulary import SpecialTokens, Vocabulary
from koreapas.errors import KoreapasError, first_line
from koreapas.files import existing_file, read_json, write_json, write_text
from koreapas.nn.config import EncoderConfig, HeadConfig
from koreapas.storage.digests import file_digest
from koreapas.storage.migrations import MODEL_VERSION, MODEL_VERSION_KEY, migrate_model
from koreapas.tables.fingerprints import SeenTables

CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE = "config.json", "tokenizer.json", "model.safetensors"
SEEN_FILE = "seen_tables.bin"
ENCODER_GRAPH, HEAD_GRAPH = "encoder.onnx", "head.onnx"  # in place of the weights, in an exported model
_CHECKED_FILES = (TOKENIZER_FILE, WEIGHTS_FILE, SEEN_FILE, ENCODER_GRAPH, HEAD_GRAPH)


@dataclass(frozen=True)
class Origin:
    """Where a model's weights came from."""

    experiment: str = ""
    backbone: str = ""
    table_pretraining: bool = False  # this run or one before it pretrained on our corpus
    paper_start: bool = False  # this run and those before it started where the paper's did


@dataclass(frozen=True)
class Blueprint:
    """All of a model but its weights."""

    encoder: EncoderConfig
    head: HeadConfig
    layout: TableLayout
    origin: Origin
    seen: SeenTables = SeenTables(complete=False)  # noqa: RUF009 (it is frozen)

    def config(self) -> dict[str, Any]:
        return {
            MODEL_VERSION_KEY: MODEL_VERSION,
            "encoder": asdict(self.encoder),
            "head": asdict(self.head),
            "encoding": asdict(self.layout.settings),
            "special_tokens": asdict(self.layout.vocabulary.special),
            "origin": asdict(self.origin),
            "knows_its_tables": self.seen.complete,
        }

    def tokenizer_json(self) -> str:
        return self.layout.vocabulary.tokenizer.to_str()

    @classmethod
    def parse(cls, config: dict[str, Any], tokenizer_json: str, seen: bytes, name: str | Path) -> "Blueprint":
        """From a config of the current version."""
        with _damage_named(name):
            vocabulary = Vocabulary(Tokenizer.from_str(tokenizer_json), SpecialTokens(**config["special_tokens"]))
            blueprint = cls(
                EncoderConfig(**config["encoder"]),
                HeadConfig(**config["head"]),
                layout_of(vocabulary, EncodingSettings(**config["encoding"])),
                Origin(**config["origin"]),
                SeenTables(seen, config["knows_its_tables"]),
            )
        # All that can be checked of a model that was stored with no checksums.
        if blueprint.origin.experiment and len(vocabulary) != blueprint.encoder.vocabulary_size:
            raise KoreapasError(f"{name} has another model's tokenizer; copy the whole model again")
        return blueprint


@contextmanager
def _damage_named(name: str | Path) -> Iterator[None]:
    try:
        yield
    except KoreapasError:
        raise
    except Exception as error:  # tokenizers raises the base class
        raise KoreapasError(
            f"{name} has a damaged config or tokenizer ({first_line(error)}); copy the model again"
        ) from error


def current_config(stored: Any, name: str | Path) -> dict[str, Any]:
    with _damage_named(name):
        return migrate_model(stored, name)


def _config_in(folder: Path) -> dict[str, Any]:
    config = read_json(folder / CONFIG_FILE) if (folder / CONFIG_FILE).is_file() else {}
    return config if isinstance(config, dict) else {}


def is_model_folder(path: Path) -> bool:
    return MODEL_VERSION_KEY in _config_in(path)


def is_tapas_folder(path: Path) -> bool:
    return _config_in(path).get("model_type") == "tapas"


def write_blueprint(folder: Path, blueprint: Blueprint) -> None:
    """Into a new folder, after its weights or graphs."""
    write_text(folder / TOKENIZER_FILE, blueprint.tokenizer_json())
    (folder / SEEN_FILE).write_bytes(blueprint.seen.packed)
    checksums = {name: file_digest(folder / name) for name in _CHECKED_FILES if (folder / name).exists()}
    write_json(folder / CONFIG_FILE, blueprint.config() | {"checksums": checksums})


def read_blueprint(folder: Path) -> Blueprint:
    """Refuses a folder in which any file, the weights included, is not the one that was written."""
    config = current_config(read_json(folder / CONFIG_FILE), folder)
    with _damage_named(folder):
        checksums = {name: config["checksums"][name] for name in _CHECKED_FILES if name in config["checksums"]}
    for name, checksum in checksums.items():
        if file_digest(existing_file(folder / name)) != checksum:
            raise KoreapasError(
                f"{folder / name} is damaged or is another model's: its checksum is not the one in {CONFIG_FILE}; "
                "copy the whole model again"
            )
    tokenizer_json = existing_file(folder / TOKENIZER_FILE).read_text(encoding="utf-8", errors="replace")
    seen = (folder / SEEN_FILE).read_bytes() if SEEN_FILE in checksums else b""
    return Blueprint.parse(config, tokenizer_json, seen, folder)


def files_of(folder: Path) -> list[str]:
    """The names of those that its config needs beside it."""
    listed = current_config(read_json(folder / CONFIG_FILE), folder).get("checksums")
    return [name for name in _CHECKED_FILES if name in listed] if listed else [TOKENIZER_FILE, WEIGHTS_FILE]
