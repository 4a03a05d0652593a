"""The weights that a training run starts from."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from koreapas.encoding.settings import LayoutSettings
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.errors import KoreapasError
from koreapas.loading.default import DEFAULT_MODEL
from koreapas.loading.names import DEFAULT_NAME
from koreapas.loading.weights import read_model
from koreapas.nn.config import EncoderConfig
from koreapas.nn.network import Network, Weights
from koreapas.nn.pretrained import answers_questions, read_encoder, read_vocabulary
from koreapas.nn.vocabulary_transfer import WORD_BIAS, WORDS, transfer_vocabulary
from koreapas.nn.vocabulary_trimming import trim_vocabulary
from koreapas.storage.model_folder import is_model_folder
from koreapas.systems.blueprint import Blueprint, Origin
from koreapas.systems.koreapas.spec import KOREAPAS_PRETRAINING
from koreapas.systems.multihop.spec import MULTIHOP
from koreapas.systems.registry import Configured
from koreapas.systems.tapas.conversion import read_tapas
from koreapas.tables.fingerprints import SeenTables

_NAME_AN_ENCODER = "set backbone.name, for example to sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class BackboneSettings:
    name: str | None  # a model folder or .ckpt of ours, or a transformers folder or hub id
    vocabulary: str | None = None  # read with this model's vocabulary instead of its own
    layers: int | None = None  # keep only the first so many
    freeze_word_embeddings: bool = False
    dropout: float | None = None  # None keeps the backbone's own
    vertical_layers: int | None = None  # for the rows layout; None keeps the backbone's own
    trim_vocabulary: bool = False  # keep only the tokens of Korean and English

    def __post_init__(self) -> None:
        if self.layers is not None and self.layers < 0:
            raise KoreapasError("backbone.layers cannot be negative; null keeps all")


@dataclass(frozen=True)
class Backbone:
    encoder: EncoderConfig
    encoding: LayoutSettings  # that it was trained on
    vocabulary: Vocabulary
    weights: Weights
    head: str | None  # the system whose head is among the weights
    origin: Origin
    seen: SeenTables

    def trimmed(self) -> "Backbone":
        vocabulary, weights = trim_vocabulary(self.vocabulary, self.weights)
        return replace(
            self, encoder=replace(self.encoder, vocabulary_size=len(vocabulary)), vocabulary=vocabulary, weights=weights
        )


def read_backbone(name: str | None, vocabulary_of: str | None = None) -> Backbone:
    if name is None:
        raise KoreapasError(f"this head needs an encoder to start from; {_NAME_AN_ENCODER}")
    backbone = _read_ours(name) or _read_theirs(name)
    if vocabulary_of is None:
        return backbone
    ours = _read_ours(vocabulary_of)
    vocabulary = ours.vocabulary if ours else read_vocabulary(_expanded(vocabulary_of))
    return replace(
        backbone,
        encoder=replace(backbone.encoder, vocabulary_size=len(vocabulary)),
        vocabulary=vocabulary,
        weights=transfer_vocabulary(backbone.weights, backbone.vocabulary, vocabulary),
    )


def _expanded(name: str) -> str:
    return str(Path(name).expanduser()) if name.startswith("~") else name


def our_model(name: str) -> Path | None:
    """None if it is not one of ours."""
    path = DEFAULT_MODEL if name == DEFAULT_NAME else Path(_expanded(name))
    if is_model_folder(path / "model"):
        path = path / "model"  # a run's folder stands for its model
    return path if path.is_file() or is_model_folder(path) else None


def _read_ours(name: str) -> Backbone | None:
    if not (path := our_model(name)):
        return None
    blueprint, weights = read_model(path)
    if not blueprint.system.has_encoder:
        raise KoreapasError(f"{name} is a parser, which has no encoder to start from; {_NAME_AN_ENCODER}")
    layout = blueprint.layout
    return Backbone(
        blueprint.encoder,
        layout.settings,
        layout.vocabulary,
        weights,
        blueprint.system.name,
        blueprint.origin,
        blueprint.seen,
    )


def _read_theirs(name: str) -> Backbone:
    encoder, encoding, weights = read_encoder(_expanded(name))
    vocabulary = read_vocabulary(_expanded(name))
    for key in {WORDS, WORD_BIAS} & weights.keys():
        rows = weights[key]
        # An appended [EMPTY] starts as the average word.
        appended = rows.mean(dim=0).expand(max(0, len(vocabulary) - len(rows)), *rows.shape[1:])
        weights[key] = torch.cat([rows, appended])[: len(vocabulary)]
    head = (
        KOREAPAS_PRETRAINING.name
        if WORD_BIAS in weights
        else MULTIHOP.name
        if "head.scorer.weight" in weights
        else None
    )
    is_fine_tuned = answers_questions(_expanded(name))
    if is_fine_tuned:
        with suppress(KoreapasError):  # a head that we cannot use leaves a good encoder
            blueprint, answering = read_tapas(_expanded(name))
            weights |= {key: weight for key, weight in answering.items() if key.startswith("head.")}
            head = blueprint.system.name
    encoder = replace(encoder, vocabulary_size=len(vocabulary))
    return Backbone(encoder, encoding, vocabulary, weights, head, Origin(), SeenTables(complete=not is_fine_tuned))


def start_network(
    backbone: Backbone, settings: BackboneSettings, configured: Configured, origin: Origin
) -> tuple[Blueprint, Network]:
    """What the backbone lacks, such as a head or some channels, starts afresh."""
    encoder = replace(
        backbone.encoder,
        layers=backbone.encoder.layers if settings.layers is None else min(backbone.encoder.layers, settings.layers),
        dropout=backbone.encoder.dropout if settings.dropout is None else settings.dropout,
        vertical_layers=backbone.encoder.vertical_layers
        if settings.vertical_layers is None
        else settings.vertical_layers,
    )
    system, head, encoding = configured
    if encoding.max_tokens > encoder.max_positions:
        encoding = replace(encoding, max_tokens=encoder.max_positions)
    blueprint = Blueprint(system, encoder, head, system.layout(backbone.vocabulary, encoding), origin, backbone.seen)
    network = blueprint.new_network()
    same_head = backbone.head in system.inherits_weights_from
    weights = {name: weight for name, weight in backbone.weights.items() if same_head or not name.startswith("head.")}
    # A layer for other labels, or for another number of them, starts afresh too.
    shapes = {name: weight.shape for name, weight in network.state_dict().items()}
    network.load_state_dict({name: one for name, one in weights.items() if shapes.get(name) == one.shape}, strict=False)
    network.encoder.embeddings.words.requires_grad_(not settings.freeze_word_embeddings)
    return blueprint, network
