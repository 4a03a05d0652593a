"""Writing the report: one self-contained page, its tables as Markdown and LaTeX, and the errors to tag."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from koreapas.encoding.masking import REGIONS
from koreapas.errors import KoreapasError
from koreapas.evaluation.report.cases import KINDS, TagSheet, confident_errors, is_tag_sheet, missed_by
from koreapas.evaluation.report.contrasts import OVER_SEEDS
from koreapas.evaluation.report.exhibit import Exhibit
from koreapas.evaluation.report.measures import measures_exhibit
from koreapas.evaluation.report.study import Study
from koreapas.evaluation.runs import Variant, find_variants
from koreapas.files import read_json, read_text, write_text
from koreapas.outputs import check_output

# Our tables and nothing else, since a paper's own file may well begin as a copy of ours.
_TITLE = (
    rf"(?:Table \d\. .*|Figure \d\. .*|EM by level and by table|The \d+ most confident errors|All runs|{OVER_SEEDS})"
)
_MARKDOWN = re.compile(rf"(?:## .*: {_TITLE}\n\n(?:\|.*\n)+\n.*\n\n?)+")
_LATEX = re.compile(
    rf"(?:% .*\n\\begin\{{table}}\n\\centering\n\\caption\{{{_TITLE}}}\n\\begin\{{tabular}}.*\n\\toprule\n"
    r".*\n\\midrule\n(?:.* \\\\\n)+\\bottomrule\n\\end\{tabular}\n\\end\{table}\n\n?)+"
)


def write_report(runs: Sequence[Path], out: Path, mlm: Path | None = None, overwrite: bool = False) -> Path:
    """Into the folder `out`; or, if that ends in .html, to that page with the other files beside it."""
    page = out if out.suffix == ".html" else out / "report.html"
    markdown, latex, errors = (page.with_name(name) for name in ("tables.md", "tables.tex", "errors.csv"))
    for path, recognise in ((page, _is_page), (markdown, _is_markdown), (latex, _is_latex), (errors, is_tag_sheet)):
        check_output(path, recognise, [mlm], overwrite)
    variants = find_variants(runs)
    tags = TagSheet(errors)
    table_5 = _masked_accuracy(mlm)
    by_data: dict[tuple[str, bool], list[Variant]] = {}
    for variant in variants:
        by_data.setdefault((variant.factors.data, variant.chooses_cells), []).append(variant)
    sections = [_section(Study(own), tags, table_5) for (_, is_papers), own in by_data.items() if is_papers]
    other_tasks = [(data, measures_exhibit(own)) for (data, is_papers), own in by_data.items() if not is_papers]
    source = (files(__package__) / "report.html.jinja").read_text(encoding="utf-8")
    template = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True).from_string(source)
    write_text(page, template.render(sections=sections, other_tasks=other_tasks, kinds=KINDS, tags=tags))

    exhibits = [
        (section["study"].name, one) for section in sections for one in section["exhibits"].values() if one and one.rows
    ] + other_tasks
    write_text(
        markdown, "\n".join(f"## {name}: {one.title}\n\n{one.markdown()}\n\n{one.note}\n" for name, one in exhibits)
    )
    write_text(latex, "\n".join(f"% {name}\n{one.latex()}\n" for name, one in exhibits))
    tags.write()
    return page


def _is_page(path: Path) -> bool:
    return "<h1>KOreaPAS results</h1>" in read_text(path)


def _is_markdown(path: Path) -> bool:
    return bool(_MARKDOWN.fullmatch(path.read_text(encoding="utf-8")))


def _is_latex(path: Path) -> bool:
    return bool(_LATEX.fullmatch(path.read_text(encoding="utf-8")))


def _section(study: Study, tags: TagSheet, table_5: Exhibit) -> dict[str, Any]:
    data, predictions = study.reference.factors.data, study.reference.first.predictions
    errors = confident_errors(predictions)
    tags.add(data, errors)
    (name, _), *rivals = study.systems.items()
    # As in the paper, the rival is TAPAS's loss if it was run.
    rivals += [(variant.first.path.name, variant) for variant in study.variants if variant is not study.reference]
    disagreements = []
    for rival_name, rival in rivals[:1]:
        disagreements.append((name, rival_name, *missed_by(rival.first.predictions, predictions)))
        disagreements.append((rival_name, name, *missed_by(predictions, rival.first.predictions)))
    exhibits = {
        "data": study.statistics(),
        "main": study.main_results(),
        "input": study.input_format(),
        "mlm": table_5 if data in ("korwikitq", "toy") else None,
        "losses": study.loss_results(),
        "inference": study.inference(),
        "breakdown": study.breakdown(),
        "variants": study.all_variants(),
        "errors": tags.counts(data, errors),
        "runs": study.runs(),
    }
    return {"study": study, "data": data, "exhibits": exhibits, "errors": errors, "disagreements": disagreements}


def _masked_accuracy(path: Path | None) -> Exhibit:
    title, header = "Table 5. Masked token accuracy", ["Model", *map(str.capitalize, REGIONS)]
    if path is None:
        return Exhibit(title, header, [], "Not measured. Run koreapas mlm-accuracy --out FILE, and give --mlm FILE.")
    measured = read_json(path)
    try:
        rows = [
            [name, *(f"{by[region]['accuracy']:.2f}" for region in REGIONS)] for name, by in measured["models"].items()
        ]
        return Exhibit(title, header, rows, f"15% of each region is masked in turn, on {measured['tables']:,} tables.")
    except (LookupError, TypeError, AttributeError) as error:
        raise KoreapasError(f"{path} was not written by koreapas mlm-accuracy --out") from error
