"""Table-text mapping: the paragraph of its own article that is nearest to a table (section 3.1)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from koreapas.tables.table import Table

Embed = Callable[[Sequence[str]], np.ndarray]

MAX_CHARACTERS = 2000  # more than an embedder reads


@dataclass(frozen=True)
class Article:
    paragraphs: list[str]
    tables: list[Table]


def table_text(table: Table) -> str:
    cells = (cell for row in (table.header, *table.rows) for cell in row if cell)
    return " ".join([table.title, *cells]).strip()[:MAX_CHARACTERS]


def nearest_paragraphs(articles: Sequence[Article], embed: Embed) -> list[tuple[str, float]]:
    """For each table in turn, a paragraph and its cosine. All the articles' texts are embedded in one call."""
    import faiss  # here only, since its OpenMP clashes with torch's on macOS

    texts = [text for article in articles for text in (*article.paragraphs, *map(table_text, article.tables))]
    vectors = np.ascontiguousarray(embed([text[:MAX_CHARACTERS] for text in texts]), dtype=np.float32)
    faiss.normalize_L2(vectors)
    found = []
    for article in articles:
        paragraphs, tables, vectors = np.split(vectors, np.cumsum([len(article.paragraphs), len(article.tables)]))
        index = faiss.IndexFlatIP(paragraphs.shape[1])
        index.add(paragraphs)
        cosines, nearest = index.search(tables, 1)
        found += [(article.paragraphs[best], float(cosine)) for best, cosine in zip(nearest[:, 0], cosines[:, 0])]
    return found
