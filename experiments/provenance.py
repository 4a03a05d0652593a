"""What a result came from: the code, the libraries, the machine and the content of the inputs."""

import json
import os
import platform
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).parent.parent


def source_commit() -> str | None:
    """Of a clone, with -dirty if it has been changed since; or of an install from a git address."""
    if (SOURCE / ".git").exists():
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        try:
            return subprocess.run(describe, cwd=SOURCE, capture_output=True, text=True).stdout.strip() or None
        except OSError:  # there is no git
            return None
    origins = (one.read_text("direct_url.json") for one in metadata.distributions(name="koreapas"))
    return json.loads(next(origins, None) or "{}").get("vcs_info", {}).get("commit_id")


def versions() -> dict[str, str]:
    installed = {one.name.lower(): one.version for one in metadata.distributions() if one.name}
    return {"python": platform.python_version()} | dict(sorted(installed.items()))


def hardware() -> dict[str, Any]:
    """Of this node. It holds no name of a host or a user."""
    import torch

    return {
        "system": f"{platform.system()} {platform.machine()}",
        "cpu": torch.cpu.get_capabilities().get("cpu_name") or platform.processor(),
        "cores": os.cpu_count(),
        "threads": torch.get_num_threads(),
        "gpus": [torch.cuda.get_device_name(index) for index in range(torch.cuda.device_count())],
        "cuda": torch.version.cuda,
    }
