"""The files that --out and --chart name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from koreapas.answers.answer import Answer
from koreapas.answers.of_result import unread_warnings
from koreapas.charts import chart as charts
from koreapas.cli.speech import phrase, translate
from koreapas.cli.terminal import print_line
from koreapas.errors import KoreapasError
from koreapas.exports import formats
from koreapas.exports.report import Entry
from koreapas.extras import missing_extra
from koreapas.outputs import check_output
from koreapas.tables.table import Table
from koreapas.translation.messages import terminal_language


@dataclass(frozen=True)
class Outputs:
    out: Path | None
    chart: Path | None
    inputs: Sequence[str | Path | None]
    overwrite: bool

    def check(self, count: int) -> None:
        """Before any work is done. `count` is that of the questions, as far as it is known."""
        if self.out:
            formats.format_of(self.out)
            check_output(self.out, formats.is_answers, self.inputs, self.overwrite, replaces_ours=False)
        if self.chart:
            charts.format_of(self.chart)
            if not formats.can_draw():
                raise missing_extra("matplotlib")
            if self.out and self.out.resolve() == self.chart.resolve():
                raise KoreapasError("--out and --chart name the same file")
        for path in self._chart_paths(count):
            check_output(path, charts.is_chart, self.inputs, self.overwrite)

    def _chart_paths(self, count: int) -> list[Path]:
        """Several questions give OUT-1, OUT-2 and so on."""
        if not self.chart:
            return []
        return [self.chart.with_stem(f"{self.chart.stem}-{n + 1}") for n in range(count)] if count > 1 else [self.chart]

    def write(self, answers: Sequence[Answer], tables: list[Table], is_quiet: bool) -> None:
        self.check(len(answers))
        if self.out:
            formats.write_answers(self.out, [Entry(answer, tables) for answer in answers], terminal_language())
            warnings = unread_warnings(tables)
            if formats.format_of(self.out) in formats.DOCUMENTS and not formats.can_draw():
                warnings += [f"the charts were left out: {missing_extra('matplotlib')}"] * any(
                    one.is_worth_a_chart for one in answers
                )
            for warning in warnings:
                print_line(phrase("warning: {}", translate(warning)), is_aside=True)
            for answer in answers if self.out.suffix.lower() == ".csv" else ():  # it has no place for them
                for warning in (one for one in answer.warnings if one not in warnings):
                    print_line(phrase("warning: {}", f"{answer.question}: {translate(warning)}"), is_aside=True)
            count = sum(answer.text is not None for answer in answers)
            if not is_quiet:
                print_line(phrase("{} of {} questions answered, in {}", f"{count:,}", f"{len(answers):,}", self.out))
        for answer, path in zip(answers, self._chart_paths(len(answers))):
            self._draw(answer, path, is_only=len(answers) == 1)

    def _draw(self, answer: Answer, path: Path, is_only: bool) -> None:
        try:
            chart = answer.chart()
        except KoreapasError as error:
            if is_only:
                raise
            print_line(phrase("warning: {}", f"{answer.question}: {translate(str(error))}"), is_aside=True)
            return
        chart.save(path, overwrite=self.overwrite)
        print_line(phrase("The chart is in {}", path), is_aside=True)
