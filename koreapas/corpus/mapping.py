"""Table-text mapping: the paragraph of its own article that is nearest to a table (section 3.1)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from koreapas.tables.table import Table

Embed = Callable[[Sequence[str]], np.ndarray]

MAX_CHARACTERS = 2000  # more than an embedder reads
SHORTEST_VECTOR = 1e-12


@dataclass(frozen=True)
class Article:
    paragraphs: list[str]
    tables: list[Table]


def table_text(table: Table) -> str:
    cells = (cell for row in (table.header, *table.rows) for cell in row if cell)
    return " ".join([table.title, *cells]).strip()[:MAX_CHARACTERS]


def nearest_paragraphs(articles: Sequence[Article], embed: Embed) -> list[tuple[str, float]]:
    """For each table in turn, a paragraph and its cosine. All the articles' texts are embedded in one call."""
    texts = [text for article in articles for text in (*article.paragraphs, *map(table_text, article.tables))]
    vectors = np.asarray(embed([text[:MAX_CHARACTERS] for text in texts]), dtype=np.float32)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=SHORTEST_VECTOR)
    found = []
    for article in articles:
        paragraphs, tables, vectors = np.split(vectors, np.cumsum([len(article.paragraphs), len(article.tables)]))
        # What the paper's exact FAISS index computes. FAISS itself crashes beside torch on macOS.
        cosines = tables @ paragraphs.T
        found += [(article.paragraphs[row.argmax()], float(row.max())) for row in cosines]
    return found
