"""The server's rate for one client and for eight, taking turns; and its memory, workers included, over many calls."""

import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests
from sales import HEADER, QUESTIONS, sales
from support import spread

ROUNDS, CALLS_A_ROUND, CALLS = 5, 48, int(sys.argv[1]) if sys.argv[1:] else 5000


def call(number):
    """No two files are the same."""
    rows = [[f"A{number:04}{at:03}", *row[1:-1], row[-1] + number] for at, row in enumerate(sales(30))]
    content = "\n".join(",".join(map(str, row)) for row in [HEADER, *rows])
    question, _ = [*QUESTIONS.values()][1 + number % 2](number % 10)
    requests.post(
        f"{address}/api/ask", {"question": question}, files={"file": ("sales.csv", content)}
    ).raise_for_status()


def rate(clients, numbers):
    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(call, numbers))
    return len(numbers) / (time.perf_counter() - started)


def memory(process):
    """In MiB, with its children's."""
    own = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024
    children = (
        child for task in Path(f"/proc/{process}/task").glob("*/children") for child in task.read_text().split()
    )
    return own + sum(map(memory, children))


command = [Path(sys.executable).with_name("koreapas"), "serve", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        address, numbers = server.stdout.readline().split()[-1], range(CALLS_A_ROUND)
        rate(8, range(100))
        rates = [(rate(1, numbers), rate(8, numbers)) for _ in range(ROUNDS)]
        one, eight = map(statistics.median, zip(*rates))
        print(f"1 client: {one:.1f} a second; 8: {eight:.1f}; {spread(many / alone for alone, many in rates)} times")
        for done in range(0, CALLS, 500):
            rate(8, range(done, done + 500))
            print(f"after {done + 500:,} more calls: {memory(server.pid):.0f} MiB", flush=True)
    finally:
        server.terminate()
