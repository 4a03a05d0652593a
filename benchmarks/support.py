"""What the benchmarks share."""

import os
import statistics
import subprocess
import time
from pathlib import Path

DATA = Path(os.environ.get("KOREAPAS_DATA", "../shared/data"))


def measure(*command: object) -> tuple[float, float]:
    """A command's seconds and peak memory in GiB (Linux)."""
    started = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def same_number(text: str | None, number: float) -> bool:
    """To two decimals."""
    try:
        return abs(float((text or "").replace(",", "")) - number) < 0.00501
    except ValueError:
        return False


def pretraining_blueprint(backbone, **encoding):
    from koreapas.loading.backbone import BackboneSettings, read_backbone, start_network
    from koreapas.systems.blueprint import Origin
    from koreapas.systems.registry import configure

    settings, configured = BackboneSettings(backbone, layers=0), configure({"kind": "mlm"}, encoding)
    return start_network(read_backbone(backbone), settings, configured, Origin())[0]


def spread(figures):
    """The median, with the least and the greatest."""
    figures = sorted(figures)
    return f"{statistics.median(figures):.2f} ({figures[0]:.2f}-{figures[-1]:.2f})"
