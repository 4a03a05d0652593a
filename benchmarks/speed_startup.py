"""Whole commands, in a new process each time. Any arguments, such as --model, go to ask."""

import statistics
import sys
from pathlib import Path

from support import measure

CSV = Path(__file__).parent.parent / "examples/libraries.csv"

for command in (["--help"], ["read", CSV], ["ask", CSV, "별빛도서관의 좌석 수는?", *sys.argv[1:]]):
    seconds, memory = zip(*(measure(Path(sys.executable).with_name("koreapas"), *command) for _ in range(5)))
    spread = f"{min(seconds):.2f}-{max(seconds):.2f}"
    print(f"{command[0]}: {statistics.median(seconds):.2f} s ({spread}), {max(memory):.2f} GiB")
