"""The work of one call, in a form that can be sent to another process."""

from dataclasses import dataclass
from typing import Any

from koreapas.answers.answer import Answer
from koreapas.api import run
from koreapas.loading.model import Model
from koreapas.query.query import Query
from koreapas.tables.table import Table
from koreapas.web.uploads import Upload, tables_of_uploads

Json = list[dict[str, Any]]


@dataclass(frozen=True)
class Sent:
    uploads: list[Upload]
    options: dict[str, Any]

    def tables(self) -> list[Table]:
        return tables_of_uploads(self.uploads, **self.options)


@dataclass(frozen=True)
class Asking:
    files: Sent
    questions: list[str]
    decline: bool
    is_conversation: bool

    def __call__(self, model: Model) -> Json:
        return [answer.to_dict() for answer in self.tables_and_answers(model)[1]]

    def tables_and_answers(self, model: Model) -> tuple[list[Table], list[Answer]]:
        tables = self.files.tables()
        try:
            if self.is_conversation:
                return tables, [*map(model.conversation(tables, decline=self.decline).ask, self.questions)]
            return tables, model.ask_all(tables, self.questions, decline=self.decline)
        finally:
            model.forget_tables()


@dataclass(frozen=True)
class Querying:
    files: Sent
    query: Query

    def __call__(self, _: Model) -> Json:
        return [run(self.files.tables(), self.query).to_dict()]
