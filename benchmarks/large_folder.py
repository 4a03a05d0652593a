"""A question on a folder of 2,000 files, beside one on 20: of one shape, which are stacked, and of as many shapes."""

import datetime
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from support import measure

import koreapas

ITEMS = ["사과", "배", "포도", "감귤", "딸기", "수박", "참외", "자두", "키위", "망고"]
SYLLABLES = "가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허"


def write_days(folder: Path, count: int, rng: random.Random) -> list[str]:
    days = [datetime.date(2019, 1, 1) + datetime.timedelta(day) for day in range(count)]
    for day in days:
        rows = [f"{item},{rng.randint(1, 99)},{rng.randint(1, 900) * 100}" for item in ITEMS]
        (folder / f"판매_{day}.csv").write_text("\n".join(["품목,수량,매출", *rows]), encoding="utf-8")
    return ["2019년 1월 5일 사과 매출은?", "매출의 합계는?", "포도 수량 합계", "매출 합계가 가장 큰 품목은?"]


def write_subjects(folder: Path, count: int, rng: random.Random) -> list[str]:
    questions = []
    for _ in range(count):
        subject, measured, *names = ("".join(rng.choices(SYLLABLES, k=4)) for _ in range(12))
        rows = [f"{name},{rng.randint(1, 9000)}" for name in names]
        (folder / f"{subject}.csv").write_text("\n".join([f"이름,{measured}", *rows]), encoding="utf-8")
        questions += [f"{names[3]}의 {measured}는?", f"{measured} 합계는?"]
    return questions[:4]


def seconds_of(call, *arguments) -> float:
    started = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - started


model = koreapas.load()
with tempfile.TemporaryDirectory() as scratch:
    os.environ["KOREAPAS_CACHE_DIR"] = f"{scratch}/cache"
    for write in (write_days, write_subjects):
        for count in (20, 2000):
            (folder := Path(scratch, f"{write.__name__}{count}")).mkdir()
            questions = write(folder, count, random.Random(0))
            first = seconds_of(koreapas.read_tables, folder)
            command = measure(Path(sys.executable).with_name("koreapas"), "ask", folder, questions[0])[0]
            tables = koreapas.read_tables(folder)
            assert all(model.ask(tables, question).text for question in questions)
            asked = statistics.median(seconds_of(model.ask, tables, one) for one in questions * 3)
            koreapas.ask(folder, questions[0])
            by_path = statistics.median(seconds_of(koreapas.ask, folder, one) for one in questions)
            print(
                f"{write.__name__[6:]}, {count:,} files: read in {first:.1f} s; model.ask {1000 * asked:.0f} ms, "
                f"koreapas.ask(folder) {1000 * by_path:.0f} ms, the command {command:.1f} s"
            )
