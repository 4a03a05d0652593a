"""When an output may take the place of what is there. Every command that writes asks here before it starts work."""

from collections.abc import Callable, Iterable
from pathlib import Path

from koreapas.errors import KoreapasError

# Whether an existing file is an earlier output of the same kind.
Recogniser = Callable[[Path], bool]
Inputs = Iterable[str | Path | None]


def is_ours(path: Path, recognise: Recogniser) -> bool:
    try:
        return recognise(path)
    except Exception:  # a stranger's file trips a parser anywhere
        return False


def check_output(
    path: Path, recognise: Recogniser, inputs: Inputs, overwrite: bool | None = None, replaces_ours: bool = True
) -> None:
    """Refuse to write the file `path` over an input or, without `overwrite`, over anything but our own of its kind.

    An input that is a folder stands for all that it holds, less such earlier outputs. `overwrite` is None for a
    command that has no such option.
    """
    if not path.exists():
        return
    if not path.is_file():
        raise KoreapasError(f"{path} is a folder or a device; name a file")
    ours = is_ours(path, recognise)
    for source in existing(inputs):
        if path.samefile(source) or (not ours and _is_within(path, source)):
            raise KoreapasError(f"{path} is an input of this command, and is never replaced; write to another place")
    if not overwrite and not (ours and replaces_ours):
        cause = "exists" if ours else "holds something that this command did not write"
        raise KoreapasError(
            f"{path} {cause}; write to another place{'' if overwrite is None else ', or add --overwrite'}"
        )


def check_new_folder(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise KoreapasError(f"{path} exists; choose another --out")


def input_within(outputs: Iterable[Path], inputs: Inputs) -> Path | None:
    """The first input that would go if those files and folders were replaced."""
    replaced = existing(outputs)
    return next((one for one in existing(inputs) if any(_is_within(one, output) for output in replaced)), None)


def existing(paths: Inputs) -> list[Path]:
    """Leaves out an option that was not given, and a hub id."""
    return [path for path in (Path(one).expanduser() for one in paths if one) if path.exists()]


def _is_within(path: Path, container: Path) -> bool:
    """By identity, since links and letter case give one file many names."""
    return any(one.samefile(container) for one in (path, *path.absolute().parents, *path.resolve().parents))
