"""A language model writes the query for a question that was declined. We check it and run it."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

import requests

from koreapas.answers.answer import Answer
from koreapas.api import run
from koreapas.assistants.briefing import QUERY_GUIDE, columns_of
from koreapas.errors import KoreapasError
from koreapas.language.amounts import amounts_in
from koreapas.language.sentence import Sentence
from koreapas.query.expressions.references import Constant
from koreapas.query.node import Condition, Node
from koreapas.query.query import Query
from koreapas.tables.column import Kind
from koreapas.tables.table import Table

KEY_VARIABLE = "KOREAPAS_PLANNER_KEY"
EXAMPLES, EARLIER_QUESTIONS = 12, 3  # that are sent: of a column's values, and of a conversation
MAX_REPLY_TOKENS, MAX_REPLY_BYTES = 1000, 1 << 20
PERCENT = 100  # the one factor that need not be in the question
_FENCE = re.compile(r"^\s*```(?:json)?|```\s*$")
_TASK = (
    "Write the query that answers the question from the table. Reply with its JSON alone. "
    'If the table cannot answer it, reply {"steps": []}. Never work out or write a result yourself.'
)


@dataclass(frozen=True)
class Planner:
    """An OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

    url: str  # as other clients take it, such as http://127.0.0.1:11434/v1
    model: str | None = None  # by default the first that it lists
    timeout: float = 60.0  # seconds

    def __post_init__(self) -> None:
        if not re.match(r"https?://[^/\s]", self.url):
            raise KoreapasError(f"--planner {self.url} is no address; give one such as http://127.0.0.1:11434/v1")

    def second_try(self, answer: Answer, tables: Sequence[Table], earlier: Sequence[str] = ()) -> Answer:
        """An answer stays as it is. A refusal is planned or, with a warning of why not, stays too."""
        shown = answer.heat_map and answer.heat_map.table
        place = next((at for at, table in enumerate(tables) if shown and table.is_copy_of(shown)), None)
        if answer.text is not None or answer.reason == "incomplete" or place is None:
            return answer
        try:
            model = self.model or self._first_model()
            query = replace(self._query(model, answer.question, tables[place], earlier), table=place)
            planned = _checked(query, tables, answer.question)
        except KoreapasError as error:
            return replace(answer, warnings=[*answer.warnings, f"the planner gave no answer: {error}"])
        warning = f"the language model {model} wrote this query; check the explanation"
        explanation = f"언어 모델이 작성한 질의로 {planned.explanation}"
        return replace(
            planned,
            question=answer.question,
            confidence=answer.confidence,
            explanation=explanation,
            warnings=[warning, *planned.warnings],
            planner=model,
        )

    def _first_model(self) -> str:
        try:
            return str(self._call("models")["data"][0]["id"])
        except (LookupError, TypeError, ValueError):  # a server of one model may list none, and takes any name
            return "default"

    def _query(self, model: str, question: str, table: Table, earlier: Sequence[str]) -> Query:
        asked = {
            "title": table.heading,
            "row_count": table.height,
            "columns": [*map(_without_rows, columns_of(table, EXAMPLES))],
            "earlier_questions": [*earlier[-EARLIER_QUESTIONS:]],
            "question": question,
        }
        schema = Query.json_schema()
        del schema["properties"]["steps"]["minItems"]  # or it could not decline
        request = {
            "model": model,
            "temperature": 0,
            "max_tokens": MAX_REPLY_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": {"name": "query", "schema": schema}},
            "messages": [
                {"role": "system", "content": f"{_TASK}\n\n{QUERY_GUIDE}"},
                {"role": "user", "content": json.dumps(asked, ensure_ascii=False)},
            ],
        }
        try:
            content = self._call("chat/completions", request)["choices"][0]["message"].get("content")
            given = json.loads(_FENCE.sub("", content)) if content else {"steps": []}
        except (LookupError, TypeError, AttributeError, json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            raise KoreapasError("its reply is not a query") from None
        if isinstance(given, dict) and given.get("steps") == []:
            raise KoreapasError("it declined")
        return Query.from_dict(given)

    def _call(self, route: str, content: Any = None) -> Any:
        base = self.url.rstrip("/").removesuffix("/chat/completions")
        address = f"{base}{'' if urlsplit(base).path else '/v1'}/{route}"
        headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get(KEY_VARIABLE)) else {}
        try:
            with requests.Session() as session:
                session.trust_env = False  # no proxy and no redirect: the table goes to that address alone
                method = "GET" if content is None else "POST"
                reply = session.request(
                    method,
                    address,
                    json=content,
                    headers=headers,
                    timeout=self.timeout,
                    allow_redirects=False,
                    stream=True,
                )
                if reply.status_code != requests.codes.ok:
                    raise KoreapasError(f"its server replied with status {reply.status_code}")
                return json.loads(_whole(reply))
        except requests.Timeout:
            raise KoreapasError(f"it did not reply within {self.timeout:g} seconds") from None
        except requests.RequestException as error:
            raise KoreapasError(f"{urlsplit(base).hostname} cannot be reached") from error


def _without_rows(column: dict[str, Any]) -> dict[str, Any]:
    """In the table's order, the columns' values would line up as its first rows. Codes, such as phones, stay here."""
    values = column.pop("values", None)
    return column | {"values": sorted(values)} if values and column["kind"] != Kind.CODE else column


def _whole(reply: requests.Response) -> bytes:
    content = b""
    for chunk in reply.iter_content(1 << 14):
        if len(content := content + chunk) > MAX_REPLY_BYTES:
            raise KoreapasError("its reply is not a query")
    return content


def _checked(query: Query, tables: Sequence[Table], question: str) -> Answer:
    said = {one.size for one in amounts_in(Sentence.of(question))} | {PERCENT}
    for constant in _outside_conditions(query):
        is_said = constant.constant in said or (isinstance(constant.constant, str) and constant.constant in question)
        if not is_said:
            raise KoreapasError(f"its query has a value of its own, {constant}")
    answer = run(tables, query)
    if not answer.cells:
        raise KoreapasError("its query rests on no cell")
    return answer


def _outside_conditions(node: Node) -> Iterator[Constant]:
    """Those that could end up in a result. In a condition, a constant only picks rows."""
    if isinstance(node, Constant):
        yield node
    elif not isinstance(node, Condition):
        for child in node.children():
            yield from _outside_conditions(child)
