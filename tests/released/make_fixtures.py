"""Write format-N.tar.xz with the code of the release that wrote format N: python tests/released/make_fixtures.py

An archive holds tiny trained runs and other stored files, and in expected.json what that release read from them.
It is made once, and never again for a later release, since it stands for what users already have.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMITS = {1: "027f71b", 2: "6bd1318"}
WEIGHT_STEP = 1 / 64  # weights on a coarse grid compress to a sixth

FRUIT = {
    "header": ["과일", "가격", "산지", "판매량"],
    "rows": [
        ["사과", "12", "나주", "70"],
        ["포도", "35", "청송", "21"],
        ["수박", "90", "부산", "44"],
        ["감", "58", "상주", "3"],
    ],
}
LOOKUPS = ["포도 가격은 얼마?", "사과 산지는 어디?", "수박의 판매량은?", "가격이 가장 높은 과일은?"]
COMPUTED = ["판매량 합계는?", "가격의 평균은?", "가격이 30 이상인 과일은 몇 개야?", "사과와 포도의 가격 차이는?"]
LEAGUE = {"header": ["Team", "Goals"], "rows": [["Owls", "20"], ["Foxes", "71"], ["Bears", "45"], ["Crows", "33"]]}
ENGLISH = ["how many teams had more than 30 goals?", "total goals?", "who had the most goals?"]
FOLLOW_UPS = ["the teams?", "who scored most?", "their goals?"]
CONTEXT = [["Dusk", ["Dusk was directed by Lee Fox."]], ["Lee Fox", ["Lee Fox was born on June 9, 1919."]]]
HOPS = "When was the director of Dusk born?"

FAST = ["optimizer.learning_rate=2e-3", "optimizer.channel_learning_rate=5e-3"]
FRUIT_DATA, CORPUS = "data.root=data/korwikitq", "data.root=data/corpus"
PAPER = ["+exp=finetune_cpu", FRUIT_DATA, *FAST]
PROGRAMS = ["data.root=data/english", "optimizer.head_learning_rate=3e-3", "loader.batch_size=8", "backbone.layers=0"]
TAPAS = ["data.root=data/english", "trainer=cpu", "loader.batch_size=8", "trainer.max_steps=-1", *FAST]

# By name: the first format that has it, its epochs and its settings.
RUNS = {
    "granularity": (1, 8, PAPER),
    "tapas": (1, 8, [*PAPER, "head.losses=tapas"]),
    "span": (1, 8, [*PAPER, "head.losses=span"]),
    "surface": (1, 3, ["+exp=best_cpu", FRUIT_DATA, "data.generated=300", "backbone.layers=0"]),
    "mlm": (1, 2, ["+exp=pretrain_cpu", CORPUS, *FAST]),
    "quickstart": (2, 3, ["+exp=quickstart", "data.generated=1000"]),
    "parts": (2, 8, [*PAPER, "head.spans=true"]),
    "program": (2, 6, ["+exp=wtq_cpu", *PROGRAMS]),
    "conversation": (2, 6, ["+exp=sqa_cpu", *PROGRAMS]),
    "tapas_qa": (2, 6, ["+exp=wtq", *TAPAS, "head.tapas.answer_loss_cutoff=null"]),
    "tabert": (2, 1, ["+exp=pretrain_tabert", CORPUS, "loader.batch_size=8", "backbone.vertical_layers=1"]),
    "rows": (2, 8, ["+exp=tabert_cpu", FRUIT_DATA, "backbone.vertical_layers=1", *FAST]),
    "columns": (2, 3, ["+exp=doduo_cpu", "data.root=data/columns", "data.format=columns", "loader.batch_size=4"]),
    "multihop": (2, 1, ["+exp=multihop_cpu", "data.root=data/multihop", "data.generated=50", *FAST]),
}
EXPORTS = {
    "granularity-int8": ["granularity", "--int8", "--check", "data/korwikitq/KorWikiTQ_ko_dev.json"],
    **{f"{name}-onnx": [name] for name in ("tapas", "quickstart", "program", "tapas_qa", "rows", "parts")},
}
INTERRUPTED = [*PAPER, "backbone.name=backbone", "backbone.layers=0", "trainer.max_epochs=2", "checkpoint_every=5"]


def observe(model, name):
    """What a model gives through the documented interface. The tests call this too."""
    from koreapas import Table

    def answered(answer):
        cells = [[cell.row, cell.column] for cell in answer.cells]
        return {"text": answer.text, "cells": cells, "operation": answer.operation, "confidence": answer.confidence}

    fruit, league, head = Table(**FRUIT), Table(**LEAGUE), name.partition("-")[0]
    if head == "columns":
        annotation = model.annotate(fruit)
        labels = [found[0] for found in (*annotation.types.values(), *annotation.relations.values())]
        return [{"text": label.name, "confidence": label.confidence} for label in labels]
    if head == "multihop":
        found = model.read(HOPS, CONTEXT)
        return [{"text": json.dumps([found.answer, found.facts, found.evidence])}]
    if head == "tabert":
        return [{"vector": float(value)} for value in model.encode(fruit, LOOKUPS[0]).columns[:, :4].flatten()]
    if head == "conversation":
        return [*map(answered, map(model.conversation(league, decline=False).ask, FOLLOW_UPS))]
    table, questions = (league, ENGLISH) if head in ("program", "tapas_qa") else (fruit, LOOKUPS)
    return [*map(answered, model.ask_all(table, questions + COMPUTED * (head == "quickstart"), decline=False))]


def command(*arguments):
    program = [sys.executable, "-c", "from koreapas.cli.main import main; main()"]
    return subprocess.run([*program, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout


def write_data(version):
    from tests import support

    support.save_tiny_backbone(Path("backbone"), num_hidden_layers=1)
    support.write_korwikitq(Path("data/korwikitq"), support.fruit_records(160), support.fruit_records(21, seed=1))
    command("corpus", "build", "--tables", "data/korwikitq/KorWikiTQ_ko_train.json", "--out", "data/corpus")
    Path("data/fruit.csv").write_text("\n".join(map(",".join, [FRUIT["header"], *FRUIT["rows"]])), encoding="utf-8")
    command("synthesize", "data/fruit.csv", "--out", "questions.json", *["--computed", 10] * (version > 1))
    if version == 1:
        return
    support.write_english_data(Path("data/english"))
    triples = support.write_family_triples(Path("data/triples.tsv"))
    command("multihop", "generate", "--triples", triples, "--count", 40, "--out", "data/multihop")
    Path("data/columns").mkdir()
    rng = random.Random(0)
    for split, count in (("train", 40), ("dev", 10)):
        labels = {"types": ["fruit", "price"], "relations": [[0, 1, "costs"]]}
        tables = [[[rng.choice(support.NAMES), str(rng.randrange(99))] for _ in range(3)] for _ in range(count)]
        lines = [json.dumps({"id": f"{split}{n}", "rows": rows} | labels) for n, rows in enumerate(tables)]
        Path(f"data/columns/{split}.jsonl").write_text("\n".join(lines))


def train_runs(version):
    from lightning_modules.base import NetworkModule
    from tests.support import train_here

    def coarsen(module):
        for weight in module.network.parameters():
            weight.data = (weight.data / WEIGHT_STEP).round() * WEIGHT_STEP + 0.0  # the sum leaves no -0.0

    def interrupt(module, *_):
        if module.global_step == 7:
            raise InterruptedError

    NetworkModule.on_validation_start = coarsen
    for name, (since, epochs, settings) in RUNS.items():
        if since <= version:
            schedule = [f"trainer.max_epochs={epochs}", f"trainer.check_val_every_n_epoch={epochs}"]
            train_here(*settings, *schedule, "backbone.name=backbone", f"output_dir=runs/{name}")
            Path(f"runs/{name}/checkpoints/last.ckpt").unlink()  # the optimiser's state does not compress
    NetworkModule.on_train_batch_start = interrupt
    try:
        train_here(*INTERRUPTED, "output_dir=interrupted")
    except InterruptedError:
        return
    raise AssertionError("the run was not interrupted")


def record(version):
    import koreapas
    from experiments.configuration import experiment_names, flatten, load_config

    for name, (run, *options) in EXPORTS.items() if version > 1 else ():
        command("export", "--onnx", "-m", f"runs/{run}", "--out", f"exports/{name}", *options)
    models = {}
    for name in sorted({run.name for run in Path("runs").iterdir()} - {"mlm"}):
        for path in (f"runs/{name}/model", f"runs/{name}/checkpoints/best.ckpt"):
            models[path] = observe(koreapas.load(path), name)
    models |= {export.as_posix(): observe(koreapas.load(export), export.name) for export in Path().glob("exports/*")}
    dev, paper = "data/korwikitq/KorWikiTQ_ko_dev.json", ["-m", "runs/granularity"]
    commands = [
        ["mlm-accuracy", dev, "-m", "runs/mlm/model", "--out", "table5.json"],
        ["evaluate", dev, *paper, "--predictions", "predictions.parquet"],
        ["evaluate", "questions.json", *paper],
        ["compare", "predictions.parquet", "runs/span/predictions.parquet"],
    ]
    if version > 1:
        hops = "data/multihop/dev.json"
        commands.append(["evaluate", hops, "--format", "2wiki", "-m", "runs/multihop", "--predictions", "hops.json"])
        commands.append(["multihop", "score", "hops.json", hops])
    expected = {
        "models": models,
        "commands": [[arguments, json.loads(command(*arguments, "--json"))] for arguments in commands],
        "presets": {name: sorted(flatten(load_config([f"+exp={name}"]))) for name in experiment_names()},
    }
    command("report", "runs/granularity", "runs/tapas", "runs/span", "--mlm", "table5.json", "--out", "report")
    Path("expected.json").write_text(json.dumps(expected, ensure_ascii=False), encoding="utf-8")


def anonymous(member):
    return member.replace(mtime=0, uid=0, gid=0, uname="", gname="", deep=False)


def make_archive(version):
    with tempfile.TemporaryDirectory() as code, tempfile.TemporaryDirectory() as work:
        source = subprocess.run(["git", "archive", COMMITS[version]], cwd=HERE.parents[1], capture_output=True)
        subprocess.run(["tar", "-x", "-C", code], input=source.stdout, check=True)
        environment = os.environ | {"PYTHONPATH": code, "OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
        subprocess.run([sys.executable, __file__, "--inside", str(version)], cwd=work, env=environment, check=True)
        for logs in Path(work).glob("runs/*/logs"):
            shutil.rmtree(logs)
        with tarfile.open(HERE / f"format-{version}.tar.xz", "w:xz", preset=9) as archive:
            archive.add(work, ".", filter=anonymous)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--inside"]:
        for step in (write_data, train_runs, record):
            step(int(sys.argv[2]))
    else:
        for number in map(int, sys.argv[1:] or COMMITS):
            make_archive(number)
