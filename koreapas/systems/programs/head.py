"""One softmax over the programs that could answer a question, alone or with the cells."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from koreapas.encoding.batch import Batch
from koreapas.nn.head import WIDTH, Head, mlp
from koreapas.nn.network import Network
from koreapas.nn.segments import segment_log_softmax, segment_max, segment_mean
from koreapas.systems.blueprint import Blueprint
from koreapas.systems.networks import new_encoder, part_head
from koreapas.systems.programs.features import PART_FEATURES, PART_KINDS, QUESTION_FEATURES, SHAPE_COUNT
from koreapas.systems.surface.head import Ordering, SurfaceHead
from koreapas.systems.surface.layout import SurfaceSettings

NARROW = 64
REACH = 2  # words on each side


def _rows(values: Tensor, index: Tensor) -> Tensor:
    """An index of -1 gives zeros."""
    return pad(values, (0, 0, 1, 0)).index_select(0, index.flatten() + 1).unflatten(0, index.shape)


class ProgramScorer(nn.Module):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.narrow_word = nn.Sequential(nn.Dropout(0.1), nn.Linear(hidden_size, NARROW))
        self.narrow_column = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * hidden_size, NARROW))
        # A word sees its neighbours even where the encoder has no layers.
        self.windows = nn.ModuleList(nn.Linear((2 * REACH + 1) * NARROW, NARROW) for _ in range(2))
        self.summary = mlp(3 * NARROW + QUESTION_FEATURES, WIDTH)
        self.kinds = nn.Embedding(PART_KINDS, WIDTH)
        nn.init.normal_(self.kinds.weight, std=0.3)
        self.features = nn.Linear(PART_FEATURES, WIDTH)
        self.states = nn.Linear(5 * NARROW, WIDTH)
        self.query, self.value = nn.Linear(WIDTH, NARROW), nn.Linear(NARROW, WIDTH)
        self.score = mlp(5 * WIDTH, 1)
        self.shapes = nn.Linear(WIDTH, SHAPE_COUNT)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        """Each program's log-probability, and (examples, 2 * WIDTH) that sum up the question and its parts."""
        extras, owner, count = batch.extras, batch.owners["parts"], batch.examples
        words, asker = self._words(hidden, batch), batch.owners["question_tokens"]
        pooled = [segment_max(words, asker, count), segment_mean(words, asker, count)]
        first = self.narrow_word(hidden[batch.first_tokens])
        summary = self.summary(torch.cat([*pooled, first, extras["question_features"].float()], dim=1))

        width = batch.example_of_column.shape[0]
        headers = segment_mean(hidden[batch.header_tokens], batch.column_of_header_token, width)
        cells = segment_mean(hidden[batch.cell_tokens], batch.column_of_cell[batch.cell_of_token], width)
        columns = _rows(self.narrow_column(torch.cat([headers, cells], dim=1)), extras["part_columns"])
        states = self.states(torch.cat([columns, _rows(words, extras["part_anchors"]).flatten(1)], dim=1))
        parts = gelu(self.kinds(extras["part_kinds"]) + 2 * self.features(extras["parts"].float()) + states)

        attention = (self.query(parts) @ words.T / NARROW**0.5).masked_fill(owner[:, None] != asker, -1e4)
        attended, about = self.value(attention.softmax(dim=1) @ words), summary[owner]
        scores = 3 * self.score(torch.cat([parts, attended, parts * attended, parts * about, states], dim=1))
        example = batch.owners["programs"]
        shapes = _rows(self.shapes(summary).view(-1, 1), extras["program_shapes"] + SHAPE_COUNT * example[:, None])
        logits = (_rows(scores, extras["programs"]) + shapes).sum(dim=(1, 2))
        return segment_log_softmax(logits, example, count), torch.cat([summary, segment_max(parts, owner, count)], 1)

    def _words(self, hidden: Tensor, batch: Batch[Tensor]) -> Tensor:
        tokens, asker = batch.extras["question_tokens"], batch.owners["question_tokens"]
        words = self.narrow_word(hidden[tokens])
        beside = torch.arange(tokens.shape[0], device=tokens.device)[:, None] + torch.arange(
            -REACH, REACH + 1, device=tokens.device
        )
        beside = beside.masked_fill(pad(asker, (REACH, REACH), value=-1)[beside + REACH] != asker[:, None], -1)
        for window in self.windows:
            words = words + gelu(window(_rows(words, beside).flatten(1)))
        return words


class ProgramHead(Head):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.programs = ProgramScorer(hidden_size)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> dict[str, Tensor]:
        with torch.autocast(hidden.device.type, enabled=False):
            return {"programs": self.programs(hidden.float(), batch)[0]}


class ComputingSurfaceHead(SurfaceHead):
    def __init__(self, hidden_size: int, settings: SurfaceSettings) -> None:
        super().__init__(hidden_size, settings)
        self.programs, self.computed = ProgramScorer(hidden_size), mlp(4 * WIDTH, 3)

    def read(self, hidden: Tensor, batch: Batch[Tensor]) -> tuple[dict[str, Tensor], Tensor, Tensor]:
        outputs, tables, any_cell = super().read(hidden, batch)
        programs, summary = self.programs(hidden, batch)
        computed, missing = self.computed(torch.cat([tables, summary], dim=1)).split([1, 2], dim=1)
        # With no program on offer, the question is left to the features alone.
        is_offered = segment_max(torch.ones_like(programs), batch.owners["programs"], batch.examples)
        outputs["missing"] = outputs["missing"] + missing * is_offered[:, None]
        outputs["programs"] = programs + (computed + any_cell)[batch.owners["programs"], 0]
        return outputs, tables, any_cell


def build(blueprint: Blueprint) -> Network:
    return Network(new_encoder(blueprint), ProgramHead(blueprint.encoder.hidden_size))


def build_surface(blueprint: Blueprint) -> Network:
    head = ComputingSurfaceHead(blueprint.encoder.hidden_size, blueprint.layout.settings)
    return Network(new_encoder(blueprint), head, spans=part_head(blueprint))


def build_ordered_surface(blueprint: Blueprint) -> Network:
    network = build_surface(blueprint)
    network.head.ordering = Ordering()
    return network
