"""transformers' TAPAS is the oracle, from the tokenizer to the decoded answer."""

import json
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from scipy.stats import ks_2samp
from transformers.models.tapas import modeling_tapas as theirs

import koreapas
from experiments.configuration import load_config
from koreapas.answers.answer import Turn
from koreapas.answers.denotations import target_item
from koreapas.answers.operations import OPERATIONS
from koreapas.datasets.example import Example
from koreapas.datasets.wtq import DEV_FILE, read_wtq
from koreapas.encoding.batch import collate
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.loading.backbone import read_backbone
from koreapas.loading.weights import read_model, restore_network
from koreapas.systems.tapas.conversion import read_tapas, write_tapas
from koreapas.systems.tapas.targets import selection_targets
from tests.support import CITIES, cli, encode, overrides, save_tiny_backbone, start, train_here

TABLE = koreapas.Table(
    ["Team", "Goals", "Founded"],
    [["Reds", "3", "May 1901"], ["Blues", "12", "June 1899"], ["Old Greens", "2", "-"], ["Whites", "n/a", "1950"]],
)
WEAK = {
    "num_aggregation_labels": 4,
    "use_answer_as_supervision": True,
    "temperature": 0.5,
    "aggregation_temperature": 0.8,
    "huber_loss_delta": 0.7,
    "cell_selection_preference": 0.3,
    "aggregation_loss_weight": 1.5,
    "answer_loss_importance": 0.6,
}


def save_tapas(folder, seed=0, syllables="", **options):
    config = save_tiny_backbone(folder, "tapas", syllables, initializer_range=0.2, **options).config
    torch.manual_seed(seed)
    model = transformers.TapasForQuestionAnswering(config).eval()
    torch.nn.init.normal_(model.output_weights, std=0.2)
    model.save_pretrained(folder)
    return model, transformers.TapasTokenizer.from_pretrained(folder)


def tokenize(tokenizer, table, question, **options):
    frame = pd.DataFrame(table.rows, columns=table.header, dtype=object)
    return tokenizer(table=frame, queries=question, return_tensors="pt", **options)


def cell_means(token_values, inputs):
    _, columns, rows = inputs["token_type_ids"][0, :, :3].T
    cells = [(r, c) for r in range(1, rows.max() + 1) for c in range(1, columns.max() + 1)]
    return torch.stack([token_values[0][(rows == r) & (columns == c)].mean() for r, c in cells])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cell_selection_preference": 0.999},
        {"average_approximation_function": "first_order", "answer_loss_cutoff": 4.0},
        {"average_approximation_function": "second_order"},
        {"use_normalized_answer_loss": True},
    ],
)
def test_logits_and_each_weakly_supervised_loss_term_match(tmp_path, options):
    model, tokenizer = save_tapas(tmp_path, **WEAK | options)
    blueprint, weights = read_tapas(str(tmp_path))
    network, config = restore_network(blueprint, weights), model.config
    # Cells alone, a number alone, a number that is also a cell, and one too far off for the cutoff.
    cases = [(["Reds", "Old Greens"], [(0, 0), (2, 0)], np.nan), (["1"], [], 1), (["2"], [(2, 1)], 2), (["90"], [], 90)]
    questions = [f"how many scored over {number} goals?" for number in range(len(cases))]
    examples = [
        Example("", q, TABLE, "", targets=tuple(map(target_item, case[0]))) for q, case in zip(questions, cases)
    ]
    encoded = [selection_targets(blueprint, IndexedTable(TABLE), e, None) for e in examples]
    batch = network.to_device(collate(encoded))
    outputs = network(batch)
    terms = network.head.terms(outputs, batch)

    for index, (question, (texts, cells, number)) in enumerate(zip(questions, cases)):
        inputs = tokenize(tokenizer, TABLE, question, answer_coordinates=cells or [(0, 0)], answer_text=texts)
        inputs["labels"] *= bool(cells)
        answer = torch.tensor([number], dtype=torch.float32)
        expected = model(**inputs, float_answer=answer)
        pooled = model.tapas(inputs["input_ids"], token_type_ids=inputs["token_type_ids"]).pooler_output
        mask = theirs._calculate_aggregate_mask(
            answer, pooled, config.cell_selection_preference, inputs["labels"], model.aggregation_classifier
        )
        error, kept = theirs._calculate_regression_loss(
            answer,
            mask,
            torch.distributions.Bernoulli(logits=expected.logits),
            inputs["numeric_values"],
            inputs["numeric_values_scale"],
            (inputs["token_type_ids"][:, :, 2] > 0).float(),
            expected.logits_aggregation,
            config,
        )
        operation = theirs._calculate_aggregation_loss(expected.logits_aggregation, mask, None, True, 4, 1.5) * kept
        wanted = {"answer": error * kept, "operation": operation, "selection": expected.loss - operation - error * kept}
        for name, value in wanted.items():
            assert terms[name][index].item() == pytest.approx(value.item(), abs=1e-4), name
        torch.testing.assert_close(outputs["operations"][index], expected.logits_aggregation[0], atol=1e-4, rtol=0)
        logits = cell_means(expected.logits, inputs)
        in_column = logits > -5000
        assert in_column.sum() == 4
        ours = outputs["cells"][batch.example_of_cell == index]
        torch.testing.assert_close(ours[in_column], logits[in_column], atol=1e-4, rtol=0)
    assert terms["answer"][1] > 0 and (terms["answer"][3] == 0) == ("answer_loss_cutoff" in options)
    assert (terms["selection"][2] > 0) == (config.cell_selection_preference > 0.9)


