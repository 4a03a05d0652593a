"""Every stored setting is brought up to date here, so that the rest of the code knows one version of each format.

To delete or rename a setting, add a step. To add one, give in `_ADDED` the value that does what was done before.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from koreapas.files import check_version

MODEL_VERSION, MODEL_VERSION_KEY = 3, "koreapas_format"
METRICS_VERSION, METRICS_VERSION_KEY = 2, "koreapas_metrics"
CORPUS_VERSION, CORPUS_VERSION_KEY = 2, "koreapas_corpus"
RUN_VERSION, RUN_VERSION_KEY = 2, "koreapas_run"  # of a run's config.yaml; version 1 has no such key

# As head.losses has them in a migrated run. No new run has one.
RETIRED_HEADS = ("ordered_surface", "programs_alone", "surface_with_programs", "ordered_surface_with_programs")

Settings = dict[str, Any]  # under dotted keys

_ADDED: Settings = {
    "compile": False,
    "log_predictions": False,
    "backbone.trim_vocabulary": False,
    "backbone.vertical_layers": None,
    "encoding.tapas_text": False,
    "encoding.final_sep": True,
    "encoding.layout": "table",
    "encoding.cell_tokens": 32,
    "encoding.single_column": False,
    "encoding.character_ngrams": False,
    "head.calibration": None,
    "head.spans": False,
    "head.pool_columns": False,
    "head.single_hop": False,
    "head.tapas.operations": False,
    "head.tapas.one_column": True,
    "head.tapas.temperature": 1.0,
    "head.tapas.operation_temperature": 1.0,
    "head.tapas.positive_weight": 10.0,
    "head.tapas.operation_weight": 1.0,
    "head.tapas.answer_weight": 1.0,
    "head.tapas.huber_delta": 1.0,
    "head.tapas.answer_loss_cutoff": None,
    "head.tapas.cell_selection_preference": 0.5,
    "head.tapas.average": "ratio",
    "head.tapas.gumbel_for_cells": False,
    "head.tapas.gumbel_for_operations": False,
    "head.tapas.normalise_answer_loss": False,
    "head.tapas.selection_init_std": 0.002,
    "head.parser.members": 1,
    "head.parser.word_dropout": 0.0,
    "head.parser.feature_dropout": 0.0,
    "head.parser.size": 96,
    "head.parser.max_features": 12000,
    "head.parser.dropout": 0.2,
    "head.parser.bias_penalty": 0.5,
    "head.parser.vector_penalty": 30.0,
    "head.parser.missed_weight": 0.3,
    "head.parser.hidden_weight": 0.03,
    "head.parser.width": 7,
    "head.parser.runs": 20,
    "head.parser.training_runs": 40,
    "head.parser.searches": 1.3,
}
_ADDED_TO_QUESTIONS: Settings = {"data.computed": 0, "data.generated_parts": 0, "data.written": 0}
_ADDED_BY_DATA: dict[str, Settings] = {"admin": {"data.parts": False}}
_SYSTEM_OF_KIND = {
    "granularity": "koreapas",
    "mlm": "koreapas_pretraining",
    "tapas": "tapas_cells",
    "tapas_qa": "tapas",
    "tabert": "tabert_pretraining",
    "columns": "doduo",
    "program": "programs_alone",
}
# Of the surface head before format 3, which stores their names.
_FIRST_FEATURES = """
column_lowest column_highest column_lowest_matching column_highest_matching table_lowest table_highest
table_lowest_matching table_highest_matching cell_quoted_share cell_quoted_whole cell_quoted_terms cell_quoted_in_row
cell_value_stated cell_quoted_place cell_in_title cell_missing cell_length cell_digits cell_hangul cell_latin
cell_has_counter row_relative_score row_score row_is_best row_share_of_best row_lead row_place row_best_quote
row_whole_quotes row_quotes row_is_first row_is_last row_after_best row_before_best row_is_total header_quoted_share
header_quoted_whole header_relative_score header_share_of_best header_score header_synonym header_near_end
synonym_near_end header_in_tail header_named_last header_after_keys header_before_superlative header_after_superlative
header_in_title header_has_counter column_is_who column_is_when column_is_where column_is_remark column_kind_asked
column_is_text column_is_date column_distinct column_filled column_names_rows column_is_first column_place
column_quoted_in_best_row column_best_quote cue_who cue_when cue_where cue_how_many cue_what cue_most cue_early
cue_late cue_high cue_low cue_next cue_previous unknown_words first_word_unknown last_word_unknown number_unmatched
number_unknown best_row_score best_cell_quote best_header_quote question_length table_height table_width
"""


def migrate_model(config: Mapping[str, Any], name: str | Path) -> dict[str, Any]:
    """A model's config.json, or the same in a .ckpt. A setting that it lacks has a default that does as it did.

    Before format 3 it held the settings of every system; its own system passes over the others.
    """
    check_version(config.get(MODEL_VERSION_KEY), MODEL_VERSION, name)
    config = dict(config)
    if config[MODEL_VERSION_KEY] < 3:
        kind, encoding = config["head"]["kind"], config["encoding"]
        system = (
            "tabert" if (kind, encoding.get("layout")) == ("granularity", "rows") else _SYSTEM_OF_KIND.get(kind, kind)
        )
        if system == "surface":
            system = "ordered_surface" if config["head"]["superlatives"] else system
            system += "_with_programs" if encoding.get("programs") else ""
            config["encoding"] = encoding | {"features": _FIRST_FEATURES.split()}
        config |= {"system": system, "checksums": {}, "knows_its_tables": False}
    return config | {MODEL_VERSION_KEY: MODEL_VERSION}


def migrate_run(stored: Mapping[str, Any], name: str | Path) -> Settings:
    """The settings of a run's config.yaml."""
    check_version(stored.get(RUN_VERSION_KEY, 1), RUN_VERSION, name)
    settings = _ADDED | _ADDED_BY_DATA.get(stored["data.name"], {}) | dict(stored)
    if "data.extra_windows" in settings:  # a data set of questions
        settings = _ADDED_TO_QUESTIONS | settings
    if settings.pop("head.superlatives", False) and "surface" in (settings["head.losses"], settings["head.kind"]):
        settings["head.losses"] = "ordered_surface"
    if settings.pop("encoding.programs", False):
        head = settings["head.kind"] if settings["head.kind"] in ("program", "surface") else settings["head.losses"]
        head = "ordered_surface" if settings["head.losses"] == "ordered_surface" else head
        settings["head.losses"] = "programs_alone" if head == "program" else f"{head}_with_programs"
    for key in ("encoding.surface_features", RUN_VERSION_KEY):
        settings.pop(key, None)
    return settings


