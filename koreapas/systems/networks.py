"""The pieces that several systems build their networks from."""

from koreapas.nn.encoder import Encoder
from koreapas.nn.span_head import PartHead
from koreapas.systems.blueprint import Blueprint


def new_encoder(blueprint: Blueprint) -> Encoder:
    return Encoder(blueprint.encoder, blueprint.layout.settings.channels)


def part_head(blueprint: Blueprint) -> PartHead | None:
    return PartHead(blueprint.encoder.hidden_size) if blueprint.head.spans else None
