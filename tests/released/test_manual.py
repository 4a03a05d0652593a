"""The examples in the READMEs and the manual run, with the released tiny models in place of trained ones."""

import json
import re
import shlex
import shutil
from contextlib import chdir

import openpyxl
import pytest
from hwpx import HwpxDocument

import koreapas
from tests.folders.files import MONTHS, write
from tests.released.make_fixtures import CONTEXT
from tests.support import ROOT, run_here, write_admin

PAGES = [ROOT / "README.md", ROOT / "README.ko.md", *sorted(ROOT.glob("docs/*.md"))]
MODELS = {
    "quickstart": "quickstart",
    "finetune_cpu": "granularity",
    "finetune_admin": "parts",
    "pretrain": "mlm",
    "wtq_cpu": "program",
    "sqa_cpu": "conversation",
    "tabert_cpu": "rows",
    "doduo_cpu": "columns",
    "multihop_cpu": "multihop",
    "sweep/one": "granularity",
    "small/full-0": "granularity",
}
POPULATION = [
    ["자치구", "세대", "인구", "살인 발생", "절도 발생"],
    ["종로구", 73_700, 164_200, 4, 2100],
    ["용산구", 106_544, 244_400, 12, 1500],
    ["송파구", 259_800, 667_400, 11, 3200],
]
# Another test runs each of these, on files that it makes: they serve for ever, or need a download or a TAPAS model.
RUN_ELSEWHERE = (
    "serve",
    "--planner",
    "--transformers",
    "--infoboxes",
    "--format sotab",
    "--format hitab",
    "$DATA",
    "kowiki",
    "data get",
    "doctor",
    "outputs/paper",
    "dsba-lab/",
)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True) for line in lines if line.startswith("koreapas")]


@pytest.fixture
def desk(releases, backbone, tmp_path):
    """A folder with all that the examples name."""
    released = releases[2]
    copies = {f"outputs/{name}": released / "runs" / run for name, run in MODELS.items()}
    copies |= {f"data/{name}": released / "data/english" for name in ("wtq", "sqa")}
    copies |= {"data/korwikitq": released / "data/korwikitq", "examples": ROOT / "examples", "klue/bert-base": backbone}
    copies["koreapas/examples"] = ROOT / "koreapas/examples"
    for name, source in copies.items():
        shutil.copytree(source, tmp_path / name)
    files = {"dev.json": "data/multihop/dev.json", "predictions.json": "hops.json", "facts.tsv": "data/triples.tsv"}
    for name, source in (files | {"상품.csv": "data/fruit.csv"}).items():
        shutil.copy(released / source, tmp_path / name)
    shutil.copy(ROOT / "sweep.yaml", tmp_path)
    write_admin(tmp_path / "data/admin")
    workbook, document = openpyxl.Workbook(), HwpxDocument.new()
    workbook.active.title, grid = "2024", document.add_table(len(POPULATION), len(POPULATION[0]))
    for row, cells in enumerate(POPULATION):
        workbook.active.append(cells)
        for column, cell in enumerate(cells):
            grid.set_cell_text(row, column, str(cell))
    (tmp_path / "자료").mkdir()
    for name in ("인구.xlsx", "자료/인구.xlsx"):
        workbook.save(tmp_path / name)
    document.save_to_path(tmp_path / "보고서.hwp")
    write(tmp_path / "실적", MONTHS)
    write(tmp_path, {"CCTV.csv": "자치구 CCTV수; 종로구 10; 용산구 16; 송파구 6"})
    (tmp_path / "질문.txt").write_text("용산구의 세대 수는?\n", encoding="utf-8")
    (tmp_path / "articles.jsonl").write_text("\n".join(json.dumps({"title": t, "sentences": s}) for t, s in CONTEXT))
    (tmp_path / "id_aliases.json").write_text('{"Q_id": "Q1", "aliases": []}')
    with chdir(tmp_path):
        yield tmp_path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_and_programs_run(page, desk):
    for program, *arguments in commands(page):
        line = " ".join(arguments)
        if program == "koreapas-train" and "$" not in line:
            assert run_here(program, *arguments, "--cfg").stdout
        elif program == "koreapas" and not any(word in line for word in RUN_ELSEWHERE):
            assert run_here(program, *arguments).stdout
    names = {
        "koreapas": koreapas,
        "table": koreapas.read_tables("인구.xlsx")[0],
        "model": koreapas.load("outputs/doduo_cpu"),
    }
    for program in blocks(page, "python"):
        exec(program, names)
