"""The model folder: config.json, tokenizer.json and model.safetensors. Nothing here needs torch."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from koreapas.encoding.layout import TableLayout
from koreapas.encoding.layouts import layout_of
from koreapas.encoding.settings import EncodingSettings
from koreapas.encoding.vocabulary import SpecialTokens, Vocabulary
from koreapas.errors import KoreapasError, first_line
from koreapas.files import check_version, existing_file, read_json
from koreapas.nn.config import EncoderConfig, HeadConfig

FORMAT_VERSION = 2  # version 1 lacks some settings, and their defaults are what it did
VERSION_KEY = "koreapas_format"
CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE = "config.json", "tokenizer.json", "model.safetensors"
ENCODER_GRAPH, HEAD_GRAPH = "encoder.onnx", "head.onnx"  # in place of the weights, in an exported model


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

    def config(self) -> dict[str, Any]:
        return {
            VERSION_KEY: FORMAT_VERSION,
            "encoder": asdict(self.encoder),
            "head": asdict(self.head),
            "encoding": asdict(self.layout.settings),
            "special_tokens": asdict(self.layout.vocabulary.special),
            "origin": asdict(self.origin),
        }

    def tokenizer_json(self) -> str:
        return self.layout.vocabulary.tokenizer.to_str()

    @classmethod
    def parse(cls, config: Any, tokenizer_json: str, name: str | Path) -> "Blueprint":
        check_version(config.get(VERSION_KEY), FORMAT_VERSION, name)
        try:
            vocabulary = Vocabulary(Tokenizer.from_str(tokenizer_json), SpecialTokens(**config["special_tokens"]))
            return cls(
                EncoderConfig(**config["encoder"]),
                HeadConfig(**config["head"]),
                layout_of(vocabulary, EncodingSettings(**config["encoding"])),
                Origin(**config["origin"]),
            )
        except Exception as error:  # tokenizers raises the base class
            raise KoreapasError(
                f"{name} has a damaged config or tokenizer ({first_line(error)}); copy the model again"
            ) from error


def _config_in(folder: Path) -> dict[str, Any]:
    config = read_json(folder / CONFIG_FILE) if (folder / CONFIG_FILE).is_file() else {}
    return config if isinstance(config, dict) else {}


def is_model_folder(path: Path) -> bool:
    return VERSION_KEY in _config_in(path)


def is_tapas_folder(path: Path) -> bool:
    return _config_in(path).get("model_type") == "tapas"


def read_blueprint(folder: Path) -> Blueprint:
    tokenizer_json = existing_file(folder / TOKENIZER_FILE).read_text(encoding="utf-8", errors="replace")
    return Blueprint.parse(read_json(folder / CONFIG_FILE), tokenizer_json, folder)
