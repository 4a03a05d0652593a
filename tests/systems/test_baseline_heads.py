from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers

from koreapas.answers.scoring import tapas_probabilities
from koreapas.encoding.batch import collate, split_outputs
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.systems.answering.decoding import Decoded
from koreapas.tables.table import Table
from tests.support import CITIES, encode, save_tiny_backbone, start


def test_tapas_loss_and_choice_match_transformers(tmp_path):
    backbone = save_tiny_backbone(tmp_path, "tapas", initializer_range=0.3)
    backbone.config.update({"select_one_column": True, "num_aggregation_labels": 0, "temperature": 1.0})
    theirs = transformers.TapasForQuestionAnswering(backbone.config).eval()
    theirs.tapas.load_state_dict(backbone.tapas.state_dict(), strict=False)
    blueprint, network = start(tmp_path, {"losses": "tapas"})
    for scorer, weight in (
        (network.head.cell_scorer, theirs.output_weights),
        (network.head.column_scorer, theirs.column_output_weights),
    ):
        scorer.weight.data = torch.nn.init.normal_(weight, std=0.3).data[None]
    example = encode(blueprint.layout, "부산 인구는?").with_answer(1, 1)
    batch = collate([example, example])

    tensors = network.to_device(batch)
    loss = network.head.loss(network(tensors), tensors) / 2
    probabilities = tapas_probabilities(split_outputs(network.predict(batch), batch)[1])

    expected = theirs(
        input_ids=torch.tensor(example.token_ids)[None].long(),
        attention_mask=torch.ones(1, len(example.token_ids)).long(),
        token_type_ids=torch.tensor(example.channels)[None].long(),
        labels=torch.tensor(example.cell_of_token == 4)[None].long(),
    )
    assert loss.item() == pytest.approx(expected.loss.item(), abs=1e-4)
    in_cell = example.cell_of_token >= 0
    their_probabilities = expected.logits[0].sigmoid().detach().numpy()[in_cell]
    np.testing.assert_allclose(probabilities.cell[example.cell_of_token[in_cell]], their_probabilities, atol=1e-4)


def test_the_span_loss_is_the_cross_entropy_of_the_cells_first_and_last_token(backbone):
    blueprint, network = start(backbone, {"losses": "span"})
    torch.nn.init.normal_(network.head.scorer.weight)
    example = encode(blueprint.layout, "인구는?", replace(CITIES, rows=[["서울", "940", "년"]])).with_answer(0, 1)
    batch = network.to_device(collate([example, example]))
    outputs = network(batch)
    # The body's tokens are 서 울 9 4 0 년.
    starts, ends = outputs["starts"][:6].log_softmax(0), outputs["ends"][:6].log_softmax(0)
    assert network.head.loss(outputs, batch).item() == pytest.approx(-(starts[2] + ends[4]).item(), abs=1e-5)


@pytest.mark.parametrize(
    ("starts", "ends", "text"),
    [
        ([0, 0, 9, 0, 0], [0, 0, 0, 9, 0], "부산"),
        ([9, 0, 0, 0, 0], [0, 0, 0, 9, 0], "서울 부산"),
        ([0, 0, 0, 5, 8], [9, 0, 0, 0, 8], "배"),
    ],
)
def test_a_span_runs_forward_within_one_cell(backbone, starts, ends, text):
    blueprint, _ = start(backbone, {"losses": "span"})
    table = Table(["도시", "과일"], [["서울 부산", "배"]])
    batch = collate([encode(blueprint.layout, "어디?", table)])
    (outputs,) = split_outputs({"starts": np.array(starts), "ends": np.array(ends)}, batch)
    assert Decoded(blueprint, outputs, IndexedTable(table)).choices(1)[0].text == text
