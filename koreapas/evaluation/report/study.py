"""The paper's tables for one data set, from whichever runs there are."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import polars as pl

from koreapas.answers.scoring import SCORE_SETS
from koreapas.evaluation.predictions import SEEN_NAME, score_sets
from koreapas.evaluation.report.contrasts import (
    ABSENT,
    OVER_SEEDS,
    BySeed,
    Contrast,
    contrast_exhibit,
    contrasts,
    mean_and_spread,
    percentages,
    probability,
)
from koreapas.evaluation.report.exhibit import Exhibit
from koreapas.evaluation.runs import Variant

FULL = SCORE_SETS[-1]
DATA_NAMES = {"korwikitq": "KorWikiTQ", "admin": "Administrative documents", "toy": "Toy data"}
_LOSS_NAMES = {"tapas": "TAPAS's loss", "span": "span head"}


def _spaced(name: str) -> str:
    return _LOSS_NAMES.get(name, name.replace("+", " + "))


def _short_commit(commit: str | None) -> str:
    return commit[:7] + commit[40:] if commit else ABSENT


def _em_of(predictions: BySeed, part: pl.Expr) -> str:
    return mean_and_spread(percentages({seed: one.filter(part) for seed, one in predictions.items()}, "correct"))


def _by_table(variants: Iterable[Variant]) -> dict[str, pl.Expr]:
    """One division for all, so that a column compares them on the same questions."""
    marks = pl.concat(run.predictions.select("id", "seen") for variant in variants for run in variant.runs.values())
    united = marks.group_by("id").agg(pl.col("seen").any(ignore_nulls=False))
    ids = {name: united.filter(SEEN_NAME.eq(name))["id"].to_list() for name in ("seen", "unseen", "unknown")}
    names = ["seen", "unseen", *["unknown"] * bool(ids["unknown"])]
    return {f"{name.capitalize()} tables": pl.col("id").is_in(ids[name]) for name in names}


class Study:
    def __init__(self, variants: Sequence[Variant]) -> None:
        self.variants = variants
        self.name = DATA_NAMES.get(variants[0].factors.data, variants[0].factors.data)
        # The paper's method, in the setting that most of the other runs share.
        self.reference = max(
            variants,
            key=lambda one: (one.factors.loss == FULL, len(self._by_loss(one)), one.factors.pretrained, len(one.runs)),
        )

    def _by_loss(self, like: Variant) -> dict[str, Variant]:
        """The variants that differ from that one in their loss alone."""
        same = like.factors._replace(loss="", scores="")
        found = {one.factors.loss: one for one in self.variants if one.factors._replace(loss="", scores="") == same}
        return found | {like.factors.loss: like}

    def _with(self, **changes: Any) -> Variant | None:
        wanted = self.reference.factors._replace(**changes)
        for variant in self.variants:
            # Pretraining changes the backbone's name too.
            if variant.factors == (
                wanted._replace(backbone=variant.factors.backbone) if "pretrained" in changes else wanted
            ):
                return variant
        return None

    @cached_property
    def systems(self) -> dict[str, Variant]:
        """Those of Table 3, the reference first."""
        factors, by_loss = self.reference.factors, self._by_loss(self.reference)
        found = {
            "KOreaPAS" if factors.loss == FULL else f"Loss: {_spaced(factors.loss)}": self.reference,
            "TAPAS's fine-tuning loss": by_loss.get("tapas"),
            f"{'Without' if factors.pretrained else 'With'} table pretraining": self._with(
                pretrained=not factors.pretrained
            ),
            "Span head on our encoder (not Ko-TaBERT itself)": by_loss.get("span"),
        }
        first = next(iter(found))
        return {name: one for name, one in found.items() if one and (name == first or one is not self.reference)}

    def statistics(self) -> Exhibit:
        data = self.reference.first.metrics["data"]
        rows = [
            [split.capitalize(), *(f"{n:,}" for n in (part["questions"], part["tables"], *part["answer_in"].values()))]
            for split in ("train", "validation", "test")
            for part in [data[split]]
        ]
        left_out = [
            f" Left out of {split}: "
            + ", ".join(f"{count:,} {why.replace('_', ' ')}" for why, count in reasons.items())
            + "."
            for split, reasons in data.get("left_out", {}).items()
            if reasons
        ]
        header = ["Split", "Questions", "Tables", "In one cell", "In several", "In the header", "In no cell"]
        note = "The last four columns say where the answer's text stands. Every test question counts."
        return Exhibit("Table 2. Data", header, rows, note + "".join(left_out))

    def main_results(self) -> Exhibit:
        rows = contrasts({name: one.predictions() for name, one in self.systems.items()}, next(iter(self.systems)))
        return contrast_exhibit("Table 3. Main results", "System", rows, "Each is set against the first row.")

    def input_format(self) -> Exhibit:
        found = {"Question and table": self._with(title=False), "With the title": self._with(title=True)}
        systems = {name: one.predictions() for name, one in found.items() if one}
        note = "Set against the first row." if len(systems) > 1 else "Add a run with the other value of encoding.title."
        return contrast_exhibit("Table 4. Input format", "Input", contrasts(systems, next(iter(systems))), note)

    @cached_property
    def losses(self) -> list[Contrast]:
        by_loss = self._by_loss(self.reference)
        systems = {
            _spaced(loss): by_loss[loss].predictions("cell") for loss in ("tapas", *SCORE_SETS) if loss in by_loss
        }
        return contrasts(systems, next(iter(systems))) if systems else []

    def loss_results(self) -> Exhibit:
        note = "Inference uses the cell score alone, so only training differs. Each is set against the first row."
        return contrast_exhibit("Figure 6. Fine-tuning losses", "Loss", self.losses, note)

    def inference(self) -> Exhibit:
        *subsets, full = score_sets(self.reference.first.predictions)
        systems = {_spaced(name): self.reference.predictions(name) for name in (full, *subsets)}
        note = (
            "All from one forward pass, each set against the first row. "
            "A row or a column alone names no cell, so the cell's probability chooses within it."
        )
        return contrast_exhibit("Table 6. Scores used at inference", "Scores", contrasts(systems, _spaced(full)), note)

    def breakdown(self) -> Exhibit:
        frame = self.reference.first.predictions
        parts = {f"Level {level}": pl.col("level") == level for level in sorted(set(frame["level"]) - {""})}
        has_levels = bool(parts)
        parts |= _by_table(self.systems.values())
        rows = [["Questions", *(f"{len(frame.filter(part)):,}" for part in parts.values())]]
        for name, variant in self.systems.items():
            rows.append([name, *(_em_of(variant.predictions(), part) for part in parts.values())])
        note = "A table is seen if any of these runs was trained or pretrained on one with the same cells."
        note += " Level 4 is a paraphrase, and level 5 a minimum or maximum." if has_levels else ""
        return Exhibit("EM by level and by table", ["System", *parts], rows, note)

    def all_variants(self) -> Exhibit:
        """Also those that the paper's tables have no place for."""
        asked = set(self.reference.first.predictions["id"])
        others = [
            one for one in self.variants if one is not self.reference and set(one.first.predictions["id"]) == asked
        ]
        named = {self.reference.first.settings["name"]: self.reference}
        named |= {one.differences(self.reference): one for one in others}
        parts = _by_table(named.values())
        rows = [
            [
                row.name,
                str(len(row.predictions)),
                mean_and_spread([run.metrics["validation"]["em"] for run in named[row.name].runs.values()]),
                *(_em_of(row.predictions, part) for part in (pl.lit(True), *parts.values())),
                row.difference,
                probability(row.p_value),
            ]
            for row in contrasts({name: one.predictions() for name, one in named.items()}, next(iter(named)))
        ]
        header = ["Settings", "Seeds", "Validation EM", "EM", *parts, "Difference in EM [95%]", "p"]
        return Exhibit(OVER_SEEDS, header, rows, "Each is named by how it differs from the first row.")

    def runs(self) -> Exhibit:
        def answer(holds: bool) -> str:
            return "yes" if holds else "no"

        rows = [
            [
                run.path.name,
                _spaced(variant.factors.loss),
                answer(variant.factors.pretrained),
                answer(variant.factors.title),
                answer(run.metrics["origin"]["paper_start"]),
                *(
                    f"{figure:,}"
                    for figure in (seed, run.metrics["run"]["steps"], round(run.metrics["run"]["seconds"] / 60))
                ),
                f"{run.metrics['em']:.2f}",
                _short_commit(run.metrics["run"].get("commit")),
            ]
            for variant in self.variants
            for seed, run in variant.runs.items()
        ]
        header = ["Run", "Loss", "Pretrained", "Title", "Paper's start", "Seed", "Steps", "Minutes", "EM", "Commit"]
        return Exhibit("All runs", header, rows, "The tables above compare only runs whose other settings agree.")
