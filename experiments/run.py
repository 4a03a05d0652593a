"""Train a model: koreapas-train +exp=NAME [key=value ...]

Every experiment takes data.root=PATH, output_dir=PATH, seed=N and trainer.*.
A run first lists all that it lacks. Run the same command again to resume. --cfg prints the settings and trains nothing.
"""

import argparse
import os
from pathlib import Path

from omegaconf import DictConfig, OmegaConf

from experiments.configuration import experiment_names, load_config
from experiments.grid import run_grid
from experiments.preflight.check import require
from experiments.preflight.doctor import doctor
from experiments.run_folder import RunFolder
from experiments.sweep_point import SweepPoint
from experiments.tracking import is_main_process, log_results, wandb_run
from koreapas.errors import KoreapasError, one_line_errors
from koreapas.evaluation.predictions import read_predictions


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"experiments: {', '.join(experiment_names())}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--cfg", action="store_true", help="print the settings, or a sweep's commands, and stop")
    parser.add_argument("--check", action="store_true", help="only list what a run lacks, as koreapas doctor does")
    parser.add_argument("--json", action="store_true", help="with --check: print only JSON")
    parser.add_argument("--sweep", type=Path, metavar="FILE", help="run a W&B grid here, skipping finished points")
    options, overrides = parser.parse_known_args()
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    with one_line_errors():
        if stray := [word for word in overrides if "=" not in word and not word.startswith("~")]:
            raise KoreapasError(f"{stray[0]} is not of the form key=value; see --help")
        if options.check:
            doctor(overrides, options.json)
        elif options.sweep:
            run_grid(options.sweep, overrides, dry_run=options.cfg)
        elif options.cfg:
            print(OmegaConf.to_yaml(load_config(overrides)))
        else:
            _run(load_config(overrides))


def _run(config: DictConfig) -> None:
    if config.sweep_dir is not None:
        SweepPoint.of(config).run()
        return
    if is_main_process():
        require([config])
    with wandb_run(config) as tracker:
        from experiments.train import train  # takes seconds, so only once the command line is known to be good

        metrics = train(config, tracker)
        folder = RunFolder.of(config)
        if tracker:
            log_results(
                tracker, config, metrics, read_predictions(folder.predictions) if folder.predictions.exists() else None
            )
        if config.name == "quickstart" and is_main_process():
            from experiments.demo import demonstrate

            demonstrate(folder.model)


if __name__ == "__main__":
    main()
