"""All the vetoes together. Each rule gives the pieces that a draft has misread."""

from koreapas.parsing.drafts import Draft
from koreapas.parsing.parts import run_of, union
from koreapas.parsing.reading import Context, Reading
from koreapas.parsing.relatives import KINDS
from koreapas.parsing.vetoes import asked, rows, sums

_POINTS_WITHIN = 2  # pieces
_FROM_BEFORE = ("pointed", "shifted", "variant", *KINDS)


def vetoed_pieces(reading: Reading, draft: Draft) -> int:
    """Those that it only seems to have read."""
    pointers = points_at_nothing(reading, reading.context, draft) if reading.context else 0
    found = (pieces for rule in (*asked.RULES, *sums.RULES, *rows.RULES) for pieces in rule(reading, draft))
    return pointers | (reading.linked.expected & ~draft.state.read) | union(found)


def points_at_nothing(reading: Reading, context: Context, draft: Draft) -> int:
    """The 거기 or 그중 that a follow-up begins with, if the query keeps none of the rows before."""
    pieces = reading.pointing("that", "of_those") & run_of(1, _POINTS_WITHIN)
    if not pieces or not (context.atoms or context.answered) or reading.question.sentence.text.isascii():
        return 0
    before = {atom.condition for atom in (*context.atoms, *context.answered, *context.replaced)}
    is_kept = any(atom.condition in before or atom.kind in _FROM_BEFORE for atom in draft.series.origin.atoms)
    return 0 if is_kept else pieces