def migrate_metrics(metrics: Mapping[str, Any], name: str | Path) -> dict[str, Any]:
    """A run's metrics.json."""
    check_version(metrics.get(METRICS_VERSION_KEY), METRICS_VERSION, name)
    run = metrics["run"] | {"settings": migrate_run(metrics["run"]["settings"], name)}
    if run["settings"]["head.losses"] in RETIRED_HEADS:
        run["loss"] = run["settings"]["head.losses"]
    if metrics[METRICS_VERSION_KEY] < 2:
        # Its `seen` looked at the fine-tuning data alone, so a table that it calls unseen may be in the corpus.
        run["knows_its_tables"] = not metrics["origin"]["table_pretraining"]
    return {**metrics, "run": run, METRICS_VERSION_KEY: METRICS_VERSION}


def migrate_corpus(manifest: Any, name: str | Path) -> dict[str, Any]:
    """A corpus's corpus.json."""
    check_version(manifest.get(CORPUS_VERSION_KEY) if isinstance(manifest, dict) else None, CORPUS_VERSION, name)
    if manifest[CORPUS_VERSION_KEY] < 2:
        # It lists each source's names and sizes, which do not identify it.
        recipe = {key: None if isinstance(value, list) else value for key, value in manifest["recipe"].items()}
        manifest = manifest | {"recipe": recipe}
    return manifest | {CORPUS_VERSION_KEY: CORPUS_VERSION}
