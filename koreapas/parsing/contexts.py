"""What a turn leaves for the follow-ups after it."""

import numpy as np

from koreapas.parsing.atoms import Atom, rows_of
from koreapas.parsing.follow_ups import naming_atom
from koreapas.parsing.linked import Context
from koreapas.parsing.reading import Reading
from koreapas.parsing.search import Candidate

MAX_ANSWERED = 100  # rows that an answer may name, and still be pointed at
MAX_REPLACED = 3


def context_after(reading: Reading, candidate: Candidate) -> Context:
    before, origin = reading.context, candidate.draft.series.origin
    kept, answered = {atom.condition for atom in origin.atoms}, _answered(reading, candidate)
    earlier = [*before.atoms, *before.answered, *before.replaced[:2]] if before else []
    replaced = {atom.condition: atom for atom in earlier if atom.condition not in kept and atom.is_naming}
    identities = frozenset(part.identity for part in candidate.parts if part.identity is not None)
    named = [rows for atom in answered if (rows := rows_of(reading, atom.condition)) is not None]
    focus = np.all([origin.rows, *named], axis=0)
    return Context(
        identities, origin.atoms, [*replaced.values()][:MAX_REPLACED], answered, candidate.draft.shape, focus
    )


def _answered(reading: Reading, candidate: Candidate) -> list[Atom]:
    """The rows that the answer named, for 거기 or 그중."""
    draft, result, profile = candidate.draft, candidate.repeating or candidate.result, reading.profile
    is_chosen = draft.shape.startswith(("top", "end", "having", "first"))
    if result is None or not 0 < len(result.table) <= MAX_ANSWERED or not (is_chosen or draft.series.origin.atoms):
        return []
    output, rows = draft.output, result.table.source_rows
    is_name = output is not None and output.kind != "number" and (is_chosen or output.kind == "text")
    named = {output: result.table.column(0)} if output and is_name else {}
    tells_rows_apart = output is not None and is_name and 2 * output.distinct >= len(profile.typed)
    if is_chosen and not tells_rows_apart and rows is not None and not profile.view:
        # 가장 비싼 건 얼마? gives a price, and still means a row.
        names = next(one for one in profile.fields if "names rows" in one.traits)
        named = {names: names.column.take(rows)} | named
    return [naming_atom(reading, one, column) for one, column in named.items() if column.known.all()]
