import json

import numpy as np
import pytest
import torch
import transformers

import koreapas
from koreapas.datasets.two_wiki import Prediction, Record, read_two_wiki
from koreapas.encoding.batch import collate
from koreapas.evaluation.multihop import answer_score, summarise_multihop
from koreapas.evaluation.runs import find_variants
from koreapas.systems.multihop.language import Language
from koreapas.systems.multihop.plans import Plan, plan_of
from koreapas.systems.multihop.reader import Found, Reader
from tests.support import cli, overrides, save_tiny_backbone, start, train_here, write_family_triples

CONTEXT = [
    ("Dawn (1950 film)", ["Dawn is a film.", "It was directed by Kim Ray."]),
    ("Dusk", ["Dusk was directed by Lee Fox."]),
    ("Kim Ray", ["Kim Ray (born 3 May 1920) is French."]),
    ("Lee Fox (director)", ["Lee Fox was born on June 9, 1919."]),
]
RECORD = Record(
    "1",
    "compositional",
    "?",
    CONTEXT,
    [("Dusk", 0), ("Kim Ray", 0)],
    [("Dusk", "director", "Lee Fox"), ("Lee Fox", "country of citizenship", "The U.S.")],
    "The United States",
    "Q30",
    [("Q1", "director", "Q2"), ("Q2", "country of citizenship", "Q30")],
)


def test_the_joint_score_is_of_the_products():
    evidence = [("dusk", "director", "Lee Fox."), ("Lee Fox", "country of citizenship", "U.S.")]  # articles count here
    scores = summarise_multihop([RECORD], {"1": Prediction("United States of America", [("dusk", 0)], evidence)})
    precision, recall = 2 / 4 * 1 * 1 / 2, 1 * 1 / 2 * 1 / 2
    expected = {"f1": 2 / 3, "sp_f1": 2 / 3, "evi_f1": 1 / 2, "joint_f1": 2 * precision * recall / (precision + recall)}
    assert {name: scores[name] / 100 for name in expected} == pytest.approx(expected) and scores["joint_em"] == 0
    assert answer_score("yes", "yes it is").f1 == 0


def test_aliases_count_where_they_are_given():
    evidence = [RECORD.evidences[0], ("Lee Fox", "country of citizenship", "American")]
    found = {"1": Prediction("American", RECORD.supporting_facts, evidence)}
    assert summarise_multihop([RECORD], found)["joint_em"] == 0
    assert summarise_multihop([RECORD], found, {"Q30": ["American"]})["joint_em"] == 100


def test_a_pretrained_readers_logits_match_transformers(tmp_path):
    size = save_tiny_backbone(tmp_path).config.vocab_size
    config = transformers.DistilBertConfig(
        vocab_size=size, dim=32, hidden_dim=64, n_layers=2, n_heads=4, initializer_range=0.3
    )
    model = transformers.DistilBertForQuestionAnswering(config).eval()
    model.save_pretrained(tmp_path)
    blueprint, network = start(
        tmp_path, {"kind": "multihop", "relations": ["a"], "comparisons": ["b"]}, layout="passage"
    )
    ((encoded, _),) = blueprint.layout.encode_passage("Who?", "It was Kim.")
    expected = model(torch.tensor(encoded.token_ids)[None].long()).end_logits[0, encoded.cell_of_token == 0]
    np.testing.assert_allclose(network.predict(collate([encoded]))["ends"], expected.detach(), atol=1e-4)


def test_a_chain_is_followed_through_titles_and_its_dates_are_compared(backbone):
    class Scripted(Reader):
        """The network's two decisions are given, and the rest is the reader's own."""

        def plan(self, question, subjects):
            assert question == "Whose director is younger, X or Y?"
            return Plan("director", "date of birth", "higher")

        def spans(self, question, sentences):
            texts = (
                ["a film", "Kim Ray", "Lee Fox"] if "directed" in question else ["French", "3 May 1920", "June 9, 1919"]
            )
            return [
                Found(text, n, -rank) for rank, text in enumerate(texts) for n, s in enumerate(sentences) if text in s
            ]

    blueprint = start(
        backbone, {"kind": "multihop", "relations": ["a"]}, layout="passage", lexicon=Language.load("en").lists
    )[0]
    found = Scripted(blueprint, None).answer("Whose director is younger, Dusk or Dawn (1950 Film)?", CONTEXT)
    assert found.answer == "Dawn (1950 Film)"
    assert found.facts == [("Dusk", 0), ("Lee Fox (director)", 0), ("Dawn (1950 film)", 1), ("Kim Ray", 0)]
    assert found.evidence[2:] == [("Dawn", "director", "Kim Ray"), ("Kim Ray", "date of birth", "3 May 1920")]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("multihop")
    facts = write_family_triples(folder / "facts.tsv")
    cli("multihop", "generate", "--triples", facts, "--out", folder / "data", "--count", 40, "--held-out", 0.05)
    return folder / "data"


def test_a_records_plan_is_read_from_its_evidence(data):
    plans = {one.question: plan_of(one, Language.load("en")) for one in read_two_wiki(data / "train_hard.json")}
    assert {plan for text, plan in plans.items() if "lived longer" in text} == {Plan("", "lifespan", "higher")}
    assert {plan[1:] for text, plan in plans.items() if "older" in text} == {("date of birth", "lower")}


def test_training_evaluating_scoring_and_asking_agree(backbone, data, tmp_path):
    options = ["trainer.max_steps=3", "data.generated=10", "data.validation=0.02"]
    metrics = train_here(*overrides("multihop_cpu", backbone, data, tmp_path / "run", *options))
    dev, out, model = data / "dev.json", tmp_path / "out.json", ["-m", tmp_path / "run", "--json"]
    scores = json.loads(cli("evaluate", dev, "--format", "2wiki", "--predictions", out, *model))
    assert scores == json.loads(cli("multihop", "score", out, dev, "--json"))
    assert scores["sp_f1"] == metrics["sp_f1"] and scores["count"] == metrics["count"] > 0
    record = read_two_wiki(dev)[0]
    (tmp_path / "text.jsonl").write_text("\n".join(json.dumps({"title": t, "sentences": s}) for t, s in record.context))
    (answer,) = json.loads(cli("multihop", "ask", tmp_path / "text.jsonl", record.question, *model))
    assert answer["evidence"] == json.loads(out.read_text())["evidence"][record.id]


def test_the_single_hop_baseline_rests_on_one_paragraph(backbone, data, tmp_path):
    train_here(
        *overrides("multihop_single_hop", backbone, data, tmp_path, "trainer.max_steps=2", "data.validation=0.02")
    )
    found = koreapas.load(tmp_path).read("When was the director of Dusk born?", CONTEXT)
    assert len(found.facts) == 1 and found.evidence == []
    assert len(find_variants([tmp_path])) == 1  # a report lists it with every other setting
