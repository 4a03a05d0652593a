"""One table of results, and its Markdown and LaTeX forms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}
_LATEX |= {"±": r"$\pm$", "†": r"$\dagger$", "<": "$<$", ">": "$>$", "−": "$-$", "–": "--", "[": "{[}", "]": "{]}"}
_MARKDOWN_MARK = re.compile(r"([\\`*_\[\]<>|&])")


@dataclass(frozen=True)
class Exhibit:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def markdown(self) -> str:
        def line(cells: Sequence[str]) -> str:
            return "| " + " | ".join(_MARKDOWN_MARK.sub(r"\\\1", cell) for cell in cells) + " |"

        rule = "|:--" + "|--:" * (len(self.header) - 1) + "|"
        return "\n".join([line(self.header), rule, *map(line, self.rows)])

    def latex(self) -> str:
        """Needs the booktabs package."""

        def line(cells: Sequence[str]) -> str:
            return " & ".join(map(_escape_latex, cells)) + r" \\"

        return "\n".join(
            [
                r"\begin{table}",
                r"\centering",
                rf"\caption{{{_escape_latex(self.title)}}}",
                rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
                r"\toprule",
                line(self.header),
                r"\midrule",
                *map(line, self.rows),
                r"\bottomrule",
                r"\end{tabular}",
                r"\end{table}",
            ]
        )


def _escape_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)
