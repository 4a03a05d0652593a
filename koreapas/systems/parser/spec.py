"""The parser: it has no encoder, and answers in NumPy."""

from collections.abc import Mapping

import numpy as np

from koreapas.language.words import words_with
from koreapas.parsing.network import Network
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.parser.answerer import ParserAnswerer
from koreapas.systems.parser.settings import FeatureLayout, ParserHeadSettings
from koreapas.systems.system import Abilities, Answering, System


def _answerer(blueprint: Blueprint, weights: Mapping[str, np.ndarray]) -> ParserAnswerer:
    features = blueprint.layout.settings
    network = Network(weights, features.piece_features, features.query_features)
    return ParserAnswerer(network, words_with(features.lexicon), blueprint.head)


PARSER = System(
    name="parser",
    kind="program",
    layout=FeatureLayout,
    head_settings=ParserHeadSettings,
    network="koreapas.systems.parser.head:build",
    inherits_weights_from=("parser",),
    answering=Answering(lambda _: Abilities(declines=True, computes=True, searches=True)),
    own_answerer=_answerer,
)
