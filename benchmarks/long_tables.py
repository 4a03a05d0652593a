"""Seconds for a first and a second question on a long CSV file, once the model is loaded."""

import csv
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

import koreapas

model = koreapas.load(*sys.argv[1:])
model.ask(koreapas.Table(["가"], [["나"]]), "가는?")
rng = random.Random(0)
HEADER = ["지점", "지역", "담당자", "개점일", "매출", "직원 수", "면적(㎡)", "성장률", "임차료", "등급"]


def row(number):
    return [
        f"{number}호점",
        rng.choice(["서울", "부산", "대구", "광주", "대전"]),
        "".join(chr(rng.randrange(0xAC00, 0xD7A4)) for _ in range(3)),
        f"{rng.randrange(1980, 2025)}년 {rng.randrange(1, 13)}월 {rng.randrange(1, 29)}일",
        f"{rng.randrange(10**9):,}",
        rng.randrange(500),
        round(rng.uniform(10, 999), 2),
        f"{rng.uniform(-50, 50):.2f}%",
        f"{rng.randrange(1, 10)}억 {rng.randrange(1, 9999):,}만 원",
        rng.choice("ABC"),
    ]


for count in (10_000, 100_000):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "shops.csv"
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([HEADER, *map(row, range(count))])
        started = time.perf_counter()
        (table,) = koreapas.read_tables(path)
        first = model.ask(table, "7777호점의 직원 수는 몇 명이야?", decline=False)
        middle = time.perf_counter()
        second = model.ask(table, "매출이 가장 큰 지점은 어디야?", decline=False)
        ended = time.perf_counter()
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{count:,} rows: read and ask {middle - started:.2f} s, ask again {ended - middle:.2f} s, {memory:.2f} GiB")
    print(f"  {first.place.cell_name}; {second.place.cell_name}")
