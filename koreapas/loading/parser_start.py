"""The weights that training a parser starts from."""

import sys
from dataclasses import replace

from torch import nn

from koreapas.errors import KoreapasError
from koreapas.loading.backbone import our_model
from koreapas.loading.default import DEFAULT_MODEL
from koreapas.loading.weights import read_model
from koreapas.systems.blueprint import Blueprint, Origin
from koreapas.systems.registry import Configured
from koreapas.tables.fingerprints import SeenTables


def start_parser(name: str | None, configured: Configured, origin: Origin) -> tuple[Blueprint, nn.Module]:
    """From the parser of that name; with no name, from the priors alone."""
    system, head, features = configured
    if name is None:
        blueprint = Blueprint(system, None, head, system.layout(features), origin, SeenTables())
        return blueprint, blueprint.new_network()
    path = our_model(name)
    before, weights = read_model(path) if path else (None, {})
    if before is None or before.system.name not in system.inherits_weights_from:
        print(
            f"The parser has no encoder, and takes no weights from {name}; it starts from the default model. "
            "To fine-tune that encoder instead, add head.losses=surface.",
            file=sys.stderr,
        )
        before, weights = read_model(DEFAULT_MODEL)
    if (head.parser.size, head.parser.max_features) != (
        sizes := (before.head.parser.size, before.head.parser.max_features)
    ):
        raise KoreapasError(
            f"to start from {name}, head.parser.size and max_features must be {sizes[0]} and {sizes[1]}"
        )
    head = replace(head, parser=replace(head.parser, members=before.head.parser.members))
    if not (head.calibrate or head.calibration):
        head = replace(head, calibration=before.head.calibration)
    features = replace(before.layout.settings, lexicon=features.lexicon or before.layout.settings.lexicon)
    blueprint = Blueprint(system, None, head, system.layout(features), origin, before.seen)
    network = blueprint.new_network()
    network.load_state_dict(weights)
    return blueprint, network
