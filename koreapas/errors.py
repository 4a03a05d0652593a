"""The one error that users are meant to see."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class KoreapasError(ValueError):
    """A mistake that the user can mend. The message names the cause and the way out."""


class ListedError(KoreapasError):
    """Several mistakes at once, each on its own lines."""


def first_line(error: BaseException) -> str:
    """A library's error, short enough to quote in one of ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:200] if lines else type(error).__name__


def record_fault(error: BaseException) -> str:
    """What is wrong with a record whose reading raised that."""
    return f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)


@contextmanager
def one_line_errors(say: Callable[[str], str] = str) -> Iterator[None]:
    """End a command with one line on standard error, and no traceback, if the user can mend the cause."""
    try:
        yield
    except ListedError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(1) from None
    except (KoreapasError, OSError) as error:
        print(say(" ".join(["error:", *str(error).split()])), file=sys.stderr)
        raise SystemExit(1) from None


@contextmanager
def orderly_exit() -> Iterator[None]:
    """Let `kill` and a closed terminal end a command as Ctrl-C does, so that its scratch files are removed."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]  # nohup ignores one
    for number in numbers:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
