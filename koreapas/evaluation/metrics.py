"""Exact match and syllable F1 (equations 11 to 14)."""

from collections import Counter

from koreapas.text import tidy


def exact_match(prediction: str, answer: str) -> bool:
    return tidy(prediction) == tidy(answer)


def syllable_f1(prediction: str, answer: str) -> float:
    """Over the multisets of characters, white space aside."""
    predicted, expected = (Counter(tidy(text).replace(" ", "")) for text in (prediction, answer))
    if not predicted or not expected:
        return float(predicted == expected)
    return 2 * (predicted & expected).total() / (predicted.total() + expected.total())
