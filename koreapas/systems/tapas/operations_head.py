"""All of TAPAS's head: several cells, an operation on them, and learning both from the answer alone."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, huber_loss, softplus

from koreapas.encoding.batch import Batch
from koreapas.nn.head import indicator
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_log_softmax, segment_max, segment_mean, segment_sum
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.networks import new_encoder
from koreapas.systems.tapas.head import TapasHead, column_mean
from koreapas.systems.tapas.settings import TapasSettings

EPSILON = 1e-10


class TapasQAHead(TapasHead):
    def __init__(self, hidden_size: int, settings: TapasSettings) -> None:
        super().__init__(hidden_size)
        self.settings = settings
        if settings.operations:
            self.pooler = nn.Linear(hidden_size, hidden_size)
            self.operations = nn.Linear(hidden_size, 4)  # NONE, SUM, AVERAGE and COUNT
        self.column_scorer.requires_grad_(settings.one_column)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        outputs = super().forward(hidden, batch)
        outputs |= {name: outputs[name] / self.settings.temperature for name in ("cells", "headers")}
        if self.settings.operations:
            outputs["operations"] = self.operations(self.pooler(hidden[batch.first_tokens]).tanh()).float()
        return outputs

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        return torch.stack([*self.terms(outputs, batch).values()]).sum()

    def terms(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> dict[str, Tensor]:
        """The weighted terms of the loss, each (examples,)."""
        settings, chosen = self.settings, indicator(batch.answer_cells, outputs["cells"])
        selection = self._selection_loss(outputs, chosen, batch)
        if not settings.operations:
            return {"selection": selection}
        known, answers = batch.extras["operation_labels"], batch.extras["answer_numbers"].float()
        log_p = outputs["operations"].log_softmax(dim=1)
        log_computed = log_p[:, 1:].logsumexp(dim=1)
        # A number that is also a cell is taken for a cell unless the model leans to computing it.
        has_cells = segment_sum(chosen, batch.example_of_cell, batch.examples) > 0
        leans = log_computed.exp() > settings.cell_selection_preference
        is_computed = (known < 0) & ~answers.isnan() & (leans | ~has_cells)

        operation = -torch.where(is_computed, log_computed, log_p.gather(1, known.clamp(min=0)[:, None])[:, 0])
        expected, answers = self._expected_result(outputs, batch) * is_computed, answers.nan_to_num() * is_computed
        error = huber_loss(expected, answers, reduction="none", delta=settings.huber_delta)
        is_near = error <= (float("inf") if settings.answer_loss_cutoff is None else settings.answer_loss_cutoff)
        return {
            "selection": selection * ~is_computed,
            "operation": settings.operation_weight * operation * is_near,
            "answer": settings.answer_weight * error * is_near,
        }

    def _selection_loss(self, outputs: dict[str, Tensor], chosen: Tensor, batch: Batch[Tensor]) -> Tensor:
        by_cell = binary_cross_entropy_with_logits(outputs["cells"], chosen, reduction="none")
        if not self.settings.one_column:
            weighted = by_cell * (1 + (self.settings.positive_weight - 1) * chosen)
            return segment_mean(weighted, batch.example_of_cell, batch.examples)
        # The column to learn is the one with the most of the answer's tokens.
        owner = batch.example_of_column
        tokens = segment_sum(chosen[batch.cell_of_token], batch.column_of_cell[batch.cell_of_token], len(owner))
        is_answer = _is_first_best(tokens, owner, batch.examples) & (tokens > 0)
        by_column = column_mean(by_cell, softplus(outputs["headers"]), batch)
        by_column = by_column - segment_log_softmax(outputs["columns"], owner, batch.examples)
        return segment_sum(by_column * is_answer, owner, batch.examples)

    def _expected_result(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        """The differentiable SUM, AVERAGE and COUNT, weighted by their probabilities."""
        example, p = batch.example_of_cell, outputs["cells"].sigmoid()
        if self.settings.one_column:
            p = p * _is_first_best(outputs["columns"], batch.example_of_column, batch.examples)[batch.column_of_cell]
        values = batch.extras["cell_numbers"].float().nan_to_num()

        def total(terms: Tensor) -> Tensor:
            return segment_sum(terms, example, batch.examples)

        # TAPAS spreads a cell's probability over its tokens, and sets each token against all the others.
        own = p / segment_sum(torch.ones_like(batch.cell_of_token), batch.cell_of_token, len(p))
        others, variance = total(p)[example] - own + 1, total(p * (1 - own))[example] - own * (1 - own)
        averages = {
            "ratio": total(p * values) / (total(p) + EPSILON),
            "first_order": total(p * values / others),
            "second_order": total(p * values * (1 + variance / others**2) / others),
        }
        results = torch.stack([total(p * values), averages[self.settings.average], total(p)], dim=1)
        weights = (outputs["operations"][:, 1:] / self.settings.operation_temperature).softmax(dim=1)
        return (results * weights).sum(dim=1)


def _is_first_best(values: Tensor, owner: Tensor, count: int) -> Tensor:
    places = -torch.arange(len(values), device=values.device)
    is_best = values == segment_max(values, owner, count)[owner]
    return places == segment_max(places.masked_fill(~is_best, -len(values)), owner, count)[owner]


def build(blueprint: Blueprint) -> Network:
    return Network(new_encoder(blueprint), TapasQAHead(blueprint.encoder.hidden_size, blueprint.head.tapas))
