"""Writing so that a failure, a kill or a full disk leaves either the old file or the whole new one."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from koreapas.errors import KoreapasError

SCRATCH_PREFIX = ".koreapas-scratch-"

# Libraries wrap the system's error in their own, so it is known by its words. The last are SQLite's.
_NO_ROOM = (*map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)), "disk is full")


def remove(path: Path) -> None:
    """A link goes, and what it points to stays."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path; the file or folder made there becomes `path` only if the block succeeds.

    A file replaces a file, and keeps its permissions. A folder never replaces one that holds anything.
    """
    target = path.resolve()
    with scratch_folder(target.parent, for_output=path) as folder:
        scratch = folder / target.name
        yield scratch
        for file in filter(Path.is_file, [scratch, *scratch.rglob("*")]):
            with file.open("r+b") as stream:
                os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        if target.is_dir():
            if any(target.iterdir()):
                raise KoreapasError(f"{path} is a folder that holds other files; choose another place")
            target.rmdir()
        scratch.replace(target)


@contextmanager
def scratch_folder(parent: Path, for_output: Path | None = None) -> Iterator[Path]:
    """A private folder that is removed afterwards or, if the process is killed, by the next one made in `parent`."""
    from filelock import FileLock

    parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(parent)
    folder = parent / f"{SCRATCH_PREFIX}{os.urandom(6).hex()}"
    try:
        with FileLock(_lock_of(folder)):  # taken first, so a folder whose lock is free has no owner
            folder.mkdir(mode=0o700)
            yield folder
    except Exception as error:
        if cause := _lack_of_room(error):
            raise KoreapasError(f"cannot write {for_output or parent} ({cause}); free some disk space") from error
        raise
    finally:
        _discard(folder)


def _lock_of(folder: Path) -> Path:
    return folder.with_suffix(".lock")


def _discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        _lock_of(folder).unlink()


def _remove_abandoned(parent: Path) -> None:
    from filelock import FileLock

    for folder in filter(Path.is_dir, parent.glob(f"{SCRATCH_PREFIX}*")):
        with suppress(OSError):  # it is in use, or is another user's
            with FileLock(_lock_of(folder), timeout=0):
                pass
            _discard(folder)


def _lack_of_room(error: BaseException | None) -> str | None:
    while error:
        if cause := next((words for words in _NO_ROOM if words in str(error)), None):
            return cause
        error = error.__cause__ or error.__context__
    return None