def test_the_strongly_supervised_loss_matches(tmp_path):
    model, tokenizer = save_tapas(tmp_path, num_aggregation_labels=4, use_answer_as_supervision=False)
    blueprint, weights = read_tapas(str(tmp_path))
    example = Example("", "average goals?", TABLE, "", operation="AVERAGE", cells=((0, 1), (1, 1)))
    encoded = selection_targets(blueprint, IndexedTable(TABLE), example, None)
    network = restore_network(blueprint, weights)
    inputs = tokenize(tokenizer, TABLE, example.question, answer_coordinates=[*example.cells], answer_text=["3"])
    expected = model(**inputs, aggregation_labels=torch.tensor([2])).loss
    assert network.loss(network.to_device(collate([encoded]))).item() == pytest.approx(expected.item(), abs=1e-4)


def test_decoded_answers_match_and_are_executed(tmp_path):
    table = koreapas.Table(["a", "b"], [["1", "10"], ["2", "20"], ["4", "40"]])
    met = set()
    for seed in range(12):
        model, tokenizer = save_tapas(tmp_path / str(seed), seed, **WEAK)
        inputs = tokenize(tokenizer, table, "what now?")
        with torch.no_grad():
            outputs = model(**inputs)
        (cells,), (number,) = tokenizer.convert_logits_to_predictions(
            inputs, outputs.logits, outputs.logits_aggregation
        )
        answer = koreapas.load(tmp_path / str(seed)).ask(table, "what now?", decline=False)
        ours = [(cell.row, cell.column) for cell in answer.cells]
        assert ours == cells or (not cells and len(ours) == 1)  # made to answer, it gives its likeliest cell
        if cells:
            values = [int(table.rows[row][column]) for row, column in cells]
            assert answer.operation == OPERATIONS[number]
            expected = [values[0], sum(values), sum(values) / len(values), len(values)][number]
            assert float(answer.text.split(",")[0]) == pytest.approx(expected, abs=1e-4)
            met.add(number)
    assert len(met) >= 3


def test_a_follow_up_has_the_previous_answer_channel(tmp_path):
    _, tokenizer = save_tapas(tmp_path)
    layout = read_tapas(str(tmp_path))[0].layout
    coordinates = [[(0, 0), (2, 0)], [(0, 1)]]
    inputs = tokenize(
        tokenizer, TABLE, ["who?", "and?"], answer_coordinates=coordinates, answer_text=[["a"], ["b"]], padding=True
    )
    turn = Turn("who?", ((0, 0), (2, 0)))
    ours = layout.encode("and?", IndexedTable(TABLE), previous=turn)
    assert ours.channels[:, 3].any() and ours.channels.tolist() == inputs["token_type_ids"][1].tolist()


