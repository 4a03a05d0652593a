"""What ten times the rows, columns, files or words cost, from the files to the answer. Each is a new process."""

import csv
import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from sales import HEADER, sales
from speed_files import loaded_model

QUESTION = "판교점의 매출액 합계는?"
WORDS = [
    "판교점",
    "노트북",
    "매출액",
    "수량",
    "합계",
    "평균",
    "가장",
    "2023년",
    "이상",
    "10개",
    "지점별",
    "비율",
    "빼고",
]


def ledger(rows):
    return [[HEADER, *sales(rows)]], QUESTION


def spelled(rows):
    """Its dates and amounts are in words, and nearly all differ, so each is read by itself."""
    lines = (
        [*row[:1], f"{1980 + row[5]}년 {row[1].month}월 {row[1].day}일", *row[2:7], f"{row[5]}억 {row[7] % 9999}만 원"]
        for row in sales(rows)
    )
    return [[HEADER, *lines]], QUESTION


def wide(columns):
    rng, header = random.Random(0), [*HEADER, *(f"항목{at}" for at in range(columns - len(HEADER)))]
    return [[header, *([*row, *rng.choices(range(9999), k=columns - len(row))] for row in sales(300))]], QUESTION


def files(count):
    return [[HEADER, *([*row[:-1], row[-1] + at] for row in sales(30))] for at in range(count)], QUESTION


def words(count):
    return ledger(1000)[0], " ".join(random.Random(0).choices(WORDS, k=count))


def memory(name):
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def cost(folder, question):
    import koreapas

    model, started = loaded_model(), time.perf_counter()
    model.ask(koreapas.read_tables(folder, cache=False), question)
    return time.perf_counter() - started, memory("VmHWM")


def measured(make, size):
    tables, question = make(size)
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        for number, rows in enumerate(tables):
            with Path(folder, f"{number}.csv").open("w", encoding="utf-8", newline="") as stream:
                csv.writer(stream).writerows(rows)
        return pool.submit(cost, folder, question).result()


if __name__ == "__main__":
    for make, size in ((ledger, 1000), (ledger, 100_000), (spelled, 10_000), (wide, 100), (files, 200), (words, 10)):
        (seconds, small), (later, large) = measured(make, size), measured(make, 10 * size)
        print(f"{make.__name__}, {size:,} and {10 * size:,}: {seconds:.2f} and {later:.2f} s", end="; ")
        print(f"{later / seconds:.1f} times; {small:.0f} and {large:.0f} MiB", flush=True)
