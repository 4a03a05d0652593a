"""One point of a sweep. Points that differ only in their inference scores share one training run."""

import copy
from contextlib import nullcontext
from typing import Any

from omegaconf import DictConfig, OmegaConf

from experiments.run_folder import RESUME_MAY_CHANGE, RunFolder
from experiments.tracking import is_main_process, log_results
from koreapas.answers.scoring import parse_granularities
from koreapas.errors import KoreapasError
from koreapas.evaluation.predictions import read_predictions, summarise, under_scores
from koreapas.files import read_json, write_json
from koreapas.systems.registry import configure


class SweepPoint:
    def __init__(self, config: DictConfig) -> None:
        if config.overwrite:
            raise KoreapasError("a sweep's points share runs, so overwrite=true is refused; choose another sweep_dir")
        # The best epoch is chosen by the scores that were trained, whichever point comes first.
        self.training = copy.deepcopy(config)
        self.training.head.scores = None
        sections: Any = OmegaConf.to_container(self.training)
        system, head, _ = configure(sections["head"], sections["encoding"])
        if not system.answering:
            raise KoreapasError(f"a sweep compares answers to questions, which the {system.kind} head does not give")
        self.scores = "+".join(parse_granularities(config.head.scores or head.scores))
        self.applies = self.scores in head.score_sets
        self.folder = RunFolder.of(config)
        self.result = self.folder.points / f"{self.scores}.json"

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

    def run(self, tracker: Any) -> None:
        if not self.applies:
            print(f"This head has only a cell score, so there is no result for {self.scores}.")
            return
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
