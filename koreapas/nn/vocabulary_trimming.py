"""A multilingual vocabulary cut down to what Korean and English text can be split into."""

import json
import re
from dataclasses import astuple

from tokenizers import Tokenizer

from koreapas.encoding.vocabulary import SpecialTokens, Vocabulary
from koreapas.errors import KoreapasError
from koreapas.nn.network import Weights
from koreapas.nn.vocabulary_transfer import WORD_BIAS, WORDS

# Any single character stays too, so that other scripts are still read, though letter by letter.
_KEPT = re.compile(r"(?:##|▁)?(?:[ -~가-힣ㄱ-ㅣᄀ-ᇿ·‐-‧]*|.)", re.DOTALL)


def trim_vocabulary(vocabulary: Vocabulary, weights: Weights) -> tuple[Vocabulary, Weights]:
    """Hangul and ASCII are split just as before, so a model reads them exactly as it did."""
    content, ids = json.loads(vocabulary.tokenizer.to_str()), vocabulary.tokenizer.get_vocab()
    model = content["model"]
    if model["type"] not in ("Unigram", "WordPiece"):
        raise KoreapasError(f"a {model['type']} vocabulary cannot be trimmed; only WordPiece and Unigram ones can")
    added = {token["id"] for token in content["added_tokens"]}
    kept = sorted(added | {index for token, index in ids.items() if _KEPT.fullmatch(token)})
    new = {old: index for index, old in enumerate(kept)}
    if model["type"] == "Unigram":
        model["vocab"], model["unk_id"] = (
            [one for old, one in enumerate(model["vocab"]) if old in new],
            new.get(model["unk_id"]),
        )
    else:
        model["vocab"] = {token: new[old] for token, old in model["vocab"].items() if old in new}
    content["added_tokens"] = [token | {"id": new[token["id"]]} for token in content["added_tokens"]]
    content["post_processor"] = None  # it names old ids, and layouts add their own special tokens
    trimmed = Vocabulary(
        Tokenizer.from_str(json.dumps(content)), SpecialTokens(*map(new.__getitem__, astuple(vocabulary.special)))
    )
    return trimmed, weights | {name: weights[name][kept] for name in {WORDS, WORD_BIAS} & weights.keys()}
