"""The HTTP calls for programs."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, UploadFile
from pydantic import BaseModel

from koreapas.assistants.planner import Planner
from koreapas.errors import KoreapasError
from koreapas.loading.model import Model
from koreapas.query.grammar import MAX_CHARACTERS
from koreapas.query.query import Query
from koreapas.web.jobs import Asking, Json, Querying, Sent
from koreapas.web.uploads import Upload
from koreapas.web.workers import Workers

MAX_QUESTIONS = 100  # in one call


class Failure(BaseModel):
    error: str


@dataclass
class Files:
    file: list[UploadFile]
    sheet: Annotated[str | None, Form()] = None
    table: Annotated[int | None, Form()] = None
    header_rows: Annotated[int | None, Form(ge=0)] = None
    date_order: Annotated[str | None, Form()] = None

    def sent(self) -> Sent:
        uploads = [Upload.of(one.filename, one.file.read()) for one in self.file]
        options = {"sheet": self.sheet, "table": self.table, "header_rows": self.header_rows}
        return Sent(uploads, options | {"date_order": self.date_order})


def api_routes(model: Model, planner: Planner | None, working: Lock, workers: Workers | None) -> APIRouter:
    def work(job: Callable[[Model], Json]) -> Json:
        if workers:
            return workers.run(job)
        with working:
            return job(model)

    router = APIRouter(prefix="/api", responses={"4XX": {"model": Failure, "description": "The cause, in one line."}})

    @router.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, however busy the server is."""
        return {"status": "ok", "version": version("koreapas")}

    @router.post("/ask")
    def ask(
        files: Annotated[Files, Depends()],
        question: Annotated[list[str], Form(max_length=MAX_QUESTIONS)],
        decline: Annotated[bool, Form()] = True,
        conversation: Annotated[bool, Form()] = False,
    ) -> list[dict[str, Any]]:
        """An answer for each question, as `koreapas ask --json` gives them."""
        asking = Asking(files.sent(), question, decline, conversation)
        if not planner:
            return work(asking)
        with working:
            tables, answers = asking.tables_and_answers(model)
        answers = [planner.second_try(one, tables, question[: at * conversation]) for at, one in enumerate(answers)]
        return [answer.to_dict() for answer in answers]

    @router.post("/query")
    def query(
        files: Annotated[Files, Depends()], query: Annotated[str | UploadFile, Form(description="Its JSON.")]
    ) -> list[dict[str, Any]]:
        """The one answer of a query, as `koreapas query --json` gives it. No model is involved."""
        try:
            text = query if isinstance(query, str) else query.file.read(4 * MAX_CHARACTERS).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise KoreapasError("the query is not UTF-8 text; save it as UTF-8") from None
        return work(Querying(files.sent(), Query.from_json(text)))

    return router