def test_the_encoding_matches_on_200_wikitablequestions(wtq_folder, tmp_path):
    # Its tokenizer cuts a table that does not fit, where ours makes windows, and is slow on a large one.
    examples = [one for one in read_wtq(wtq_folder / DEV_FILE) if len(one.table.rows) * len(one.table.header) <= 60]
    examples = [one for one in examples if len(str(one.table.rows)) < 1500]
    examples = random.Random(0).sample(examples, 200)
    words = transformers.models.tapas.tokenization_tapas.BasicTokenizer().tokenize(
        " ".join(cell for one in examples[:150] for row in one.table.rows for cell in row)
    )
    save_tapas(tmp_path)
    tokens = dict.fromkeys([*(tmp_path / "vocab.txt").read_text(encoding="utf-8").split(), *words])
    (tmp_path / "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    (tmp_path / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "TapasTokenizer"}))
    tokenizer, layout = transformers.TapasTokenizer.from_pretrained(tmp_path), read_tapas(str(tmp_path))[0].layout
    layout = replace(layout, settings=replace(layout.settings, max_tokens=4000, max_text_tokens=500))
    for example in examples:
        inputs, ours = (
            tokenize(tokenizer, example.table, example.question),
            encode(layout, example.question, example.table),
        )
        # Theirs forgets a blank cell, where the original TAPAS has [EMPTY].
        lines = [example.table.header, *example.table.rows]
        kept = [not segment or bool(lines[row][column - 1].strip()) for segment, column, row in ours.channels[:, :3]]
        assert ours.token_ids[kept].tolist() == inputs["input_ids"][0].tolist(), example.id
        assert ours.channels[kept].tolist() == inputs["token_type_ids"][0].tolist(), example.id


def test_the_authors_checkpoint_ends_in_sep_and_is_scored_by_equation_10(tmp_path):
    model, tokenizer = save_tapas(tmp_path, syllables="도시인구승격일서울부산세종년월의는")
    (tmp_path / "model.safetensors").unlink()
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    table = koreapas.Table(CITIES.header, [[cell or "-" for cell in row] for row in CITIES.rows])
    inputs = tokenize(tokenizer, table, "부산의 인구는?")
    ids = torch.cat([inputs["input_ids"], torch.tensor([[tokenizer.sep_token_id]])], dim=1)
    types = torch.nn.functional.pad(inputs["token_type_ids"], (0, 0, 0, 1))
    tokens = model.tapas(ids, token_type_ids=types).last_hidden_state @ model.output_weights + model.output_bias
    cells = cell_means(tokens, {"token_type_ids": types}).view(3, 3)
    scores = 2 * cells.sigmoid() + cells.sum(1).softmax(0)[:, None] + cells.sum(0).softmax(0)

    answer = koreapas.load(tmp_path).ask(table, "부산의 인구는?", decline=False)

    assert (answer.cells[0].row, answer.cells[0].column) == divmod(scores.argmax().item(), 3)
    assert answer.confidence == pytest.approx(scores.max().item() / 4, abs=1e-4)


def test_a_checkpoint_with_no_trained_head_is_refused(tmp_path):
    save_tiny_backbone(tmp_path, "tapas")
    with pytest.raises(koreapas.KoreapasError, match="no trained answer head"):
        koreapas.load(tmp_path)


def test_fine_tuning_keeps_a_checkpoints_head(tmp_path):
    model, _ = save_tapas(tmp_path, **WEAK)
    backbone = read_backbone(str(tmp_path))
    assert backbone.head == "tapas" and torch.equal(
        backbone.weights["head.cell_scorer.weight"][0], model.output_weights
    )


def test_a_model_trained_on_wtq_exports_to_transformers(backbone, english_data, tmp_path):
    options = ["trainer=cpu", "trainer.max_steps=3", "loader.batch_size=8"]
    assert train_here(*overrides("wtq", backbone, english_data, tmp_path / "run", *options))["count"] == 30
    cli("export", "-m", tmp_path / "run", "--transformers", "--out", tmp_path / "out")
    blueprint, weights = read_model(tmp_path / "run/model")
    model = transformers.AutoModelForTableQuestionAnswering.from_pretrained(tmp_path / "out")
    inputs = tokenize(transformers.AutoTokenizer.from_pretrained(tmp_path / "out"), TABLE, "Who scored 3?")
    expected = model(**inputs)
    ours = restore_network(blueprint, weights).predict(collate([encode(blueprint.layout, "Who scored 3?", TABLE)]))
    logits = cell_means(expected.logits, inputs).detach().numpy()
    np.testing.assert_allclose(ours["cells"][logits > -5000], logits[logits > -5000], atol=1e-3)
    np.testing.assert_allclose(ours["operations"], expected.logits_aggregation.detach(), atol=1e-4)
    assert (logits > -5000).sum() == 4


def test_a_model_with_parts_of_our_own_does_not_export(fruit_run, tmp_path):
    with pytest.raises(koreapas.KoreapasError, match="granularity head, match channels"):
        write_tapas(tmp_path / "out", *read_model(fruit_run / "model"))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("option", ["use_gumbel_for_cells", "use_gumbel_for_aggregation"])
def test_gumbel_samples_are_distributed_as_theirs_and_keep_their_gradient(tmp_path, option):
    draws = 3000
    model, tokenizer = save_tapas(tmp_path, **WEAK | {option: True, "select_one_column": False})
    blueprint, weights = read_tapas(str(tmp_path))
    table = koreapas.Table(["Goals"], [["3"], ["12"], ["2"]])
    encoded = selection_targets(
        blueprint, IndexedTable(table), Example("", "a?", table, "", targets=(target_item("9"),)), None
    )
    network = restore_network(blueprint, weights)
    batch = network.to_device(collate([encoded] * draws))
    cells, operations = (
        torch.tensor([1.0, -2.0, 0.5], requires_grad=True),
        torch.tensor([[0.0, 1.0, -1.0, 0.5]], requires_grad=True),
    )
    outputs = {"cells": cells.repeat(draws), "operations": operations.repeat(draws, 1)}
    torch.manual_seed(0)
    ours = network.head.terms(outputs, batch)["answer"]

    inputs = tokenize(tokenizer, table, "a?", answer_coordinates=[(0, 0)], answer_text=["3"])
    rows = inputs["token_type_ids"][:, :, 2]
    expected, _ = theirs._calculate_regression_loss(
        torch.full([draws], 9.0),
        torch.ones(draws),
        torch.distributions.Bernoulli(logits=cells[rows - 1].repeat(draws, 1)),
        inputs["numeric_values"],
        inputs["numeric_values_scale"],
        (rows > 0).float(),
        outputs["operations"],
        model.config,
    )
    assert ours.std() > 0.1 and ks_2samp(ours.detach(), expected.detach()).pvalue > 0.01
    assert all(gradient.abs().sum() > 0 for gradient in torch.autograd.grad(ours.sum(), [cells, operations]))


def test_the_presets_have_the_published_settings(backbone):
    wtq, sqa = (load_config([f"+exp={name}"]) for name in ("wtq", "sqa"))
    assert (wtq.optimizer.warmup, wtq.optimizer.max_gradient_norm, sqa.optimizer.warmup) == (0.12896, 10, 0.01)
    heads = [start(backbone, {"losses": "tapas_qa", "tapas": dict(one.head.tapas)})[1].head for one in (wtq, sqa)]
    assert not heads[0].cell_scorer.weight.any() and not heads[0].column_scorer.weight.any()
    assert heads[1].cell_scorer.weight.std().item() == pytest.approx(
        transformers.TapasConfig().initializer_range, rel=0.5
    )
