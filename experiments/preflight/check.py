"""All the checks, and the one message that they end in."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from omegaconf import DictConfig

from experiments.configuration import load_config
from experiments.preflight.backbone import Search
from experiments.preflight.data import data_lacks
from experiments.preflight.lack import Lack
from experiments.preflight.machine import device_lacks, disk_lacks, wandb_lacks
from koreapas.errors import KoreapasError, ListedError

CPU_PRESETS = {
    "best": "+exp=best_cpu",
    "doduo": "+exp=doduo_cpu data.format=turl",
    "finetune": "+exp=finetune_cpu",
    "finetune_admin": "+exp=finetune_cpu data=admin",
    "pretrain": "+exp=pretrain_cpu",
    "pretrain_tabert": "+exp=tabert_cpu",
    "sqa": "+exp=sqa_cpu",
    "wtq": "+exp=wtq_cpu",
}
TOPICS = ("data", "backbone", "devices", "disk", "W&B")
_TOPIC_WIDTH = 12


@dataclass(frozen=True)
class Verdict:
    experiment: str
    lacks: Sequence[Lack]
    advice: str = ""  # on the preset for a CPU

    @property
    def can_start(self) -> bool:
        return not any(lack.stops for lack in self.lacks)

    def listing(self) -> str:
        lines = [f"+exp={self.experiment} {'can' if self.can_start else 'cannot'} start{':' if self.lacks else '.'}"]
        for lack in self.lacks:
            lines.append(f"  {lack.topic}".ljust(_TOPIC_WIDTH) + lack.problem)
            lines += [" " * (_TOPIC_WIDTH + 2) + line for line in lack.remedy.splitlines()]
        return "\n".join([*lines, self.advice]).strip()


def examine(configs: Sequence[DictConfig]) -> Verdict:
    """Of one run, or of a sweep's. What several lack alike is given once."""
    preset = _cpu_preset(configs[0])
    small = [load_config(preset)] if preset else []
    search = Search([*configs, *small])
    lacks = _lacks(configs, search)
    if not small or not any(lack.stops for lack in lacks):
        return Verdict(configs[0].name, lacks)
    return Verdict(configs[0].name, lacks, _advice(preset, _lacks(small, search)))


def require(configs: Sequence[DictConfig]) -> None:
    """Ends the command unless those runs can start."""
    verdict = examine(configs)
    if verdict.can_start:
        return
    if len(verdict.lacks) > 1:
        raise ListedError(verdict.listing())
    (lack,) = verdict.lacks
    remedy = lack.remedy.replace("\nor ", ", or ").replace("\n", "; ")
    raise KoreapasError(". ".join(filter(None, [f"{lack.problem}; {remedy}", verdict.advice])))


def _lacks(configs: Sequence[DictConfig], search: Search) -> list[Lack]:
    lacks = [lack for check in (data_lacks, device_lacks, wandb_lacks) for one in configs for lack in check(one)]
    for config in configs:
        found = search.results(config)
        lacks += [*filter(None, (one.lack for one in found)), *disk_lacks(config, found[0].size if found else 0)]
    return sorted(dict.fromkeys(lacks), key=lambda lack: TOPICS.index(lack.topic))


def _cpu_preset(config: DictConfig) -> list[str]:
    """The command line that does this run's job on a CPU, with this run's data if it takes the same."""
    if not (preset := CPU_PRESETS.get(config.name, "").split()):
        return []
    data = load_config(preset).data
    is_elsewhere = data.name == config.data.name and data.root != config.data.root
    return preset + [f"data.root={config.data.root}"] * is_elsewhere


def _advice(preset: Sequence[str], lacks: Sequence[Lack]) -> str:
    command = f"koreapas-train {shlex.join(preset)}"
    if not (topics := dict.fromkeys(lack.topic for lack in lacks if lack.stops)):
        return f"This would run here: {command}"
    return (
        f"On a CPU, {command} would run once it has its {' and '.join(topics)}. "
        "make paper runs the whole method small, and needs no data."
    )
