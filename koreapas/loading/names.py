"""Telling a hub id from a path."""

import re
from pathlib import Path

DEFAULT_NAME = "default"  # of the model that ships

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def is_hub_id(name: str) -> bool:
    """A mistyped local path must not become a request to the hub."""
    if not _HUB_ID.fullmatch(name):
        return False
    path = Path(name)
    return not (path.parent.exists() or path.parts[0] == "outputs" or path.suffix == ".ckpt")
