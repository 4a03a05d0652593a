"""One scorer of the parser in torch, with its loss. parsing/network.py runs the same weights in NumPy."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from koreapas.parsing.network import NO_QUERY_PRIOR
from koreapas.parsing.parts import Role
from koreapas.systems.parser.lessons import Label, Lesson
from koreapas.systems.parser.settings import ParserSettings

NEVER = -1e4


class Numbered(NamedTuple):
    """A Lesson with its features as numbers."""

    piece_features: np.ndarray
    piece_of_feature: np.ndarray
    is_spelling: np.ndarray  # of each of those features
    role_priors: np.ndarray
    features: np.ndarray  # the distinct ones
    counts: np.ndarray  # (candidates, features)
    lesson: Lesson


class Member(nn.Module):
    def __init__(self, settings: ParserSettings) -> None:
        super().__init__()
        size, self.settings = settings.size, settings
        self.embedding = nn.Parameter(torch.zeros(settings.max_features, size))
        self.piece_bias = nn.Parameter(torch.zeros(settings.max_features, 2))  # to its harm, and to any role
        self.context = nn.GRU(size, size, batch_first=True, bidirectional=True)
        self.hidden, self.summary = nn.Linear(3 * size, 2 * size), nn.Linear(4 * size, size // 2)
        self.roles, self.no_query = nn.Linear(2 * size, len(Role) + 1), nn.Linear(size // 2, 1)
        self.feature_vectors = nn.Parameter(torch.zeros(settings.max_features, size // 2))
        self.feature_bias = nn.Parameter(torch.zeros(settings.max_features))
        self.feature_harm = nn.Parameter(torch.zeros(settings.max_features))
        self.prior_weight = nn.Parameter(torch.ones(1))
        for layer in (self.roles, self.no_query):  # so that the first search is by the priors alone
            nn.init.zeros_(layer.weight)
            nn.init.zeros_(layer.bias)

    def _padded(self, arrays: Sequence[np.ndarray], nothing: float = 0) -> Tensor:
        shape = np.max([array.shape for array in arrays], axis=0)
        padded = np.full((len(arrays), *shape), nothing, dtype=arrays[0].dtype)
        for place, array in enumerate(arrays):
            padded[place][tuple(slice(size) for size in array.shape)] = array
        return torch.from_numpy(padded).to(self.embedding.device)

    def _read(self, batch: Sequence[Numbered]) -> tuple[Tensor, Tensor, Tensor]:
        """The roles' scores, the vector of each whole question, and which pieces are there."""
        is_piece = self._padded([np.ones(len(one.role_priors), dtype=bool) for one in batch])
        count, length = is_piece.shape
        device, dropout = is_piece.device, self.settings.dropout * self.training
        features = torch.from_numpy(np.concatenate([one.piece_features for one in batch])).to(device)
        owners = torch.from_numpy(
            np.concatenate([one.piece_of_feature + at * length for at, one in enumerate(batch)])
        ).to(device)
        kept = functional.dropout(torch.ones(len(features), 1, device=device), dropout / 2)
        if self.training:  # a word that it has never seen must be read by its links alone
            is_spelling = torch.from_numpy(np.concatenate([one.is_spelling for one in batch])).to(device)
            is_unseen = torch.rand(count * length, device=device) < self.settings.word_dropout
            kept = kept * ~(is_spelling & is_unseen[owners])[:, None]
        summed = torch.zeros(count * length, self.settings.size, device=device).index_add(
            0, owners, functional.embedding(features, self.embedding) * kept
        )
        embedded = functional.dropout(summed.tanh().view(count, length, -1), dropout)
        packed = pack_padded_sequence(embedded, is_piece.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        states = torch.cat([pad_packed_sequence(self.context(packed)[0], batch_first=True)[0], embedded], dim=2)
        hidden = (
            functional.dropout(self.hidden(functional.dropout(states, dropout)).relu(), dropout) * is_piece[..., None]
        )
        whole = functional.dropout(self.summary(torch.cat([hidden.amax(1), hidden[:, 0]], dim=1)).tanh(), dropout)
        biases = (
            torch.zeros(count * length, 2, device=device)
            .index_add(0, owners, self.piece_bias[features])
            .view(count, length, 2)
        )
        own = self.roles(hidden)
        roles = torch.cat([own[..., :1] + biases[..., :1], own[..., 1:-1] + own[..., -1:] + biases[..., 1:]], dim=2)
        return roles + self._padded([one.role_priors for one in batch]), whole, is_piece

    def forward(self, batch: Sequence[Numbered]) -> Tensor:
        """The summed loss: of the right candidates' probability, or of that of declining for the right words."""
        logits, whole, is_piece = self._read(batch)
        features, counts = (
            self._padded([one.features for one in batch]),
            self._padded([one.counts for one in batch]).float(),
        )
        roles, labels = (
            self._padded([one.lesson.roles for one in batch]).long(),
            self._padded([one.lesson.labels for one in batch], Label.LUCKY),
        )
        worths = (
            self.feature_bias[features]
            + (functional.embedding(features, self.feature_vectors) @ whole[..., None])[..., 0]
        )
        # Real tables have more near rivals than ours, so no one feature may be enough to settle a question.
        counts = (
            counts * functional.dropout(torch.ones_like(worths), self.settings.feature_dropout, self.training)[:, None]
        )
        score, bias = (counts @ torch.stack([worths, self.feature_harm[features]], dim=2)).unbind(2)
        is_unread = (roles == 0) & is_piece[:, None]
        is_unread[..., 0] = False
        read = (logits.gather(2, roles.transpose(1, 2)).transpose(1, 2) * (roles > 0)).sum(2)
        harmless = score + read + self.prior_weight * self._padded([one.lesson.priors for one in batch])
        harmless = harmless.masked_fill(labels == Label.LUCKY, NEVER)
        costs = functional.softplus(logits[:, None, :, 0] + bias[..., None]) * is_unread
        anyhow = harmless + costs.sum(2)
        best_gains = logits[:, 1:, 1:].amax(2).relu() * is_piece[:, 1:]
        no_query = self.no_query(whole) + NO_QUERY_PRIOR + best_gains.sum(1, keepdim=True)

        offending = self._padded(
            [one.lesson.offending if one.lesson.offending.any() else ~one.lesson.offending for one in batch]
        )
        harmed = anyhow + torch.log(-torch.expm1(-(costs * offending[:, None]).sum(2) - 1e-12))
        is_answerable = torch.tensor([one.lesson.is_answerable for one in batch], device=labels.device)
        declined = torch.cat(
            [torch.where(labels == Label.SILENT, anyhow, harmed), no_query - 2.0 * ~is_answerable[:, None]], dim=1
        )
        is_found = (labels == Label.RIGHT).any(1)
        wanted = torch.where(
            is_found, harmless.masked_fill(labels != Label.RIGHT, NEVER).logsumexp(1), declined.logsumexp(1)
        )
        losses = torch.cat([anyhow, no_query], dim=1).logsumexp(1) - wanted
        # With the right ones hidden, as when the search misses them, declining must still beat the others.
        others = anyhow.masked_fill(labels == Label.RIGHT, NEVER)
        unanswered = torch.cat([declined[:, :-1].masked_fill(labels == Label.RIGHT, NEVER), no_query], dim=1).logsumexp(
            1
        )
        hidden = (torch.cat([others, no_query], dim=1).logsumexp(1) - unanswered) * is_found
        return (
            losses * torch.where(is_answerable & ~is_found, self.settings.missed_weight, 1.0)
            + self.settings.hidden_weight * hidden
        ).sum()

    def penalty(self) -> Tensor:
        """Toward the priors. For all the questions together, so that a rare feature stays near 0."""
        biases = torch.stack([bias.square().sum() for bias in self.biases()]).sum()
        return self.settings.bias_penalty * biases + self.settings.vector_penalty * self.feature_vectors.square().sum()

    def biases(self) -> list[Tensor]:
        return [self.piece_bias, self.feature_bias, self.feature_harm]
