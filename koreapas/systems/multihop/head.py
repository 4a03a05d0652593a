"""The multi-hop reader's heads: a plan from the question, and a span for each hop."""

from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from koreapas.encoding.batch import Batch
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_mean
from koreapas.nn.span_head import SpanHead
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.multihop.spec import PlanSettings
from koreapas.systems.networks import new_encoder


class MultihopHead(SpanHead):
    def __init__(self, hidden_size: int, config: PlanSettings) -> None:
        super().__init__(hidden_size)
        # The first relation or none, the second, and the comparison or none.
        self.sizes = [len(config.relations), len(config.relations), len(config.comparisons)]
        self.planner = nn.Linear(hidden_size, sum(self.sizes))

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        asked = segment_mean(hidden[batch.extras["question_tokens"]], batch.owners["question_tokens"], batch.examples)
        return super().forward(hidden, batch) | {"plans": self.planner(asked).float()}

    def loss(self, outputs: dict[str, Tensor], batch: Batch[Tensor]) -> Tensor:
        parts = outputs["plans"][batch.owners["plans_wanted"]].split(self.sizes, dim=1)
        planning = (cross_entropy(*pair, reduction="sum") for pair in zip(parts, batch.extras["plans_wanted"].T))
        return sum(planning, super().loss(outputs, batch))


def build(blueprint: Blueprint) -> Network:
    return Network(new_encoder(blueprint), MultihopHead(blueprint.encoder.hidden_size, blueprint.head))
