"""The layout that a model's settings name."""

from koreapas.encoding.columns import ColumnLayout
from koreapas.encoding.layout import TableLayout
from koreapas.encoding.passages import PassageLayout
from koreapas.encoding.rows import RowLayout
from koreapas.encoding.settings import EncodingSettings
from koreapas.encoding.vocabulary import Vocabulary

_LAYOUTS = {"table": TableLayout, "rows": RowLayout, "columns": ColumnLayout, "passage": PassageLayout}


def layout_of(vocabulary: Vocabulary, settings: EncodingSettings) -> TableLayout:
    return _LAYOUTS[settings.layout](vocabulary, settings)
