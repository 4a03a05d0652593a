import json

import numpy as np
import pytest
import torch

import koreapas
from datamodules.base import RunContext
from datamodules.loading import LoaderSettings
from datamodules.own_files import OwnFilesDataModule
from koreapas.datasets.admin import read_admin
from koreapas.encoding.batch import collate, split_outputs
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.loading.weights import read_model, restore_network
from koreapas.systems.answering.decoding import Decoded
from tests.support import CITIES, assert_same_answer, encode, overrides, start, train_here, write_admin

FRUIT = "과일,가격,산지,판매량\n사과,120,나주,7\n포도,350,청송,2\n수박,900,부산,4\n참외,260,상주,9\n자두,480,김천,1\n"


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "files").mkdir()
    (folder / "files/과일.csv").write_text(FRUIT, encoding="cp949")
    taught = "".join(
        f"{name} 뿌리내린 데는?,{place},과일.csv\n" for name, place in [("포도", "청송"), ("사과", "나주")]
    )
    (folder / "files/questions.csv").write_text(f"질문,답,파일\n{taught}", encoding="utf-8-sig")
    (folder / "words.toml").write_text('[synonyms]\n"판매량" = ["손님 탄 정도"]\n', encoding="utf-8")
    options = ["data.generated=150", "data.computed=60", f"encoding.lexicon={folder / 'words.toml'}"]
    train_here("+exp=adapt", f"data.root={folder / 'files'}", f"output_dir={folder / 'run'}", *options)
    return folder


@pytest.mark.parametrize(
    ("question", "text", "reason"),
    [
        ("수박의 가격은 얼마야?", "900", None),
        ("판매량이 가장 많은 과일은?", "참외", None),
        ("가격이 제일 낮은 과일은?", "사과", None),
        ("수박의 손님 탄 정도는?", "4", None),
        ("바나나의 가격은 얼마야?", None, "entity"),
    ],
)
def test_a_model_adapted_to_a_folder_answers_or_says_what_is_missing(adapted, question, text, reason):
    answer = koreapas.load(adapted / "run").ask(koreapas.read_tables(adapted / "files/과일.csv"), question)
    assert (answer.text, answer.reason) == (text, reason)


def test_it_declines_as_readily_as_the_default_model(adapted):
    own, default = (model.blueprint.head for model in (koreapas.load(adapted / "run"), koreapas.load()))
    assert (own.decline_below, own.calibration) == (default.decline_below, default.calibration)


def test_it_computes_and_follows_up(adapted):
    talk = koreapas.load(adapted / "run").conversation(koreapas.read_tables(adapted / "files/과일.csv"))
    total, average = talk.ask("판매량 합계는?"), talk.ask("그럼 평균은?")
    assert (total.text, total.operation, len(total.cells)) == ("23", "SUM", 5) and "SUM(판매량)" in total.formula
    assert total._repr_html_().count('class="answer"') == 5
    assert (average.text, average.operation) == ("4.6", "AVERAGE")
    assert talk.ask("가격이 300 이상인 과일은 몇 개야?").text == "3"


def test_the_folder_keeps_its_calibration_and_lexicon(adapted):
    config, metrics = (
        json.loads((adapted / "run" / name).read_text(encoding="utf-8"))
        for name in ("model/config.json", "metrics.json")
    )
    assert config["head"]["calibration"] == list(koreapas.load().blueprint.head.calibration)
    assert config["encoding"]["lexicon"]["synonyms"]["판매량"]
    assert metrics["declining"]["threshold"] == config["head"]["decline_below"]
    assert metrics["declining"]["unanswerable_declined"] > metrics["declining"]["unanswerable"] / 2


def test_a_label_that_is_in_no_cell_is_named(backbone, tmp_path):
    (tmp_path / "과일.csv").write_text(FRUIT, encoding="utf-8")
    (tmp_path / "questions.csv").write_text("question,answer\n사과 값은?,120\n배 값은?,77\n", encoding="utf-8")
    with pytest.raises(koreapas.KoreapasError, match=r"row 3 of .*questions\.csv"):
        train_here(*overrides("adapt", backbone, tmp_path, tmp_path / "run"))


def test_best_trains_on_so_many_labels_and_on_generated_questions(backbone, fruit_data, tmp_path):
    options = [
        "data.labels=10",
        "data.repeats=1",
        "data.generated=20",
        "data.unanswerable=0",
        "trainer=cpu",
        "trainer.max_steps=1",
    ]
    metrics = train_here(*overrides("best", backbone, fruit_data, tmp_path, *options))
    assert (metrics["data"]["train"]["questions"], metrics["count"]) == (30, 21)


