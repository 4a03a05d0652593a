"""Time and memory of +exp=finetune on a generated train file of the official size (259 MB)."""

import json
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

from support import DATA, measure

SIZE = 259_000_000
ROW_REPEATS = 4  # brings a record to the official file's mean size

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    records = json.loads((DATA / "korwikitq/KorWikiTQ_ko_train.json").read_bytes())["data"]
    shutil.copy(DATA / "korwikitq/KorWikiTQ_ko_dev.json", folder)
    with (folder / "KorWikiTQ_ko_train.json").open("wb") as stream:
        stream.write(b'{"data": [')
        for number in count():
            copy, index = divmod(number, len(records))
            record = records[index]
            header, *rows = record["TBL"]
            record = record | {"TBL": [[f"{header[0]} {copy}", *header[1:]], *rows * ROW_REPEATS]}
            stream.write(b"," * bool(number) + json.dumps(record, ensure_ascii=False).encode())
            if stream.tell() > SIZE:
                break
        stream.write(b"]}")
    seconds, memory = measure(
        *(sys.executable, "-m", "experiments.run", "+exp=finetune", "trainer=cpu", f"data.root={folder}"),
        *("backbone.name=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "backbone.layers=1"),
        *("trainer.max_steps=2", "trainer.limit_val_batches=1", "trainer.limit_test_batches=1"),
        *("backbone.freeze_word_embeddings=true", f"output_dir={folder / 'run'}"),
    )
print(f"{number + 1:,} questions: {seconds:.0f} s and {memory:.2f} GiB to read, encode and take two steps")
