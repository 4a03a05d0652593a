"""The check alone, with what the machine has."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from experiments.configuration import load_config
from experiments.preflight.check import examine
from experiments.provenance import hardware, source_commit, versions

PAPER_RUNS = ("pretrain", "finetune")
_SHOWN = ("python", "koreapas", "torch", "lightning", "transformers", "wandb")


def doctor(overrides: Sequence[str], as_json: bool) -> None:
    """It fails only for a run that was named: a laptop is not at fault for lacking the paper's GPUs."""
    is_named = any(override.startswith("+exp=") for override in overrides)
    runs = [overrides] if is_named else [[f"+exp={name}", *overrides] for name in PAPER_RUNS]
    verdicts = [examine([load_config(run)]) for run in runs]
    machine, installed = hardware(), {name: version for name, version in versions().items() if name in _SHOWN}
    if as_json:
        checked = [asdict(verdict) | {"can_start": verdict.can_start} for verdict in verdicts]
        report = {"versions": installed, "commit": source_commit(), "hardware": machine, "runs": checked}
        print(json.dumps(report, ensure_ascii=False))
    else:
        print(", ".join(f"{name} {installed[name]}" for name in _SHOWN if name in installed))
        print(
            f"{machine['system']}, {machine['cpu']}, {machine['cores']} cores, {', '.join(machine['gpus']) or 'no GPU'}"
        )
        for verdict in verdicts:
            print(f"\n{verdict.listing()}")
    if is_named and not verdicts[0].can_start:
        raise SystemExit(1)
