"""The parser's network in torch: the names of its features, and the scorers that weigh them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from koreapas.parsing.network import Network, role_priors
from koreapas.parsing.pieces import SPELLINGS
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.parser.lessons import Lesson
from koreapas.systems.parser.member import Member, Numbered
from koreapas.systems.parser.settings import ParserSettings

MIN_COUNT = 3  # questions in which a feature must occur to get a weight


class ParserNetwork(nn.Module):
    """Its members learn apart and are averaged, so that it is sure only where they agree."""

    def __init__(
        self, settings: ParserSettings, piece_features: Sequence[str] = (), query_features: Sequence[str] = ()
    ) -> None:
        super().__init__()
        self.settings = settings
        self.piece_features, self.query_features = list(piece_features), list(query_features)
        self.members = nn.ModuleList(Member(settings) for _ in range(settings.members))

    def learn_names(self, found: Sequence[Lesson]) -> None:
        """New features get the next free rows, so that those which it has keep theirs."""
        sources = (
            (self.piece_features, [one.pieces for one in found]),
            (self.query_features, [one.features for one in found]),
        )
        for names, questions in sources:
            counts, known = Counter(name for lists in questions for name in set().union(*lists)), set(names)
            new = sorted(
                (name for name in counts if counts[name] >= MIN_COUNT and name not in known),
                key=lambda name: (-counts[name], name),
            )
            names += new[: self.settings.max_features - len(names)]

    def numbered(self, found: Sequence[Lesson]) -> list[Numbered]:
        piece_places, places = (
            {name: at for at, name in enumerate(names)} for names in (self.piece_features, self.query_features)
        )
        is_spelling = np.array([name.startswith(SPELLINGS) for name in self.piece_features], dtype=bool)
        examples = []
        for one in found:
            pieces = np.array(
                [(piece_places[name], at) for at, own in enumerate(one.pieces) for name in own if name in piece_places],
                dtype=int,
            ).reshape(-1, 2)
            pairs = np.array(
                [(at, places[name]) for at, own in enumerate(one.features) for name in own if name in places], dtype=int
            ).reshape(-1, 2)
            features, columns = np.unique(pairs[:, 1], return_inverse=True)
            counts = np.zeros((len(one.features), len(features)), dtype=np.int8)
            np.add.at(counts, (pairs[:, 0], columns), 1)
            examples.append(
                Numbered(
                    pieces[:, 0],
                    pieces[:, 1],
                    is_spelling[pieces[:, 0]],
                    role_priors(one.is_content),
                    features,
                    counts,
                    one._replace(pieces=[], features=[]),
                )
            )
        return examples

    def for_search(self) -> Network:
        weights = {name: weight.detach().float().cpu().numpy().copy() for name, weight in self.state_dict().items()}
        return Network(weights, [*self.piece_features], [*self.query_features])

    def _members(self) -> list[Member]:
        return [member for member in self.members if isinstance(member, Member)]

    def forward(self, batch: Sequence[Numbered]) -> Tensor:
        return torch.stack([member(batch) for member in self.members]).mean()

    def penalty(self) -> Tensor:
        return torch.stack([member.penalty() for member in self._members()]).mean()

    def biases(self) -> list[Tensor]:
        return [bias for member in self._members() for bias in member.biases()]


def build(blueprint: Blueprint) -> ParserNetwork:
    features = blueprint.layout.settings
    return ParserNetwork(blueprint.head.parser, features.piece_features, features.query_features)
