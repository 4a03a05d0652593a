"""The ways to write yes and no."""

from koreapas.values.folding import fold

YES, NO = "예", "아니요"

_YES = "y yes true o ○ ● ◯ ✓ ✔ v 예 네 유 있음 가능 참"
_NO = "n no false x × ✕ 아니오 아니요 무 없음 불가 불가능 거짓"
_TRUTH = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def read_truth(text: str) -> bool | None:
    return _TRUTH.get(fold(text))
