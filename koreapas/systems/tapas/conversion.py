"""transformers' TapasForQuestionAnswering, in and out."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
import transformers

from koreapas.answers.operations import OPERATIONS
from koreapas.atomic import atomic
from koreapas.encoding.settings import MATCH_CHANNELS, TAPAS_CHANNELS, TableSettings
from koreapas.encoding.table_layout import TableLayout
from koreapas.encoding.vocabulary import Vocabulary
from koreapas.errors import KoreapasError
from koreapas.files import write_json, write_text
from koreapas.nn.network import Weights
from koreapas.nn.pretrained import EMPTY_TOKEN, read_vocabulary, reading_checkpoint
from koreapas.nn.weight_maps import TAPAS_HEAD, encoder_config, encoder_names, encoder_weights
from koreapas.systems.blueprint import Blueprint, Origin
from koreapas.systems.koreapas.spec import KOREAPAS, GranularitySettings
from koreapas.systems.tapas.settings import TapasHeadSettings, TapasSettings
from koreapas.systems.tapas.spec import TAPAS, TAPAS_CELLS

# Our name for each of its settings.
_SETTINGS = {
    "one_column": "select_one_column",
    "temperature": "temperature",
    "operation_temperature": "aggregation_temperature",
    "positive_weight": "positive_label_weight",
    "operation_weight": "aggregation_loss_weight",
    "answer_weight": "answer_loss_importance",
    "huber_delta": "huber_loss_delta",
    "answer_loss_cutoff": "answer_loss_cutoff",
    "cell_selection_preference": "cell_selection_preference",
    "average": "average_approximation_function",
    "gumbel_for_cells": "use_gumbel_for_cells",
    "gumbel_for_operations": "use_gumbel_for_aggregation",
    "normalise_answer_loss": "use_normalized_answer_loss",
}
_METHOD_KEY = "koreapas_method"  # in its config.json: tapas or koreapas, where the guess would be wrong


def read_tapas(name: str) -> tuple[Blueprint, Weights]:
    """With the encoding that it was trained on."""
    with reading_checkpoint(name):
        model, loading = transformers.AutoModelForTableQuestionAnswering.from_pretrained(
            name, dtype=torch.float32, weights_only=True, output_loading_info=True
        )
    config, theirs, vocabulary = model.config, model.state_dict(), read_vocabulary(name)
    method = getattr(config, _METHOD_KEY, "koreapas" if _is_the_authors(config, vocabulary) else "tapas")
    head: Any
    if method == "koreapas":
        system, head = KOREAPAS, GranularitySettings(decline_below=0.35)
        names = {ours.replace("cell_", ""): name for ours, name in TAPAS_HEAD.items() if "cell_" in ours}
    else:
        system, head = TAPAS, TapasHeadSettings(tapas=_settings(config, name))
        names = {ours: name for ours, name in TAPAS_HEAD.items() if head.tapas.operations or "scorer" in ours}
    missing = set(loading["missing_keys"])  # transformers fills these at random
    if lacking := missing & {*names.values()} or {
        key for key in missing if ".encoder." in key or ".embeddings." in key
    }:
        raise KoreapasError(
            f"{name} has no trained answer head (it lacks {min(lacking)}); fine-tune it with backbone.name={name}"
        )
    if vocabulary.special.empty >= config.vocab_size:  # [EMPTY] was appended, but the checkpoint never learnt it
        vocabulary = Vocabulary(
            vocabulary.tokenizer, replace(vocabulary.special, empty=vocabulary.tokenizer.get_vocab()["[UNK]"])
        )
    weights = encoder_weights(config, model.tapas.state_dict())
    weights |= {ours: theirs[name][None] if "scorer" in ours else theirs[name] for ours, name in names.items()}
    encoding = TableSettings(
        max_tokens=min(512, config.max_position_embeddings),
        reset_positions=config.reset_position_index_per_cell,
        tapas_text=True,
        final_sep=method == "koreapas",
    )
    layout = TableLayout(vocabulary, encoding)
    return Blueprint(system, encoder_config(config), head, layout, Origin(backbone=name)), weights


def _is_the_authors(config: Any, vocabulary: Vocabulary) -> bool:
    """The KOreaPAS authors' checkpoint has no operations, and a Korean vocabulary with [EMPTY] at its end."""
    is_appended = vocabulary.special.empty == len(vocabulary) - 1
    is_korean = is_appended and any("가" <= token[0] <= "힣" for token in vocabulary.tokenizer.get_vocab() if token)
    return is_korean and not config.num_aggregation_labels


