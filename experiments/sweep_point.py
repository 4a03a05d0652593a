"""One point of a sweep. Points that differ only in their inference scores share one training run."""

import copy
from contextlib import nullcontext
from typing import Any

from omegaconf import DictConfig, OmegaConf

from experiments.preflight.check import require
from experiments.run_folder import RESUME_MAY_CHANGE, RunFolder
from experiments.tracking import is_main_process, log_results, wandb_run
from koreapas.answers.scoring import parse_granularities
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import read_predictions, summarise, under_scores
from koreapas.files import read_json, write_json
from koreapas.systems.registry import configure


class SweepPoint:
    def __init__(self, training: DictConfig, scores: Any) -> None:
        """`training` has no head.scores, so its best epoch is the same whichever point comes first."""
        if training.overwrite:
            raise KoreapasError("a sweep's points share runs, so overwrite=true is refused; choose another sweep_dir")
        self.training = training
        sections: Any = OmegaConf.to_container(self.training)
        system, head, _ = configure(sections["head"], sections["encoding"])
        if not system.answering:
            raise KoreapasError(f"a sweep compares answers to questions, which the {system.kind} head does not give")
        self.scores = "+".join(parse_granularities(scores or head.scores))
        self.applies = self.scores in head.score_sets
        self.folder = RunFolder.of(training)
        self.result = self.folder.points / f"{self.scores}.json"

    @classmethod
    def of(cls, config: DictConfig) -> "SweepPoint":
        return cls(_with_scores(config, None), config.head.scores)

    def is_trained(self) -> bool:
        if not self.folder.metrics.exists() or self.folder.foreign_file():
            return False
        from experiments.inputs import input_digests  # takes seconds

        free = tuple(key for key in RESUME_MAY_CHANGE if key != "trainer.")
        hardware = tuple(f"trainer.{name}" for name in ("accelerator", "devices", "num_nodes", "strategy", "enable_"))
        if change := self.folder.change(self.training, input_digests(self.training), free + hardware):
            raise KoreapasError(f"{self.folder.path} was trained with {change}; choose another sweep_dir")
        return True

    def is_finished(self) -> bool:
        return not self.applies or (self.is_trained() and self.result.exists())

    def run(self) -> None:
        if self.applies and is_main_process() and not self.folder.metrics.exists():
            require([self.training])
        with wandb_run(_with_scores(self.training, self.scores)) as tracker:  # an agent waits for a run of every point
            if self.applies:
                self._train_and_score(tracker)
            else:
                print(f"This head has only a cell score, so there is no result for {self.scores}.")

    def _train_and_score(self, tracker: Any) -> None:
        self.folder.path.mkdir(parents=True, exist_ok=True)
        # Another agent may be training the same run; this one then waits for it.
        with self.folder.lock if is_main_process() else nullcontext():
            if not self.is_trained():
                from experiments.train import train

                train(self.training, tracker)
        if not is_main_process():
            return
        predictions = under_scores(read_predictions(self.folder.predictions), self.scores)
        result = summarise(predictions) | {"mcnemar": read_json(self.folder.metrics)["mcnemar"].get(self.scores)}
        log_results(tracker, self.training, result, predictions)
        write_json(self.result, result)
        print(f"{self.folder.path.name} under {self.scores}: {result['em']:.2f} EM")


def _with_scores(config: DictConfig, scores: str | None) -> DictConfig:
    changed = copy.deepcopy(config)
    changed.head.scores = scores
    return changed
