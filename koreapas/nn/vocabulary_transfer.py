"""The cross-lingual start: one model's weights under another model's vocabulary."""

from dataclasses import astuple

import torch

from koreapas.encoding.vocabulary import Vocabulary
from koreapas.nn.network import Weights

WORDS, WORD_BIAS = "encoder.embeddings.words.weight", "head.bias"
NOISE_SHARE = 0.1  # of the embeddings' spread: tells apart new tokens that would otherwise start alike


def transfer_vocabulary(weights: Weights, old: Vocabulary, new: Vocabulary) -> Weights:
    """A token in both vocabularies keeps its row. Any other starts as the mean of the pieces that the old
    tokenizer cuts it into, or of all rows if it cannot, plus a little noise. The MLM bias follows suit."""
    known = old.tokenizer.get_vocab()
    unknown = known.get(getattr(old.tokenizer.model, "unk_token", None) or "<unk>")
    kept = {index: known[token] for token, index in new.tokenizer.get_vocab().items() if token in known}
    kept |= dict(zip(astuple(new.special), astuple(old.special)))
    pieces = {
        index: [piece for piece in old.split(token.removeprefix("##").lstrip("▁")).ids if piece != unknown]
        for token, index in new.tokenizer.get_vocab().items()
        if index not in kept
    }
    transferred = dict(weights)
    for name in {WORDS, WORD_BIAS} & weights.keys():
        source = weights[name]
        rows = source.mean(dim=0).expand(len(new), *source.shape[1:]).clone()
        for index, ids in pieces.items():
            if ids:
                rows[index] = source[ids].mean(dim=0)
        if name == WORDS:
            rows += NOISE_SHARE * source.std() * torch.randn(rows.shape, generator=torch.Generator().manual_seed(0))
        rows[list(kept)] = source[list(kept.values())]
        transferred[name] = rows
    return transferred
