import math

import numpy as np
import pytest
import torch

from koreapas.answers.scoring import granularity_probabilities
from koreapas.encoding.batch import collate
from koreapas.encoding.encoded import Encoded
from koreapas.systems.koreapas.head import GranularityHead

# Two rows of three cells. The first token is the question's; the first cell has two tokens.
TOKEN_LOGITS = [9.0, 1.0, 3.0, -1.0, 0.5, 0.0, -2.0, 1.5]
CELLS, ROWS, COLUMNS = [2.0, -1.0, 0.5, 0.0, -2.0, 1.5], [1.5, -0.5], [2.0, -3.0, 2.0]


def grid(cell_of_token, rows, columns, answer):
    tokens = np.zeros(len(cell_of_token), dtype=int)
    cells = np.array([(row, column) for row in range(rows) for column in range(columns)])
    encoded = Encoded(tokens, tokens, tokens[:, None], np.array([len(tokens)]), np.array(cell_of_token), cells)
    return encoded.with_answer(*answer)


def run_head(losses, token_logits, examples):
    head = GranularityHead(1, losses)
    torch.nn.init.ones_(head.scorer.weight)
    batch = collate(examples).convert(torch.from_numpy)
    hidden = torch.tensor(token_logits, requires_grad=True)
    outputs = head(hidden[:, None], batch)
    return outputs, head.loss(outputs, batch), hidden


def softmax(logits):
    return [math.exp(logit) / sum(map(math.exp, logits)) for logit in logits]


def sigmoid(logit):
    return 1 / (1 + math.exp(-logit))


def cross_entropy(probabilities, answer):
    return -sum(math.log(p if i == answer else 1 - p) for i, p in enumerate(probabilities)) / len(probabilities)


EXAMPLE = grid([-1, 0, 0, 1, 2, 3, 4, 5], 2, 3, answer=(1, 2))
EXPECTED = {
    "cell": cross_entropy([sigmoid(logit) for logit in CELLS], 5),
    "row": cross_entropy(softmax(ROWS), 1),
    "column": cross_entropy(softmax(COLUMNS), 2),
}


@pytest.mark.parametrize("losses", [("cell",), ("row",), ("column",), ("cell", "row", "column")])
def test_losses_are_equations_6_to_9(losses):
    _, loss, _ = run_head(losses, TOKEN_LOGITS * 2, [EXAMPLE, EXAMPLE])
    assert loss.item() == pytest.approx(2 * sum(EXPECTED[name] for name in losses), rel=1e-5)


def test_the_score_is_equation_10():
    outputs, _, _ = run_head(("cell",), TOKEN_LOGITS, [EXAMPLE])
    logits = {name: output.detach().numpy() for name, output in outputs.items()}
    probabilities = granularity_probabilities(logits | {"coordinates": EXAMPLE.cells})
    expected = [2 * sigmoid(CELLS[i]) + softmax(ROWS)[i // 3] + softmax(COLUMNS)[i % 3] for i in range(6)]
    assert 4 * probabilities.scores(["cell", "row", "column"]) == pytest.approx(expected)


def test_a_row_or_column_alone_leaves_the_rest_to_the_cell():
    logits = {"cells": [0, 1, 5, 3], "rows": [4, 0], "columns": [0, 2], "coordinates": [(0, 0), (0, 1), (1, 0), (1, 1)]}
    probabilities = granularity_probabilities({name: np.array(values) for name, values in logits.items()})
    assert [probabilities.ranking([name])[0] for name in ("cell", "row", "column")] == [2, 1, 3]


def test_a_confidently_wrong_row_still_has_a_gradient():
    _, loss, hidden = run_head(("row",), [200.0, -200.0], [grid([0, 1], 2, 1, answer=(1, 0))])
    loss.backward()
    assert loss.item() == pytest.approx(400)
    assert hidden.grad.tolist() == pytest.approx([1, -1])


def test_a_table_of_one_cell_has_no_row_or_column_loss():
    _, loss, hidden = run_head(("row", "column"), [3.0], [grid([0], 1, 1, answer=(0, 0))])
    loss.backward()
    assert (loss.item(), hidden.grad.item()) == (0, 0)
