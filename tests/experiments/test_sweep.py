import csv
import json
import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import polars as pl
import pytest
import yaml
from lxml import html
from wandb.sdk.launch.sweeps.utils import create_sweep_command_args

from experiments.configuration import load_config
from experiments.grid import expand
from koreapas.errors import KoreapasError
from koreapas.evaluation.report.page import write_report
from tests.support import ROOT, fruit_records, overrides, run, run_here, train_here, write_admin, write_korwikitq

SWEEP = ROOT / "sweep.yaml"
HOSTILE = '=HYPERLINK("x") <script>alert(1)</script>'


def test_the_grid_is_the_commands_of_an_agent():
    sweep = yaml.safe_load(SWEEP.read_text())
    start = ["/usr/bin/env", "python", "experiments/run.py", "+exp=finetune", "sweep_dir=outputs/sweep"]
    points = [
        {name: {"value": value} for name, value in zip(sweep["parameters"], values)}
        for values in product(*(axis["values"] for axis in sweep["parameters"].values()))
    ]
    commands = expand(SWEEP)
    assert commands == [start + create_sweep_command_args({"args": point})["args_no_hyphens"] for point in points]
    assert len(commands) == 2 * 5 * 7 * 3
    folders = {load_config(command[3:]).output_dir for command in commands if "seed=0" in command}
    assert len(folders) == 2 * 5, "scores share a run"


@pytest.fixture(scope="module")
def tiny(backbone, tmp_path_factory):
    """The overrides that shrink the sweep to a tiny model."""
    folder = tmp_path_factory.mktemp("sweep")
    dev = fruit_records(21, seed=1)
    dev[0]["QAS"] |= {"question": HOSTILE, "answer": HOSTILE}
    data = write_korwikitq(folder / "data", fruit_records(40), dev)
    sizes = ["trainer=cpu", "trainer.max_steps=2", "loader.batch_size=8"]
    return [f"backbone.name={backbone}", f"data.root={data}", *sizes, f"sweep_dir={folder / 'runs'}"]


@pytest.fixture(scope="module")
def runs(tiny):
    points = ["data=korwikitq", "seed=0", "head.losses=cell+row+column,tapas", "head.scores=cell,row"]
    for expected in (3, 0):  # TAPAS has no row score, and a second call finds all finished
        assert run("koreapas-train", "--sweep", SWEEP, *tiny, *points).stdout.count("] run ") == expected
    return Path(tiny[-1].partition("=")[2])


