"""Table-text mapping, top-1: each KorWikiTQ table's own description hidden among 9 from other pages."""

import argparse
import random

from sklearn.feature_extraction.text import TfidfVectorizer
from support import DATA

from koreapas.corpus.embedder import Embedder
from koreapas.corpus.mapping import Article, nearest_paragraphs, table_text
from koreapas.corpus.sources import tabular_records

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("embedders", nargs="*", default=["klue/bert-base"])
names = parser.parse_args().embedders

described = {
    repr(found.table): (record.page, found)
    for path in sorted((DATA / "korwikitq").glob("*.json"))
    for record in tabular_records(path)
    for found in record.tables
    if found.description
}
rng = random.Random(0)
articles, truths = [], []
for page, found in described.values():
    others = sorted({other.description for there, other in described.values() if there != page} - {found.description})
    articles.append(Article(rng.sample([found.description, *rng.sample(others, 9)], 10), [found.table]))
    truths.append(found.description)
texts = sorted({*truths, *(table_text(article.tables[0]) for article in articles)})


def report(name, vectors):
    vector_of = dict(zip(texts, vectors))
    nearest = nearest_paragraphs(articles, lambda batch: [vector_of[text] for text in batch])
    print(f"{100 * sum(text == truth for (text, _), truth in zip(nearest, truths)) / len(truths):5.1f}  {name}")


print(f"{len(articles)} tables\n 10.0  chance")
tfidf = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3), sublinear_tf=True)
report("tf-idf of character bigrams and trigrams", tfidf.fit_transform(texts).toarray())
for name in names:
    report(name, Embedder(name)(texts))
