"""What an analyst sees in the terminal, in either language and with the plain install."""

import ast
import re
import subprocess
import sys

import pytest

from koreapas.answers.wording import REASONS
from koreapas.translation.messages import Language, korean, translate
from tests.support import ROOT, assert_one_line_error, run_here

LIBRARY = ROOT / "koreapas"
SALES = LIBRARY / "examples/sales.xlsx"
# As if only the plain install were there.
PLAIN = """
import sys
sys.modules.update(dict.fromkeys("torch transformers lightning hydra omegaconf scipy sklearn".split()))
sys.modules.update(dict.fromkeys("statsmodels pandas openpyxl matplotlib fastapi uvicorn mcp onnxruntime".split()))
from importlib import import_module
import_module(sys.argv.pop(1)).main()
"""


@pytest.fixture
def sales(tmp_path):
    (tmp_path / "a.csv").write_text("연도,지점,매출(원)\n2023,가람점,1200\n2024,가람점,34000\n2024,나루점,500\n")
    return tmp_path / "a.csv"


def plainly(*arguments, module="koreapas.cli.main"):
    return subprocess.run([sys.executable, "-c", PLAIN, module, *map(str, arguments)], capture_output=True, text=True)


def test_a_figure_has_its_unit_and_thousands_marks_and_groups_are_a_table(sales):
    shown = run_here("koreapas", "ask", sales, "가람점 매출 합계", "연도별 매출 합계").stdout
    assert "35,200원" in shown and "Source: a.csv · 2 cells from C2" in shown
    assert re.search(r"2024 +34,500", shown)


def test_with_no_question_they_are_typed_and_follow_one_another(sales):
    typed = "가람점 매출 합계\n나루점은?\n" + "가" * 600 + "\n/new\n매출 합계\n\n가람점은?\n"
    result = run_here("koreapas", "ask", sales, stdin=typed)
    assert re.findall(r"([\d,]+)원\n", result.stdout) == ["35,200", "500", "35,700"]
    assert "longer than the limit" in result.stderr
    assert_one_line_error(run_here("koreapas", "ask", sales, check=False), "there is no question")


@pytest.mark.parametrize(("options", "locale"), [(["--lang", "ko"], "C.UTF-8"), ([], "ko_KR.UTF-8")])
def test_answers_and_errors_are_in_korean_and_json_is_not(sales, monkeypatch, options, locale):
    monkeypatch.setenv("LC_ALL", locale)
    (sales.parent / "b.xlsx").write_bytes(b"PK\x03\x04")
    calls = [
        ["ask", sales.name, "매출 합계", "야간 매출은?"],
        ["ask", "b.xlsx", "매출은?"],
        ["ask", "없음.csv", "매출은?"],
        ["ask", sales.name, "매출은?", "--table", "3"],
        ["read", sales.name],
    ]
    for call in calls:
        result = run_here("koreapas", *call, *options, check=False, cwd=sales.parent)
        assert not re.search("[a-z]{3}", re.sub("csv|xlsx", "", result.stdout + result.stderr))
    assert '"reason": "' in run_here("koreapas", "ask", sales, "야간 매출은?", "--json", *options).stdout


def _messages(path):
    """The texts that are raised or warned of there, with 7 for whatever varies."""
    for call in (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)):
        if getattr(call.func, "id", "") in ("KoreapasError", "QueryError", "CellFault", "Caution") and call.args:
            parts = call.args[0].values if isinstance(call.args[0], ast.JoinedStr) else call.args[:1]
            varying = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
            is_worded = any(
                isinstance(node, ast.Constant | ast.IfExp) and ast.unparse(node) not in ("0", "1", "', '")
                for one in varying
                for node in ast.walk(one)
            )
            text = "".join(part.value if isinstance(part, ast.Constant) else "7" for part in parts)
            if not is_worded and len(text.split()) > 3:
                yield text


def test_the_catalogue_has_what_reading_querying_and_saving_can_say():
    packages = "tables query answers/of_result.py charts exports web assistants cli/ask.py cli/saving.py files.py"
    paths = [
        path
        for name in packages.split()
        for path in (LIBRARY / name, *(LIBRARY / name).rglob("*"))
        if path.suffix == ".py"
    ]
    assembled = ("the date order", "by OCR", "several partners", "7 7; check")  # from pieces that are words too
    messages = [text for path in paths for text in _messages(path) if not any(one in text for one in assembled)]
    assert len(messages) > 80
    assert [text for text in messages if translate(text, Language.KOREAN) == text] == []


def test_the_catalogue_has_each_phrase_of_the_terminal_and_the_page():
    source = "".join(path.read_text() for path in LIBRARY.rglob("*.py") if "generation" not in path.parts)
    phrases = {found[1] for found in re.findall(r"(?<![.\w])(?:phrase|progress_label)\(\s*([\"'])(.+?)\1", source)}
    assert phrases | {*REASONS.values()} == korean()["interface"].keys()
    page = "".join(path.read_text() for path in (LIBRARY / "web/static").iterdir())
    assert {*re.findall(r'(?:say\(|data-say=|data-label=)"(.+?)"', page)} <= korean()["page"].keys()


def test_a_chart_is_drawn_for_each_question_that_has_figures(sales):
    result = run_here("koreapas", "ask", sales, "연도별 매출 합계", "야간 매출은?", "--chart", sales.parent / "c.svg")
    assert [path.name for path in sales.parent.glob("*.svg")] == ["c-1.svg"] and "nothing to draw" in result.stderr


def test_the_plain_install_answers_and_exports(tmp_path):
    for name in ("a.xlsx", "a.hwpx"):
        result = plainly("ask", SALES, "지점별 매출액 합계는?", "--out", tmp_path / name)
        assert "1 of 1 questions answered" in result.stdout
    assert "the charts were left out" in result.stderr


def test_what_needs_more_says_which_install_has_it(fruit_run, tmp_path):
    needs = {
        "web": plainly("serve"),
        "mcp": plainly("mcp", tmp_path),
        "charts": plainly("ask", SALES, "매출액 합계는?", "--chart", tmp_path / "a.png"),
        "train": plainly("ask", SALES, "매출액 합계는?", "--model", fruit_run),
    }
    for extra, result in (*needs.items(), ("train", plainly("+exp=quickstart", module="experiments.launch"))):
        assert_one_line_error(result, f'pip install "koreapas[{extra}]"')