def test_the_surface_loss_is_one_softmax_and_ignores_the_neighbours(backbone):
    head = {"losses": "surface"}
    blueprint, network = start(backbone, head, snapshot_rows=1)
    answerable = encode(blueprint.layout, "인구가 가장 많은 도시는?", CITIES).with_answer(2, 1)
    other = encode(blueprint.layout, "배?", koreapas.Table(["과일", "값"], [["감", "1"]]))
    batch = collate([answerable, type(other)(**vars(other) | {"missing": np.array([1])})])

    tensors = network.to_device(batch)
    loss = network.head.loss(network(tensors), tensors)

    alone = [network.predict(collate([example])) for example in (answerable, other)]
    first, second = (torch.tensor([*one["cells"], *one["missing"][0]]).log_softmax(0) for one in alone)
    assert loss.item() == pytest.approx(-(first[7] + second[-1]).item(), abs=1e-4)
    np.testing.assert_allclose(split_outputs(network.predict(batch), batch)[1]["cells"], alone[1]["cells"], atol=1e-4)


def test_a_span_head_learns_the_part_of_a_cell_that_the_paper_drops(backbone, tmp_path):
    options = ["trainer=cpu", "data.parts=true", "head.spans=true", "optimizer.learning_rate=5e-3", "data.repeats=20"]
    options += ["trainer.max_epochs=4", "seed=1", "loader.batch_size=8", "trainer.enable_checkpointing=false"]
    data = write_admin(tmp_path / "data")
    metrics = train_here(*overrides("finetune_admin", backbone, data, tmp_path / "run", *options))
    assert (metrics["count"], metrics["data"]["left_out"]["test"]) == (11, {})
    (example,) = [one for one in read_admin(data, "VL_tableqa", parts=True)[0] if one.part]
    blueprint, weights = read_model(tmp_path / "run/model")
    outputs = restore_network(blueprint, weights).predict(
        batch := collate([encode(blueprint.layout, example.question, example.table)])
    )
    texts = {
        (one.row, one.column): one.text
        for one in Decoded(blueprint, split_outputs(outputs, batch)[0], IndexedTable(example.table)).choices(8)
    }
    assert (example.answer, texts[example.cell], texts[0, 2]) == ("신고", "신고", "30")


def test_the_best_checkpoint_is_calibrated_as_the_folder_is(backbone, fruit_data, tmp_path):
    train_here(*overrides("best_cpu", backbone, fruit_data, tmp_path, "data.generated=20", "trainer.max_epochs=1"))
    table = koreapas.Table(["과일", "가격"], [["수박", "90"], ["사과", "12"]])
    questions = ["수박의 가격은?", "바나나의 가격은?", "사과는?"]
    folder, checkpoint = (koreapas.load(tmp_path / name) for name in ("model", "checkpoints/best.ckpt"))
    assert len(folder.blueprint.head.calibration) == 2
    for question in questions:
        assert_same_answer(checkpoint.ask(table, question), folder.ask(table, question))


def test_generated_questions_on_the_users_tables_are_not_reported_as_unseen(adapted):
    metrics = json.loads((adapted / "run/metrics.json").read_text())
    assert ([*metrics["by_table"]], [*metrics["validation"]["by_table"]]) == (["seen"], ["unseen"])


@pytest.mark.parametrize("count", [10, 60])
def test_adapt_never_tests_on_a_question_that_it_trains_on(backbone, tmp_path, count):
    (tmp_path / "가게.csv").write_text("가게,매출\n" + "".join(f"{n}호점,{500 + n}\n" for n in range(count)))
    lines = [f"{n}호점의 매출은{end},{500 + n}\n" for n in range(count) for end in ("?", "?", " ?", "")]
    (tmp_path / "questions.csv").write_text("질문,답\n" + "".join(lines))
    context = RunContext(start(backbone)[0], LoaderSettings(8, 512), 0, tmp_path / ".scratch")

    splits = OwnFilesDataModule(context, str(tmp_path), 0.0, None, generated=600).splits

    train, test = ({one.question.rstrip(" ?") for one in splits[name]} for name in ("train", "test"))
    assert test and not train & test
    assert count < 50 or len(splits["test"]) == count / 5
