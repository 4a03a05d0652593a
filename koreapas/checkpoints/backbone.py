"""The weights that a training run starts from."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from koreapas.checkpoints.folder import Blueprint, Origin, is_model_folder
from koreapas.checkpoints.pretrained import answers_questions, read_encoder, read_vocabulary
from koreapas.checkpoints.tapas import read_tapas
from koreapas.checkpoints.vocabulary_transfer import WORD_BIAS, WORDS, transfer_vocabulary
from koreapas.checkpoints.vocabulary_trimming import trim_vocabulary
from koreapas.checkpoints.weights import Weights, new_network, read_model
from koreapas.encoding.layouts import layout_of
from koreapas.encoding.settings import EncodingSettings
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.errors import KoreapasError
from koreapas.nn.config import ANSWER_HEADS, EncoderConfig, HeadConfig
from koreapas.nn.network import Network
from koreapas.tables.fingerprints import SeenTables

_INHERITED_HEADS = (("mlm", "tabert"), ("ordered_surface", "surface"))
_HEADS_OF_LAYOUT = {
    "table": (*ANSWER_HEADS, "mlm"),
    "rows": ("granularity", "tabert"),
    "columns": ("columns",),
    "passage": ("multihop",),
}


@dataclass(frozen=True)
class BackboneSettings:
    name: str  # a model folder or .ckpt of ours, or a transformers folder or hub id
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
    encoding: EncodingSettings  # that it was trained on
    vocabulary: Vocabulary
    weights: Weights
    head: str | None  # the kind of head among the weights
    origin: Origin
    seen: SeenTables

    def trimmed(self) -> "Backbone":
        vocabulary, weights = trim_vocabulary(self.vocabulary, self.weights)
        return replace(
            self, encoder=replace(self.encoder, vocabulary_size=len(vocabulary)), vocabulary=vocabulary, weights=weights
        )


def read_backbone(name: str, vocabulary_of: str | None = None) -> Backbone:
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


def _read_ours(name: str) -> Backbone | None:
    path = Path(_expanded(name))
    if is_model_folder(path / "model"):
        path = path / "model"  # a run's folder stands for its model
    if not (path.is_file() or is_model_folder(path)):
        return None
    blueprint, weights = read_model(path)
    layout = blueprint.layout
    return Backbone(
        blueprint.encoder,
        layout.settings,
        layout.vocabulary,
        weights,
        blueprint.head.kind,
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
    head = "mlm" if WORD_BIAS in weights else "multihop" if "head.scorer.weight" in weights else None
    is_fine_tuned = answers_questions(_expanded(name))
    if is_fine_tuned:
        with suppress(KoreapasError):  # a head that we cannot use leaves a good encoder
            blueprint, answering = read_tapas(_expanded(name))
            weights |= {key: weight for key, weight in answering.items() if key.startswith("head.")}
            head = blueprint.head.kind
    encoder = replace(encoder, vocabulary_size=len(vocabulary))
    return Backbone(encoder, encoding, vocabulary, weights, head, Origin(), SeenTables(complete=not is_fine_tuned))


def _check_fit(head: HeadConfig, encoding: EncodingSettings) -> None:
    if head.kind not in _HEADS_OF_LAYOUT[encoding.layout]:
        raise KoreapasError(
            f"encoding.layout={encoding.layout} suits the heads {', '.join(_HEADS_OF_LAYOUT[encoding.layout])}"
        )
    if (head.kind == "surface") != encoding.surface_features:
        raise KoreapasError("head.losses=surface and encoding.surface_features=true go together; set both or neither")
    if head.kind != "surface" and (head.kind == "program") != encoding.programs:
        raise KoreapasError("encoding.programs=true needs head.losses=program or surface, and the former needs it")
    if head.spans and (encoding.snapshot_rows or head.kind not in ("granularity", "tapas", "span", "surface")):
        raise KoreapasError("head.spans=true needs a head that chooses one cell, and encoding.snapshot_rows=0")


def start_network(
    backbone: Backbone, settings: BackboneSettings, encoding: EncodingSettings, head: HeadConfig, origin: Origin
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
    _check_fit(head, encoding)
    if encoding.max_tokens > encoder.max_positions:
        encoding = replace(encoding, max_tokens=encoder.max_positions)
    blueprint = Blueprint(encoder, head, layout_of(backbone.vocabulary, encoding), origin, backbone.seen)
    network = new_network(blueprint)
    # Labels may differ from one run to the next, so a columns head always starts afresh.
    same_head = backbone.head == head.kind != "columns" or (backbone.head, head.kind) in _INHERITED_HEADS
    weights = {name: weight for name, weight in backbone.weights.items() if same_head or not name.startswith("head.")}
    # A layer for other labels, or for another number of them, starts afresh too.
    shapes = {name: weight.shape for name, weight in network.state_dict().items()}
    network.load_state_dict({name: one for name, one in weights.items() if shapes.get(name) == one.shape}, strict=False)
    network.encoder.embeddings.words.requires_grad_(not settings.freeze_word_embeddings)
    return blueprint, network
