from dataclasses import replace

import numpy as np
import pytest
import torch

from koreapas import KoreapasError, Table
from koreapas.encoding.batch import collate
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.masking import Masker
from koreapas.loading.model import Model
from tests.support import encode, start

FRUIT = Table(["과일", "가격", "산지"], [["사과", "12", "나주"], ["포도", "35", "청송"], ["수박", "90", "부산"]])


@pytest.fixture(scope="module")
def tabert(backbone):
    return start(backbone, {"kind": "tabert"}, vertical_layers=2, layout="rows", snapshot_rows=3)


def with_settings(layout, **changes):
    return replace(layout, settings=replace(layout.settings, **changes))


def texts(layout, encoded):
    tokens = [layout.vocabulary.tokenizer.id_to_token(token).removeprefix("##") for token in encoded.token_ids]
    return ["".join(tokens[end - length : end]) for end, length in zip(encoded.lengths.cumsum(), encoded.lengths)]


def test_each_row_of_the_snapshot_follows_the_question(tabert):
    layout = with_settings(tabert[0].layout, snapshot_rows=2)
    assert texts(layout, encode(layout, "수박 포도?", FRUIT)) == [
        "[CLS]수박포도?[SEP]과일|text|포도[SEP]가격|real|35[SEP]산지|text|청송[SEP]",
        "[CLS]수박포도?[SEP]과일|text|수박[SEP]가격|real|90[SEP]산지|text|부산[SEP]",
    ]


def test_a_snapshot_of_one_row_has_each_columns_best_cell(tabert):
    layout = with_settings(tabert[0].layout, snapshot_rows=1)
    assert encode(layout, "사과 12 청송?", FRUIT).cells.tolist() == [[0, 0], [0, 1], [1, 2]]


def test_vertical_attention_mixes_only_aligned_cells(tabert):
    blueprint, network = tabert
    short = Table(FRUIT.header, FRUIT.rows[:2])
    batch = network.to_device(collate([encode(blueprint.layout, "배?", table) for table in (short, FRUIT)]))
    hidden = torch.randn(len(batch.token_ids), 32, requires_grad=True)
    states, _ = network.vertical(hidden, batch)
    column_of_token = torch.full((len(hidden),), -1).index_put(
        (batch.cell_tokens,), batch.column_of_cell[batch.cell_of_token]
    )
    for cell in (1, 10):
        (gradient,) = torch.autograd.grad(
            states[batch.cell_tokens[batch.cell_of_token == cell][0], 0], hidden, retain_graph=True
        )
        assert torch.equal(gradient.abs().sum(dim=1) > 0, column_of_token == batch.column_of_cell[cell])


def test_the_order_of_the_snapshots_rows_does_not_change_the_vectors(tabert):
    model = Model(tabert[0], tabert[1].predict)
    vectors = model.encode(FRUIT, "포도 가격?")
    reordered = model.encode(Table(FRUIT.header, FRUIT.rows[::-1]), "포도 가격?")
    changed = model.encode(Table(FRUIT.header, [["감", "7", "서울"], *FRUIT.rows[1:]]), "포도 가격?")
    assert (vectors.question.shape, vectors.columns.shape, vectors.table.shape) == ((5, 32), (3, 32), (32,))
    np.testing.assert_allclose(reordered.columns, vectors.columns, atol=1e-5)
    assert np.abs(changed.columns - vectors.columns).max() > 1e-2
    with pytest.raises(KoreapasError, match="answers no questions"):
        model.ask(FRUIT, "포도 가격?")


def test_a_wide_table_gets_a_vector_for_every_column(tabert):
    wide = Table([f"c{number}" for number in range(300)], [["1"] * 300] * 20)
    assert Model(tabert[0], tabert[1].predict).encode(wide, "c7?").columns.shape == (300, 32)


def test_a_masked_columns_name_cannot_be_seen(tabert):
    layout = tabert[0].layout

    def masked(table):
        return layout.encode_masked("과일 표", IndexedTable(table), Masker(layout.vocabulary), np.random.default_rng(0))

    one = masked(FRUIT)
    (column,) = set(one.extras["masked_columns"].values)
    other = masked(
        Table([("승격일 도시" if place == column else name) for place, name in enumerate(FRUIT.header)], FRUIT.rows)
    )
    for name in ("token_ids", "positions", "channels", "lengths"):
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))
    assert set(layout.vocabulary.split("승격일").ids) < set(other.extras["column_ids"].values)
    values = [token for text in FRUIT.column(column) for token in layout.vocabulary.split(text).ids]
    assert one.extras["value_ids"].values.tolist() == values
    assert all(text.count("[MASK]") == 2 + len(one.masked_tokens) for text in texts(layout, one))
