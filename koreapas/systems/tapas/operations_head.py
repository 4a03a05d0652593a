"""All of TAPAS's head: several cells, an operation on them, and learning both from the answer alone."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gumbel_softmax, huber_loss, softplus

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
        for scorer in (self.cell_scorer, self.column_scorer):
            nn.init.normal_(scorer.weight, std=settings.selection_init_std)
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
        error = self._answer_loss(expected, answers)
        is_near = error <= (float("inf") if settings.answer_loss_cutoff is None else settings.answer_loss_cutoff)
        return {
            "selection": selection * ~is_computed,
            "operation": settings.operation_weight * operation * is_near,
            "answer": settings.answer_weight * error * is_near,
        }

    def _answer_loss(self, expected: Tensor, answers: Tensor) -> Tensor:
        if not self.settings.normalise_answer_loss:
            return huber_loss(expected, answers, reduction="none", delta=self.settings.huber_delta)
        scale = torch.maximum(expected.abs(), answers.abs()).detach() + EPSILON
        return huber_loss(expected / scale, answers / scale, reduction="none")  # TAPAS leaves its delta out here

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
        cell = batch.cell_of_token
        example, values = batch.example_of_cell[cell], batch.extras["cell_numbers"].float().nan_to_num()[cell]
        # TAPAS spreads a cell's probability over its tokens, and sets each token against all the others.
        lengths = segment_sum(torch.ones_like(cell), cell, len(batch.example_of_cell))
        p = self._selection_weights(outputs["cells"][cell]) / lengths[cell]
        if self.settings.one_column:
            is_chosen = _is_first_best(outputs["columns"], batch.example_of_column, batch.examples)
            p = p * is_chosen[batch.column_of_cell[cell]]

        def total(terms: Tensor) -> Tensor:
            return segment_sum(terms, example, batch.examples)

        others, variance = total(p)[example] - p + 1, total(p * (1 - p))[example] - p * (1 - p)
        averages = {
            "ratio": total(p * values) / (total(p) + EPSILON),
            "first_order": total(p * values / others),
            "second_order": total(p * values * (1 + variance / others**2) / others),
        }
        results = torch.stack([total(p * values), averages[self.settings.average], total(p)], dim=1)
        return (results * self._operation_weights(outputs["operations"][:, 1:])).sum(dim=1)

    def _selection_weights(self, logits: Tensor) -> Tensor:
        """The logits are already divided by the temperature. A sample keeps its gradient."""
        if not self.settings.gumbel_for_cells:
            return logits.sigmoid()
        noise = torch.rand_like(logits).logit(eps=torch.finfo(logits.dtype).eps)
        return (logits + noise / self.settings.temperature).sigmoid()

    def _operation_weights(self, logits: Tensor) -> Tensor:
        temperature = self.settings.operation_temperature
        if self.settings.gumbel_for_operations:
            return gumbel_softmax(logits, temperature)
        return (logits / temperature).softmax(dim=1)


def _is_first_best(values: Tensor, owner: Tensor, count: int) -> Tensor:
    places = -torch.arange(len(values), device=values.device)
    is_best = values == segment_max(values, owner, count)[owner]
    return places == segment_max(places.masked_fill(~is_best, -len(values)), owner, count)[owner]


def build(blueprint: Blueprint) -> Network:
    return Network(new_encoder(blueprint), TapasQAHead(blueprint.encoder.hidden_size, blueprint.head.tapas))
