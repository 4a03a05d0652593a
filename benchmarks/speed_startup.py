"""Whole commands on a workbook of 1,000 rows, in a new process each time, taking turns with pandas."""

import statistics
import sys
import tempfile
from pathlib import Path

from sales import QUESTIONS, write_xlsx
from support import measure, spread

ROUNDS = 9
KOREAPAS = Path(sys.executable).with_name("koreapas")
PANDAS = "import sys, pandas; print(pandas.read_excel(sys.argv[1], engine='openpyxl')['매출액'].sum())"

with tempfile.TemporaryDirectory() as folder:
    write_xlsx(path := Path(folder, "sales.xlsx"), 1000)
    commands = {
        "pandas": [sys.executable, "-c", PANDAS, path],
        "ask": [KOREAPAS, "ask", path, QUESTIONS["a filtered sum"](0)[0]],
        "read": [KOREAPAS, "read", path],
        "--help": [KOREAPAS, "--help"],
    }
    _, *rounds = ({name: measure(*command)[0] for name, command in commands.items()} for _ in range(1 + ROUNDS))
for name in commands:
    seconds, ratios = statistics.median(one[name] for one in rounds), (one[name] / one["pandas"] for one in rounds)
    print(f"{name}: {seconds:.2f} s; {spread(ratios)} times pandas's time")
