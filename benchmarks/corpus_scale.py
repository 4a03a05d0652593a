"""Time and memory to build a corpus from a generated KorWikiTabular file, and to load it for training."""

import json
import sys
import tempfile
from pathlib import Path

from support import DATA, measure, pretraining_blueprint


def generate(path, count):
    records = json.loads((DATA / "korwikitq/KorWikiTQ_ko_train.json").read_bytes())["data"]
    with path.open("w", encoding="utf-8") as stream:
        stream.write('{"data": [')
        for number in range(count):
            source = records[number % len(records)]
            header, *rows = source["TBL"]
            record = {
                "T": f"문서 {number // 2}",
                "U": f"https://ko.wikipedia.org/wiki/문서_{number // 2}",
                "Caption": source["T"][:30],
                "Description": source["QAS"]["question"] * (number % 3),
                "TBL": [header, *rows, [str(number)] * len(header)],
            }
            stream.write("," * bool(number) + json.dumps(record, ensure_ascii=False))
        stream.write("]}")


def load(corpus):
    """Open the corpus, and encode and mask every 50th table of an epoch, which visits every shard."""
    import time

    from datamodules.base import RunContext
    from datamodules.corpus import CorpusDataModule
    from datamodules.loading import LoaderSettings

    blueprint = pretraining_blueprint("google-bert/bert-base-multilingual-cased")
    started = time.perf_counter()
    data = CorpusDataModule(
        RunContext(blueprint, LoaderSettings(256, 16384), 0, Path()), corpus, 0.05, 5000, 0.15, False
    )
    tables, indices = data.masked_tables(), data.order(0)[::50]
    for index in indices:
        tables(int(index), 0)
    seconds = time.perf_counter() - started
    print(f"  loading: {seconds:.1f} s, {len(indices) / seconds:.0f} tables a second", file=sys.stderr)


if sys.argv[1:]:
    load(sys.argv[1])
else:
    for count in (12_000, 120_000):
        with tempfile.TemporaryDirectory() as name:
            source, corpus = Path(name) / "KorWikiTabular.json", Path(name) / "corpus"
            generate(source, count)
            seconds, memory = measure("koreapas", "corpus", "build", "--tabular", source, "--out", corpus)
            print(f"{count:,} tables: built in {seconds:.1f} s and {memory:.2f} GiB", flush=True)
            print(f"  loaded in {measure(sys.executable, __file__, corpus)[1]:.2f} GiB", flush=True)
