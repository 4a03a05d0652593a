"""Whether a run's starting models are here or can be downloaded, and how large they are."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Thread

from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from omegaconf import DictConfig

from experiments.configuration import experiment_names
from experiments.preflight.lack import Lack
from koreapas.loading.names import DEFAULT_NAME, is_hub_id

HUB_SECONDS = 3
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")


@dataclass(frozen=True)
class Found:
    size: int = 0  # of its weights, in bytes, where that is known
    lack: Lack | None = None


class Search:
    """It begins at once, so that the hub's answers come while the other checks are made."""

    def __init__(self, configs: Sequence[DictConfig]) -> None:
        self._pending = {model: _begin(*model) for model in {model for one in configs for model in _models(one)}}

    @cached_property
    def _deadline(self) -> float:
        """From the first wait."""
        return time.monotonic() + HUB_SECONDS

    def results(self, config: DictConfig) -> list[Found]:
        """The backbone's first."""
        return [self._result(key, name) for key, name in _models(config)]

    def _result(self, key: str, name: str) -> Found:
        try:
            return self._pending[key, name].result(max(0, self._deadline - time.monotonic()))
        except TimeoutError:
            problem = f"{name} is not here, and huggingface.co did not answer in {HUB_SECONDS} s"
            return Found(lack=Lack("backbone", problem, _copying(name), stops=False))


def _models(config: DictConfig) -> list[tuple[str, str]]:
    names = {"backbone.name": config.backbone.name, "backbone.vocabulary": config.backbone.vocabulary}
    return [(key, name) for key, name in names.items() if name and name != DEFAULT_NAME]


def _begin(key: str, name: str) -> Future[Found]:
    pending: Future[Found] = Future()
    if is_hub_id(name):
        # A daemon, since looking up a host's name can hang past any timeout.
        Thread(target=lambda: pending.set_result(_on_hub(key, name)), daemon=True).start()
    else:
        pending.set_result(_on_disk(key, name))
    return pending


def _on_disk(key: str, name: str) -> Found:
    path = Path(name).expanduser()
    if path.exists():
        files = [path] if path.is_file() else [folder / one for folder in (path, path / "model") for one in _WEIGHTS]
        return Found(max((file.stat().st_size for file in files if file.is_file()), default=0))
    run = path.parts[1] if path.parts[:1] == ("outputs",) and len(path.parts) > 1 else None
    remedy = (
        f"koreapas-train +exp={run}\nor set {key} to another model" if run in experiment_names() else f"check {key}"
    )
    return Found(lack=Lack("backbone", f"{name} does not exist", remedy))


def _on_hub(key: str, name: str) -> Found:
    needed = ["config.json"] if key == "backbone.vocabulary" else _WEIGHTS
    for file in needed:
        if isinstance(cached := try_to_load_from_cache(name, file), str):
            return Found(Path(cached).stat().st_size)
    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"))
    except Exception as error:  # the hub's and its HTTP client's errors share no narrower class
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        problem = f"{name} is not a folder here and could not be downloaded from huggingface.co ({cause})"
        return Found(lack=Lack("backbone", problem, f"{_copying(name)}\nor set {key} to another model or a folder"))
    for file in needed:
        with suppress(Exception):  # it has the other kind of weights
            return Found(get_hf_file_metadata(hf_hub_url(name, file)).size or 0)
    return Found()


def _copying(name: str) -> str:
    return f"hf download {name}, where it can be reached, and copy ~/.cache/huggingface here"
