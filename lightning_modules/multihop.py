"""Training the multi-hop reader."""

import polars as pl

from datamodules.loading import Share
from koreapas.datasets.two_wiki import Prediction
from koreapas.evaluation.multihop import record_scores, summarise_multihop
from koreapas.loading.model import Model
from koreapas.systems.system import System
from lightning_modules.predicting import PredictingModule


class MultihopModule(PredictingModule[Prediction]):
    monitor = "validation/mean_f1"

    @staticmethod
    def trains(system: System) -> bool:
        return system.read is not None

    def predict_share(self, share: Share, split: str) -> dict[int, Prediction]:
        model, records = Model(self.blueprint, self.network.predict), self.data.splits[split]
        return {index: model.read(records[index].question, records[index].context) for index in share.indices}

    def score(self, examples: list, results: list[Prediction], split: str) -> None:
        self.predictions = pl.DataFrame(
            {
                "id": record.id,
                "level": record.type,
                "question": record.question,
                "answer": record.answer,
                "prediction": found.answer,
                "correct": bool(record_scores(record, found, {})[""].em),
                "facts": "; ".join(f"{title} {number}" for title, number in found.facts or ()),
                "evidence": "; ".join(" | ".join(triple) for triple in found.evidence or ()),
            }
            for record, found in zip(examples, results)
        )
        summary = summarise_multihop(examples, {record.id: found for record, found in zip(examples, results)})
        self.report(split, summary | {"mean_f1": (summary["f1"] + summary["sp_f1"] + summary["evi_f1"]) / 3})
