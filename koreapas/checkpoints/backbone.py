"""The weights that a training run starts from."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch

from koreapas.checkpoints.folder import Blueprint, Origin, is_model_folder
from koreapas.checkpoints.pretrained import read_encoder, read_vocabulary
from koreapas.checkpoints.weights import Weights, new_network, read_model
from koreapas.encoding.layout import TableLayout
from koreapas.encoding.settings import EncodingSettings
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.errors import KoreapasError
from koreapas.nn.config import EncoderConfig, HeadConfig
from koreapas.nn.network import Network

WORDS = "encoder.embeddings.words.weight"


@dataclass(frozen=True)
class BackboneSettings:
    name: str  # a model folder or .ckpt of ours, or a transformers folder or hub id
    layers: int | None = None  # keep only the first so many
    freeze_word_embeddings: bool = False
    dropout: float | None = None  # None keeps the backbone's own

    def __post_init__(self) -> None:
        if self.layers is not None and self.layers < 1:
            raise KoreapasError("backbone.layers must be at least 1, or null for all")


@dataclass(frozen=True)
class Backbone:
    encoder: EncoderConfig
    vocabulary: Vocabulary
    weights: Weights
    head: str | None  # the kind of head among the weights
    origin: Origin | None  # None for a transformers checkpoint


def read_backbone(name: str) -> Backbone:
    path = Path(name).expanduser()
    if path.is_file() or is_model_folder(path):
        blueprint, weights = read_model(path)
        return Backbone(blueprint.encoder, blueprint.layout.vocabulary, weights, blueprint.head.kind, blueprint.origin)
    name = str(path) if path.is_dir() else name
    encoder, weights = read_encoder(name)
    vocabulary = read_vocabulary(name)
    words = weights[WORDS]
    # An appended [EMPTY] starts as the average word.
    empty = words.mean(dim=0, keepdim=True).expand(max(0, len(vocabulary) - len(words)), -1)
    weights[WORDS] = torch.cat([words, empty])[: len(vocabulary)]
    return Backbone(replace(encoder, vocabulary_size=len(vocabulary)), vocabulary, weights, None, None)


def start_network(
    backbone: Backbone, settings: BackboneSettings, encoding: EncodingSettings, head: HeadConfig, origin: Origin
) -> tuple[Blueprint, Network]:
    """What the backbone lacks, such as a head or some channels, starts afresh."""
    encoder = replace(
        backbone.encoder,
        layers=min(backbone.encoder.layers, settings.layers or backbone.encoder.layers),
        dropout=backbone.encoder.dropout if settings.dropout is None else settings.dropout,
    )
    if encoding.max_tokens > encoder.max_positions:
        encoding = replace(encoding, max_tokens=encoder.max_positions)
    blueprint = Blueprint(encoder, head, TableLayout(backbone.vocabulary, encoding), origin)
    network = new_network(blueprint)
    same_head = backbone.head == head.kind
    weights = {name: weight for name, weight in backbone.weights.items() if same_head or not name.startswith("head.")}
    network.load_state_dict(weights, strict=False)
    network.encoder.embeddings.words.requires_grad_(not settings.freeze_word_embeddings)
    return blueprint, network
