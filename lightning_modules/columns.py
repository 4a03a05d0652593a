"""Learning the types of columns and their relations."""

from datamodules.loading import Share
from koreapas.answers.annotation import Annotation
from koreapas.evaluation.columns import column_frame, summarise_columns
from koreapas.systems.doduo.spec import annotation_of
from koreapas.systems.system import System
from lightning_modules.predicting import PredictingModule


class ColumnsModule(PredictingModule[Annotation]):
    monitor = "validation/f1"

    @staticmethod
    def trains(system: System) -> bool:
        return system.annotate is not None

    def predict_share(self, share: Share, split: str) -> dict[int, Annotation]:
        tables = [self.data.splits[split][index] for index in share.indices]
        return {
            index: annotation_of(self.blueprint.head, outputs, [*table.types], [*table.relations])
            for index, table, outputs in zip(share.indices, tables, self.outputs_of(share), strict=True)
        }

    def score(self, examples: list, results: list[Annotation], split: str) -> None:
        self.predictions = column_frame(examples, results)
        summary = summarise_columns(self.predictions)
        scores = [summary[name] for name in ("type_f1", "relation_f1") if summary[name] is not None]
        self.report(split, summary | {"f1": sum(scores) / len(scores)})