def test_an_agents_command_reuses_the_run_and_logs_to_wandb_offline(tiny, runs):
    folder = runs / "korwikitq-cell+row+column-seed0"
    trained = (folder / "model/model.safetensors").stat().st_mtime_ns
    (command,) = expand(
        SWEEP, [*tiny, "data=korwikitq", "seed=0", "head.losses=cell+row+column", "head.scores=row+column"]
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    subprocess.run(
        [*command, "log_predictions=true"],
        cwd=ROOT,
        env=os.environ | {"PATH": path, "WANDB_MODE": "offline", "WANDB_DATA_DIR": str(runs)},
        check=True,
    )

    assert (folder / "model/model.safetensors").stat().st_mtime_ns == trained
    point, metrics = (json.loads((folder / name).read_text()) for name in ("points/row+column.json", "metrics.json"))
    assert point["em"] == metrics["by_scores"]["row+column"]["em"]
    (table,) = folder.glob("wandb/offline-run-*/files/media/table/predictions*.json")
    logged = json.loads(table.read_text())
    right = sum(row[logged["columns"].index("correct")] for row in logged["data"])
    assert 100 * right / 21 == pytest.approx(point["em"])


def test_a_run_with_other_settings_is_not_reused(tiny, runs):
    result = run("koreapas-train", "--sweep", SWEEP, *tiny, "optimizer.learning_rate=1", check=False)
    assert "trained with another optimizer.learning_rate" in result.stderr


def test_wandb_gets_the_settings_and_metrics_and_nothing_of_the_data(backbone, fruit_data, tmp_path):
    arguments = overrides(
        "finetune_cpu", backbone, fruit_data, tmp_path, "trainer.max_steps=2", "trainer.log_every_n_steps=1"
    )
    run("koreapas-train", *arguments, env=os.environ | {"WANDB_MODE": "offline", "WANDB_DATA_DIR": str(tmp_path)})
    (log,) = tmp_path.glob("wandb/offline-run-*/*.wandb")
    for key in (b"optimizer.learning_rate", b"train/loss", b"validation/em", b"test/em", b"mcnemar/cell"):
        assert key in log.read_bytes()
    sent = b"".join(path.read_bytes() for path in [log, *log.parent.glob("files/**/*.*")])
    for private in ("얼마", "나주", "The model is in"):  # a question, an answer, and what was printed
        assert private.encode() not in sent and json.dumps(private)[1:-1].encode() not in sent


def test_ai_hubs_questions_stay_out_of_wandb_even_when_predictions_are_asked_for(backbone, tmp_path):
    options = ["trainer=cpu", "trainer.max_steps=1", "log_predictions=true"]
    arguments = overrides("finetune_admin", backbone, write_admin(tmp_path / "data"), tmp_path / "run", *options)
    run("koreapas-train", *arguments, env=os.environ | {"WANDB_MODE": "offline", "WANDB_DATA_DIR": str(tmp_path)})
    (logged,) = tmp_path.glob("run/wandb/offline-run-*")
    assert not list(logged.glob("files/media"))


def test_a_run_on_data_that_has_since_changed_is_not_reused(backbone, tmp_path):
    data = write_korwikitq(tmp_path / "data", fruit_records(20), fruit_records(5, seed=1))
    point = [*overrides("finetune_cpu", backbone, data, "", "trainer.max_steps=1"), f"sweep_dir={tmp_path / 'runs'}"]
    run_here("koreapas-train", *point)
    write_korwikitq(data, fruit_records(20), fruit_records(5, seed=2))
    assert "other content in its data" in run_here("koreapas-train", *point, check=False).stderr


def test_agents_that_share_a_training_wait_for_each_other(backbone, fruit_data, tmp_path):
    point = [*overrides("finetune_cpu", backbone, fruit_data, "", "trainer.max_steps=3"), f"sweep_dir={tmp_path}"]
    agents = [
        subprocess.Popen([sys.executable, "-m", "experiments.run", *point, f"head.scores={scores}"])
        for scores in ("cell", "row")
    ]
    assert [agent.wait(timeout=300) for agent in agents] == [0, 0]
    assert len(list(tmp_path.glob("*/points/*.json"))) == 2 and len(list(tmp_path.glob("*/logs/version_*"))) == 1


def test_with_no_login_a_run_logs_to_csv_and_never_prompts(backbone, fruit_data, tmp_path):
    arguments = overrides("finetune_cpu", backbone, fruit_data, tmp_path / "run", "trainer.max_steps=1", "logger=wandb")
    no_login = os.environ | {
        "HOME": str(tmp_path),
        "NETRC": str(tmp_path / "none"),
        "WANDB_BASE_URL": "http://127.0.0.1:9",
    }
    assert "no W&B login" in run("koreapas-train", *arguments, env=no_login, stdin=subprocess.DEVNULL).stderr
    assert "test/em" in pl.read_csv(next(tmp_path.glob("run/logs/*/metrics.csv"))).columns


def test_a_run_is_compared_with_its_baseline_or_refused_at_once(backbone, fruit_data, fruit_run, tmp_path):
    baseline = pl.read_parquet(fruit_run / "predictions.parquet")
    baseline.head(20).write_parquet(tmp_path / "short.parquet")
    arguments = overrides(
        "finetune_cpu", backbone, fruit_data, tmp_path / "run", "trainer.max_steps=1", "head.losses=span"
    )
    with pytest.raises(KoreapasError, match="different questions"):
        train_here(*arguments, f"baseline={tmp_path / 'short.parquet'}")
    assert not (tmp_path / "run").exists()

    test = train_here(*arguments, f"baseline={fruit_run / 'predictions.parquet'}")["mcnemar"]["baseline"]

    ours = pl.read_parquet(tmp_path / "run/predictions.parquet")["correct"]
    assert test["only_b"] == (baseline["correct"] & ~ours).sum() > 5
    assert test["p_value"] < 0.05


def test_the_report_is_self_contained_and_keeps_text_as_text(runs, tmp_path):
    page = html.parse(run_here("koreapas", "report", runs, "--out", tmp_path).stdout.strip())
    assert not page.xpath("//script | //link | //*[@src or @href]")
    headings = " ".join(page.xpath("//h3/text()"))
    assert all(name in headings for name in ("Table 2", "Table 3", "Table 4", "Table 5", "Table 6", "Figure 6"))
    assert HOSTILE in page.xpath("//p[@class='question']/text()")
    assert len(page.xpath("//svg//circle")) == 2
    metrics = json.loads((runs / "korwikitq-cell+row+column-seed0/metrics.json").read_text())
    assert (
        f"| row + column | 1 | {metrics['by_scores']['row+column']['em']:.2f} |" in (tmp_path / "tables.md").read_text()
    )
    assert rf"KOreaPAS & 1 & {metrics['em']:.2f} &" in (tmp_path / "tables.tex").read_text()
    assert "'" + HOSTILE in pl.read_csv(tmp_path / "errors.csv")["question"]


def test_tags_saved_from_excel_are_counted_and_kept(runs, tmp_path):
    write_report([runs], tmp_path)
    with (tmp_path / "errors.csv").open(encoding="utf-8-sig", newline="") as stream:
        header, *rows = csv.reader(stream)
    for row, tag in zip(rows, ["label", "Label", "애매함"]):
        row[header.index("tag")] = tag
    with (tmp_path / "errors.csv").open("w", encoding="cp949", newline="") as stream:
        csv.writer(stream).writerows([header, *rows, ["korwikitq", "gone", "clue"]])

    write_report([runs], tmp_path)

    tables = (tmp_path / "tables.md").read_text(encoding="utf-8")
    assert "| Tagged: a bad or ambiguous label | 2 |" in tables and "| Tagged: 애매함 | 1 |" in tables
    assert set(pl.read_csv(tmp_path / "errors.csv")["tag"].drop_nulls()) == {"label", "Label", "애매함", "clue"}
