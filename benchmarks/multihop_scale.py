"""Time and memory of generating multi-hop questions from a million made-up triples."""

import random
import sys
import tempfile
from pathlib import Path

from support import measure

PEOPLE = 170_000  # with about six triples each

rng = random.Random(0)
syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
names = [" ".join("".join(rng.choices(syllables, k=k)).title() for k in (2, 4)) for _ in range(PEOPLE * 3 // 2)]
people, films = names[:PEOPLE], names[PEOPLE:]
with tempfile.TemporaryDirectory() as folder:
    with Path(folder, "facts.tsv").open("w") as stream:
        for name in people:
            print(name, "date of birth", f"{rng.randint(1, 28)} May {rng.randint(1700, 1990)}", sep="\t", file=stream)
            print(name, "country of citizenship", f"Land {rng.randrange(40)}", sep="\t", file=stream)
            for relation in ("father", "mother", "spouse"):
                print(name, relation, rng.choice(people), sep="\t", file=stream)
        for name in films:
            print(name, "director", rng.choice(people), sep="\t", file=stream)
            print(name, "publication date", rng.randint(1920, 2020), sep="\t", file=stream)
    command = [Path(sys.executable).with_name("koreapas"), "multihop", "generate", "--triples", f"{folder}/facts.tsv"]
    seconds, memory = measure(*command, "--out", f"{folder}/out")
    print(f"{5 * len(people) + 2 * len(films):,} triples: {seconds:.0f} s, {memory:.2f} GiB")
    print(Path(folder, "out/statistics.json").read_text())
