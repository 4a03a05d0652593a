"""`make paper`, with a tiny backbone and a few steps, and the notebook that reads what it leaves."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from koreapas.evaluation.predictions import read_predictions
from tests.support import ROOT

RUN, RIVAL = "outputs/paper/runs/toy-cell+row+column-seed0", "outputs/paper/runs/toy-tapas-seed0"


def make_paper(clone, backbone):
    variables = [f"BIN={Path(sys.executable).parent}", f"BACKBONE={backbone}", "SETTINGS=trainer.max_steps=2"]
    command = ["make", "--old-file=.venv/.user", "paper", *variables]
    result = subprocess.run(command, cwd=clone, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


@pytest.fixture(scope="module")
def clone(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in ("Makefile", "sweep.yaml"):
        shutil.copy(ROOT / name, folder)
    for name in ("notebooks", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / "printed.txt").write_text(make_paper(folder, backbone), encoding="utf-8")
    return folder


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def test_each_step_of_the_method_is_taken_and_the_figures_are_called_toys(clone):
    paper = clone / "outputs/paper"
    corpus = read(paper / "corpus/summary.json")
    assert corpus["empty_descriptions"]["before"] > 100 and corpus["empty_descriptions"]["after"] == 0
    assert read(paper / "pretrain/metrics.json")["run"]["devices"] == 2
    for run in (RUN, RIVAL):
        metrics = read(clone / run / "metrics.json")
        assert metrics["origin"]["table_pretraining"] and metrics["by_table"].keys() == {"unseen"}
    printed = (clone / "printed.txt").read_text(encoding="utf-8")
    assert "p = " in printed and "toy figures" in printed
    assert "toy figures" in (paper / "report/report.html").read_text(encoding="utf-8")
    tables = (paper / "report/tables.md").read_text(encoding="utf-8")
    assert all(f"## Toy data: {name}" in tables for name in ("Table 3", "Table 5", "Table 6", "Figure 6"))


def test_a_second_call_trains_nothing(clone, backbone):
    printed = make_paper(clone, backbone)
    assert "of which 2 are finished" in printed and "] run" not in printed and "pretrain_toy" not in printed


def test_the_notebook_shows_scores_a_test_and_errors(clone):
    notebook = nbformat.read(clone / "notebooks/runs.ipynb", as_version=4)
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": clone / "notebooks"}}).execute()
    _, _, scores, test, errors, again = (cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    assert all(name in scores[0].data["text/plain"] for name in ("cell_score", "row_score", "column_score"))
    ours, theirs = (read_predictions(clone / run / "predictions.parquet") for run in (RUN, RIVAL))
    assert f"alone right: {(ours['correct'] & ~theirs['correct']).sum()} against" in test[0].text
    surest = theirs.filter(~theirs["correct"]).sort("confidence", descending=True, maintain_order=True)["question"][0]
    assert surest in errors[1].data["text/html"] and len(again) == 3
