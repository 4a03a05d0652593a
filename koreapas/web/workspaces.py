"""What one browser tab has uploaded and asked. It is kept in memory alone, under a secret that only that tab has."""

import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from koreapas.answers.answer import Answer
from koreapas.assistants.planner import Planner
from koreapas.errors import KoreapasError
from koreapas.loading.model import Conversation, Model
from koreapas.query.executor import Executor
from koreapas.query.query import Query
from koreapas.suggestions import suggestions
from koreapas.tables.table import Table, UnreadFile
from koreapas.web.chips import Chips
from koreapas.web.uploads import Upload, tables_of_uploads

KEEP_SECONDS = 3600  # after its last use
MAX_WORKSPACES, MAX_TURNS = 50, 500


@dataclass(frozen=True)
class Turn:
    key: str  # the page's own, so that a question which is sent twice is answered once
    answer: Answer
    tables: Sequence[Table]  # as they were then
    talk: Conversation  # as it was afterwards
    is_first: bool  # of a conversation
    is_revised: bool = False


@dataclass
class Workspace:
    model: Model
    planner: Planner | None
    uploads: list[Upload] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)  # a new list after each change
    header_rows: dict[int, int] = field(default_factory=dict)  # that the user has set, by table
    turns: list[Turn] = field(default_factory=list)
    used_at: float = field(default_factory=time.monotonic)
    _talk: Conversation | None = None

    def open(self, uploads: Sequence[Upload], adds: bool) -> None:
        """Files that are added leave the others as they have been corrected."""
        names = {one.name for one in uploads}
        kept = [one for one in self.uploads if adds and one.name not in names]
        found = tables_of_uploads(uploads)
        if not any(table.height for table in found):
            raise KoreapasError(f"{uploads[0].name} has no table")
        places = [at for at, table in enumerate(self.tables) if _file_of(table) in {one.name for one in kept}]
        self.header_rows = {new: self.header_rows[old] for new, old in enumerate(places) if old in self.header_rows}
        self.uploads = [*kept, *uploads]
        unread = [one for one in _unread_beside(self.tables) if adds and one.file not in names] + _unread_beside(found)
        tables = [*(copy(self.tables[at]) for at in places), *found]
        for table in tables:
            table.source, table.typed_copy = table.source and replace(table.source, unread_files=unread), None
        self._show(tables)

    def set_header_rows(self, place: int, count: int | None) -> None:
        table = self.table(place)
        upload = next(one for one in self.uploads if one.name == _file_of(table))
        beside = [at for at, one in enumerate(self.tables) if _file_of(one) == upload.name]
        again = upload.tables(header_rows=count)
        if len(again) != len(beside):  # another header has cut the file into other tables
            raise KoreapasError("with that header the file has other tables; correct the header in the file itself")
        fresh = again[beside.index(place)]
        fresh.source = fresh.source and table.source and replace(fresh.source, unread_files=table.source.unread_files)
        self.header_rows = {at: own for at, own in (self.header_rows | {place: count}).items() if own is not None}
        self._show([fresh if one is table else one for one in self.tables])

    def set_role(self, place: int, row: int, is_total: bool) -> None:
        table = self.table(place)
        if not table.source or row >= table.height:
            raise KoreapasError(f"there is no row {row}")
        totals, data = ([one for one in rows if one != row] for rows in (table.source.as_totals, table.source.as_data))
        (totals if is_total else data).append(row)
        fresh = table.copy()
        fresh.source = replace(table.source, as_totals=totals, as_data=data)
        self._show([fresh if one is table else one for one in self.tables])

    def _show(self, tables: list[Table]) -> None:
        self.tables, self._talk = tables, None

    def table(self, place: int) -> Table:
        if not 0 <= place < len(self.tables):
            raise KoreapasError(f"there is no table {place}")
        return self.tables[place]

    def turn(self, number: int) -> Turn:
        if not 0 <= number < len(self.turns):
            raise KoreapasError(f"there is no answer {number}")
        return self.turns[number]

    def suggestions(self, place: int) -> list[str]:
        return suggestions(self.model, self.tables, place) if self.table(place).height else []

    def start_afresh(self) -> None:
        self._talk = None

    def ask(self, key: str, question: str) -> int:
        """The number of its turn."""
        if known := [number for number, turn in enumerate(self.turns) if turn.key == key]:
            return known[0]
        talk = copy(self._talk) or self.model.conversation(self.tables)
        answer = talk.ask(question)
        if self.planner:
            first = max((at for at, turn in enumerate(self.turns) if turn.is_first), default=0)
            earlier = [turn.answer.question for turn in self.turns[first:] if self._talk]
            answer = self.planner.second_try(answer, self.tables, earlier)
        return self._add(Turn(key, answer, self.tables, talk, self._talk is None))

    def chips(self, turn: Turn) -> Chips | None:
        """None once its tables have been replaced."""
        query = turn.answer.query
        return Chips(query, Executor(self.tables)) if query and turn.tables is self.tables else None

    def revise(self, number: int, chip: int, value: str | None) -> int:
        turn = self.turn(number)
        if not (chips := self.chips(turn)):
            raise KoreapasError("that part of the reading cannot be changed so")
        return self._run(turn, chips.edited(chip, value), "")

    def choose(self, number: int, reading: int) -> int:
        """One of the readings of a question that was declined."""
        turn = self.turn(number)
        if turn.tables is not self.tables or not 0 <= reading < len(turn.answer.readings):
            raise KoreapasError("that part of the reading cannot be changed so")
        return self._run(turn, turn.answer.readings[reading], turn.answer.question)

    def _run(self, turn: Turn, query: Query, question: str) -> int:
        answer = (talk := copy(turn.talk)).revise(query)
        return self._add(Turn("", replace(answer, question=question), self.tables, talk, False, is_revised=True))

    def _add(self, turn: Turn) -> int:
        if len(self.turns) >= MAX_TURNS:
            raise KoreapasError(f"a conversation may have {MAX_TURNS} questions; download it, and clear the page")
        self.turns.append(turn)
        self._talk = turn.talk
        return len(self.turns) - 1


def _unread_beside(tables: Sequence[Table]) -> list[UnreadFile]:
    return [*tables[0].source.unread_files] if tables and tables[0].source else []


def _file_of(table: Table) -> str:
    return table.source.file if table.source else ""


class Workspaces:
    def __init__(self, model: Model, planner: Planner | None) -> None:
        self._model, self._planner, self._lock = model, planner, threading.Lock()
        self._by_secret: OrderedDict[str, Workspace] = OrderedDict()

    def create(self) -> str:
        """In place of the one that was used longest ago, if there are too many."""
        with self._lock:
            self._by_secret[secret := secrets.token_urlsafe()] = Workspace(self._model, self._planner)
            if len(self._by_secret) > MAX_WORKSPACES:
                self._by_secret.popitem(last=False)
        return secret

    def get(self, secret: str) -> Workspace | None:
        self.expire()
        with self._lock:
            if found := self._by_secret.get(secret):
                found.used_at = time.monotonic()
                self._by_secret.move_to_end(secret)
        return found

    def delete(self, secret: str) -> None:
        with self._lock:
            self._by_secret.pop(secret, None)
        self._model.forget_tables()

    def expire(self) -> None:
        for secret, one in [*self._by_secret.items()]:
            if time.monotonic() - one.used_at > KEEP_SECONDS:
                self.delete(secret)
