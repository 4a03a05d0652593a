"""Whether the machine has what a run asks for: devices, disk space and W&B."""

import importlib.util
import os
import shutil
from collections.abc import Iterator
from importlib import metadata

from omegaconf import DictConfig, ListConfig

from experiments.preflight.lack import Lack
from experiments.run_folder import RunFolder
from experiments.tracking import is_asked_for, lacks_login

GB = 10**9
LEAST_ROOM = 50_000_000
# Of the weights: best.ckpt, model/, and last.ckpt with AdamW's two moments, twice while it is being replaced.
COPIES, COPIES_IF_CUT_DOWN = 8, 2


def device_lacks(config: DictConfig) -> Iterator[Lack]:
    if config.trainer.accelerator not in ("cuda", "gpu"):
        return
    is_cpu_build = metadata.version("torch").endswith("+cpu")  # known without the seconds of importing it
    devices, found = config.trainer.devices, 0 if is_cpu_build else _count_gpus(config.trainer.accelerator)
    wanted = max(devices) + 1 if isinstance(devices, ListConfig) else max(1, devices) if isinstance(devices, int) else 1
    if found >= wanted:
        return
    problem = f"it asks for {wanted} GPU{'s' * (wanted > 1)}, and this machine has {found or 'none'}"
    if found:
        yield Lack("devices", problem, f"add trainer.devices={found}, which keeps the global batch")
    elif is_cpu_build and shutil.which("nvidia-smi"):
        yield Lack("devices", f"{problem} that this CPU build of torch can use", "install a CUDA build of torch")
    else:
        yield Lack("devices", problem, "add trainer=cpu, which keeps the global batch but is far slower")


def _count_gpus(accelerator: str) -> int:
    import torch

    return torch.cuda.device_count() or int(accelerator == "gpu" and torch.backends.mps.is_available())


def disk_lacks(config: DictConfig, weights: int) -> Iterator[Lack]:
    folder = RunFolder.of(config)
    place = next(path for path in (folder.path, *folder.path.absolute().parents) if path.exists())
    if not place.is_dir() or not os.access(place, os.W_OK):
        yield Lack("disk", f"{place} is not a folder that can be written to", "set output_dir to another place")
        return
    is_cut_down = config.backbone.layers is not None or config.backbone.freeze_word_embeddings
    needed = max(LEAST_ROOM, weights * (COPIES_IF_CUT_DOWN if is_cut_down else COPIES))
    if not config.overwrite:  # a run that resumes has taken some of its room
        needed -= sum(path.stat().st_size for path in (folder.best, folder.last) if path.is_file())
    if (free := shutil.disk_usage(place).free) < needed:
        problem = f"the checkpoints need about {needed / GB:.2f} GB, and {place} has {free / GB:.2f} GB free"
        yield Lack("disk", problem, "free some space, or set output_dir to another disk")


def wandb_lacks(config: DictConfig) -> Iterator[Lack]:
    if not is_asked_for(config):
        return
    if not importlib.util.find_spec("wandb"):
        yield Lack("W&B", "it is not installed", 'pip install "koreapas[wandb]"\nor add logger=csv')
    elif lacks_login():
        yield Lack("W&B", "there is no login, so the run would log to CSV only", "wandb login", stops=False)
