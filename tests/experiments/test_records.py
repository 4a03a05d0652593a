"""What a run records of itself, and what a report makes of several."""

import hashlib
import json
import statistics
import subprocess
from importlib import metadata

import pytest
import torch
import yaml

from experiments import provenance
from tests.support import ROOT, cli, overrides, train_here


def test_a_run_records_its_code_libraries_hardware_seed_and_data(fruit_run, fruit_data):
    run = json.loads((fruit_run / "metrics.json").read_text(encoding="utf-8"))["run"]
    digests = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in fruit_data.glob("*.json")}
    assert run["data_sha256"] == digests and len(digests) == 2
    assert (run["versions"]["torch"], run["seed"]) == (torch.__version__, 0)
    assert run["hardware"]["cpu"] and run["hardware"]["threads"] == 1 and len(run["backbone_revision"]) == 64
    head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=ROOT, capture_output=True, text=True).stdout.strip()
    assert (run["commit"] or "").removesuffix("-dirty") == (head if (ROOT / ".git").exists() else "")


def test_a_changed_clone_is_marked(tmp_path, monkeypatch):
    (tmp_path / "code.py").write_text("1")
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m one", "tag v1"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setattr(provenance, "SOURCE", tmp_path)
    clean = provenance.source_commit()
    (tmp_path / "code.py").write_text("22")
    assert len(clean) == 40 and provenance.source_commit() == f"{clean}-dirty"


def spread(values):
    return f"{statistics.mean(values):.2f} ± {statistics.stdev(values):.2f}"


def row_of(tables, name):
    section = tables.partition("Every setting, over seeds")[2]
    header, *rows = ([cell.strip() for cell in line.split("|")] for line in section.splitlines() if "|" in line)
    return dict(zip(header, next(row for row in rows if row[1].replace("\\", "") == name)))


@pytest.mark.parametrize(
    ("experiment", "data", "change", "measure", "column", "unseen"),
    [
        ("finetune_cpu", "fruit_data", "head.decline_below=0.9", "em", "EM", "Unseen tables"),
        ("sqa", "english_data", "head.tapas.temperature=0.5", "accuracy", "accuracy", "on unseen tables"),
    ],
)
def test_any_setting_is_reported_over_its_seeds(experiment, data, change, measure, column, unseen, request, tmp_path):
    backbone, data = map(request.getfixturevalue, ("backbone", data))
    small = ["trainer=cpu", "trainer.max_steps=3", "loader.batch_size=8", "optimizer.learning_rate=0.01"]

    def train(name, *more):
        return train_here(*overrides(experiment, backbone, data, tmp_path / "runs" / name, *small, *more))

    plain = [train(f"a{seed}", f"seed={seed}") for seed in range(3)]
    changed = train("b", change)
    cli("report", tmp_path / "runs", "--out", tmp_path)

    tables = (tmp_path / "tables.md").read_text(encoding="utf-8")
    row = row_of(tables, experiment)
    assert (row["Seeds"], row[column]) == ("3", spread([one[measure] for one in plain]))
    assert row[unseen] == spread([one["by_table"]["unseen"][measure] for one in plain])
    assert row_of(tables, change)[column] == f"{changed[measure]:.2f}"
    cli("report", tmp_path / "runs", "--out", tmp_path)  # it knows its own tables again


def test_the_citation_has_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))["version"] == metadata.version(
        "koreapas"
    )
