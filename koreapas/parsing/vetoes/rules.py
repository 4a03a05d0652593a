"""All the vetoes together. Each rule gives the pieces that a draft has misread."""

import re

from koreapas.parsing.drafts import Draft
from koreapas.parsing.linked import Context
from koreapas.parsing.parts import first_of, run_of, union
from koreapas.parsing.reading import Reading
from koreapas.parsing.relatives import KINDS
from koreapas.parsing.vetoes import asked, rows, sums

_POINTS_WITHIN = 2  # pieces
_POINTS_AT_A_COLUMN = re.compile("(?:그게|그거|그건|그것이)(?:제일|가장|젤)|그(?:과목|항목|지표)")
_FROM_BEFORE = ("pointed", "shifted", "variant", *KINDS)


def vetoed_pieces(reading: Reading, draft: Draft) -> int:
    """Those that it only seems to have read."""
    context = reading.context
    pointers = points_at_nothing(reading, context, draft) | leans_on_a_gap(context, draft) << 1 if context else 0
    found = (pieces for rule in (*asked.RULES, *sums.RULES, *rows.RULES) for pieces in rule(reading, draft))
    return pointers | (reading.linked.expected & ~draft.state.read) | union(found)


def points_at_nothing(reading: Reading, context: Context, draft: Draft) -> int:
    """The 거기 or 그중 that a follow-up begins with, if the query keeps none of the rows before."""
    pieces = reading.pointing("that", "of_those") & run_of(1, _POINTS_WITHIN)
    if not pieces or not (context.atoms or context.answered) or reading.question.sentence.text.isascii():
        return 0
    if _POINTS_AT_A_COLUMN.match(reading.question.sentence.text, reading.question.pieces[first_of(pieces)].start):
        return 0
    before = {atom.condition for atom in (*context.atoms, *context.answered, *context.replaced)}
    is_kept = any(atom.condition in before or atom.kind in _FROM_BEFORE for atom in draft.series.origin.atoms)
    return 0 if is_kept else pieces


def leans_on_a_gap(context: Context, draft: Draft) -> bool:
    """It keeps rows from before a turn that was not understood, and that may have changed them.

    One that names other rows in the first column that was named has made that change itself.
    """
    atoms, named = draft.series.origin.atoms, [atom.field for atom in context.atoms if atom.field.kind != "time"][:1]
    is_carried = any(not atom.anchor and atom.condition in context.identities for atom in atoms)
    is_carried = is_carried and any(not atom.anchor and atom.kind not in ("total", "latest") for atom in atoms)
    return context.is_broken and is_carried and not any(atom.anchor and atom.field in named for atom in atoms)
