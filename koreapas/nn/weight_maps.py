"""transformers' names for our weights, for BERT, DistilBERT, RoBERTa and XLM-R, ELECTRA and TAPAS."""

from typing import Any

import torch

from koreapas.encoding.settings import TAPAS_CHANNELS
from koreapas.nn.config import EncoderConfig
from koreapas.nn.network import Weights

FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta", "electra", "tapas")

_EMBEDDINGS = {
    "words": "embeddings.word_embeddings",
    "positions": "embeddings.position_embeddings",
    "norm": "embeddings.LayerNorm",
    "projection": "embeddings_project",
}
_LAYER = {
    "qkv": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "attention_output": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}

_DISTILBERT_LAYER = {
    "qkv": ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
    "attention_output": ["attention.out_lin"],
    "attention_norm": ["sa_layer_norm"],
    "expand": ["ffn.lin1"],
    "contract": ["ffn.lin2"],
    "output_norm": ["output_layer_norm"],
}
TAPAS_HEAD = {
    "head.cell_scorer.weight": "output_weights",
    "head.cell_scorer.bias": "output_bias",
    "head.column_scorer.weight": "column_output_weights",
    "head.column_scorer.bias": "column_output_bias",
    "head.pooler.weight": "tapas.pooler.dense.weight",
    "head.pooler.bias": "tapas.pooler.dense.bias",
    "head.operations.weight": "aggregation_classifier.weight",
    "head.operations.bias": "aggregation_classifier.bias",
}

# Each family's names for the MLM head's transform, its norm and the owner of its bias.
_BERT_MLM = ("cls.predictions.transform.dense", "cls.predictions.transform.LayerNorm", "cls.predictions")
_ROBERTA_MLM = ("lm_head.dense", "lm_head.layer_norm", "lm_head")
_ELECTRA_MLM = ("generator_predictions.dense", "generator_predictions.LayerNorm", "generator_lm_head")
_MLM = {"roberta": _ROBERTA_MLM, "xlm-roberta": _ROBERTA_MLM, "electra": _ELECTRA_MLM}
_MLM["distilbert"] = ("vocab_transform", "vocab_layer_norm", "vocab_projector")


def _first_position(config: Any) -> int:
    """RoBERTa's positions start after its padding index."""
    return config.pad_token_id + 1 if "roberta" in config.model_type else 0


def encoder_config(config: Any) -> EncoderConfig:
    if config.model_type == "distilbert":
        sizes = config.dim, config.dim, config.hidden_dim, config.n_layers, config.n_heads
        return EncoderConfig(
            config.vocab_size, *sizes, config.max_position_embeddings, config.activation, dropout=config.dropout
        )
    return EncoderConfig(
        vocabulary_size=config.vocab_size,
        hidden_size=config.hidden_size,
        embedding_size=getattr(config, "embedding_size", config.hidden_size),
        intermediate_size=config.intermediate_size,
        layers=config.num_hidden_layers,
        attention_heads=config.num_attention_heads,
        max_positions=config.max_position_embeddings - _first_position(config),
        activation=config.hidden_act,
        norm_epsilon=config.layer_norm_eps,
        dropout=config.hidden_dropout_prob,
    )


def encoder_names(layers: int, family: str = "bert") -> dict[str, list[str]]:
    """For each weight that an encoder of ours may have, those of a transformers base model that it joins."""
    sources = {f"embeddings.{ours}": [name] for ours, name in _EMBEDDINGS.items()}
    stack, parts = ("transformer", _DISTILBERT_LAYER) if family == "distilbert" else ("encoder", _LAYER)
    for layer in range(layers):
        for ours, names in parts.items():
            sources[f"layers.{layer}.{ours}"] = [f"{stack}.layer.{layer}.{name}" for name in names]
    for index, channel in enumerate(TAPAS_CHANNELS):
        sources[f"embeddings.channels.{channel}"] = [f"embeddings.token_type_embeddings_{index}"]
    return {
        f"encoder.{ours}.{part}": [f"{name}.{part}" for name in names]
        for ours, names in sources.items()
        for part in ("weight", "bias")
    }


def encoder_weights(config: Any, theirs: Weights) -> Weights:
    """From the state of a transformers base model. Channels that it lacks are left out."""
    weights = {
        ours: torch.cat([theirs[name] for name in names])
        for ours, names in encoder_names(config.num_hidden_layers, config.model_type).items()
        if names[0] in theirs
    }
    positions = "encoder.embeddings.positions.weight"
    weights[positions] = weights[positions][_first_position(config) :]
    if (types := theirs.get("embeddings.token_type_embeddings.weight")) is not None:
        # RoBERTa has one token type and BERT two; the last stands in for the segments that they lack.
        segments = torch.arange(TAPAS_CHANNELS["segment"]).clamp(max=len(types) - 1)
        weights["encoder.embeddings.channels.segment.weight"] = types[segments]
    elif config.model_type == "distilbert":  # it has none
        weights["encoder.embeddings.channels.segment.weight"] = torch.zeros(TAPAS_CHANNELS["segment"], config.dim)
    return weights


def mlm_head_weights(config: Any, theirs: Weights) -> Weights:
    """From the state of a transformers masked language model. Empty unless it has a whole, tied head."""
    transform, norm, bias_owner = _MLM.get(config.model_type, _BERT_MLM)
    names = {"head.bias": f"{bias_owner}.bias"}
    for part in ("weight", "bias"):
        names |= {f"head.transform.{part}": f"{transform}.{part}", f"head.norm.{part}": f"{norm}.{part}"}
    if not getattr(config, "tie_word_embeddings", True) or not set(names.values()) <= theirs.keys():
        return {}
    return {ours: theirs[name] for ours, name in names.items()}