def _settings(config: Any, name: str) -> TapasSettings:
    if config.num_aggregation_labels not in (0, 4) or config.allow_empty_column_selection:
        raise KoreapasError(
            f"{name} has other operations than TAPAS's four, or may select no column; neither is supported"
        )
    given = {ours: value for ours, theirs in _SETTINGS.items() if (value := getattr(config, theirs)) is not None}
    return TapasSettings(operations=config.num_aggregation_labels > 0, **given)


def encoding_differences(blueprint: Blueprint) -> list[str]:
    """What a model was trained with that transformers' tokenizer does not do."""
    settings = blueprint.layout.settings
    ours = {"a final [SEP]": settings.final_sep, "our ranks": not settings.tapas_text, "the title": settings.title}
    return [name for name, is_on in ours.items() if is_on]


def write_tapas(folder: Path, blueprint: Blueprint, weights: Weights) -> None:
    encoder, layout, head = blueprint.encoder, blueprint.layout, blueprint.head
    tokenizer = json.loads(layout.vocabulary.tokenizer.to_str())
    foreign = {
        f"the {blueprint.system.kind} head": blueprint.system not in (TAPAS, TAPAS_CELLS),
        "a span head": blueprint.system is TAPAS_CELLS and head.spans,
        "match channels": MATCH_CHANNELS.keys() <= layout.settings.channels.keys(),
        "a vocabulary that is not WordPiece": tokenizer["model"]["type"] != "WordPiece",
        "narrow embeddings": encoder.embedding_size != encoder.hidden_size,
    }
    if found := [name for name, is_there in foreign.items() if is_there]:
        raise KoreapasError(f"TAPAS has no place for {', '.join(found)}; train with +exp=wtq or +exp=sqa")
    settings = head.tapas if blueprint.system is TAPAS else TapasSettings()
    described: dict[str, Any] = {theirs: getattr(settings, ours) for ours, theirs in _SETTINGS.items()}
    described[_METHOD_KEY] = "tapas"
    config = transformers.TapasConfig(
        vocab_size=encoder.vocabulary_size,
        hidden_size=encoder.hidden_size,
        num_hidden_layers=encoder.layers,
        num_attention_heads=encoder.attention_heads,
        intermediate_size=encoder.intermediate_size,
        hidden_act=encoder.activation,
        hidden_dropout_prob=encoder.dropout,
        layer_norm_eps=encoder.norm_epsilon,
        max_position_embeddings=encoder.max_positions,
        type_vocab_sizes=[*TAPAS_CHANNELS.values()],
        reset_position_index_per_cell=layout.settings.reset_positions,
        num_aggregation_labels=4 * settings.operations,
        aggregation_labels=dict(enumerate(OPERATIONS[:4])) if settings.operations else None,
        no_aggregation_label_index=0 if settings.operations else None,
        use_answer_as_supervision=settings.operations,
        **described,
    )
    model = transformers.TapasForQuestionAnswering(config)
    state = model.state_dict()  # a pooler that no operation head reads stays as it starts
    for ours, names in encoder_names(encoder.layers).items():
        if ours in weights:
            state |= {f"tapas.{name}": part for name, part in zip(names, weights[ours].chunk(len(names)))}
    state |= {name: weights[ours].reshape(state[name].shape) for ours, name in TAPAS_HEAD.items() if ours in weights}
    model.load_state_dict({name: state[name] for name in model.state_dict()})
    ids, normalizer = layout.vocabulary.tokenizer.get_vocab(), tokenizer["normalizer"] or {}
    with atomic(folder) as scratch, reading_checkpoint(str(scratch)):
        model.save_pretrained(scratch)
        write_text(scratch / "vocab.txt", "".join(f"{token}\n" for token in sorted(ids, key=ids.__getitem__)))
        write_json(
            scratch / "tokenizer_config.json",
            {
                "tokenizer_class": "TapasTokenizer",
                "do_lower_case": normalizer.get("lowercase", False),
                "strip_accents": normalizer.get("strip_accents"),
                "empty_token": EMPTY_TOKEN,
                "model_max_length": layout.settings.max_tokens,
            },
        )
