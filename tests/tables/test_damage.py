"""A damaged file gives tables or a KoreapasError, soon and in little memory."""

import io
import random
import re
import resource
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import docx
import pytest
import xlwt
from hwpx import HwpxDocument

import koreapas
from koreapas.tables.description import describe
from tests.support import ROOT, run
from tests.tables.building import SHOPS, hwpml, ods, pdf, spreadsheetml, workbook

ROUNDS, MAX_SECONDS, MAX_BYTES = 45, 10, 4 << 30


def rows_as(row, cell):
    return "".join(row.format("".join(map(cell.format, line))) for line in SHOPS)


def samples(folder):
    book, word, hangul = xlwt.Workbook(), docx.Document(), HwpxDocument.new()
    sheet, grid, other = book.add_sheet("표"), word.add_table(4, 3), hangul.add_table(4, 3)
    for row, cells in enumerate(SHOPS):
        for column, text in enumerate(cells):
            sheet.write(row, column, text)
            grid.cell(row, column).text = text
            other.set_cell_text(row, column, text)
    book.save(folder / "a.xls"), word.save(folder / "a.docx"), hangul.save_to_path(folder / "a.hwpx")
    hangul.save_to_path(folder / "a.hwp")
    workbook(folder / "a.xlsx", SHOPS, lambda sheet: sheet.merge_cells("A2:A3"))
    spreadsheetml(
        folder / "b.xls", rows_as("<Row>{}</Row>", '<Cell ss:MergeDown="0"><Data ss:Type="String">{}</Data></Cell>')
    )
    cell = '<table:table-cell table:number-columns-repeated="1"><text:p>{}</text:p></table:table-cell>'
    ods(folder / "a.ods", rows_as("<table:table-row>{}</table:table-row>", cell))
    hwpml(folder / "b.hwp", SHOPS), pdf(folder / "a.pdf"), pdf(folder / "b.pdf", down=[])
    (folder / "a.html").write_text(
        f"<table>{rows_as('<tr>{}</tr>', '<td colspan=1>{}</td>')}</table>", encoding="utf-8"
    )
    (folder / "a.csv").write_text(rows_as("{}\n", '"{}",'), encoding="utf-8")
    return sorted(folder.iterdir())


def damaged(content, rng):
    way = rng.randrange(4)
    if way == 0:
        return content[: rng.randrange(len(content))]
    if way == 1:
        changed = bytearray(content)
        for _ in range(rng.choice([1, 3, 20])):
            changed[rng.randrange(len(changed))] ^= 1 << rng.randrange(8)
        return bytes(changed)
    pieces = re.split(rb"(<[^<>]*/>|>[^<>]+<|\b\d+\b|\n)", content)
    for _ in range(3):
        first, second = (rng.randrange(len(pieces)) | (len(pieces) > 1) for _ in range(2))
        first, second = min(first, len(pieces) - 1), min(second, len(pieces) - 1)
        if way == 2:
            pieces[first], pieces[second] = pieces[second], pieces[first]
        elif pieces[first].isdigit():
            pieces[first] = rng.choice([b"0", b"-1", b"99999", b"999999999"])
    return b"".join(pieces)


def damaged_within(path, rng):
    if not zipfile.is_zipfile(path) or rng.random() < 0.2:
        return damaged(path.read_bytes(), rng)
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(buffer := io.BytesIO(), "w") as target:
        for name in source.namelist():
            is_content = re.search(r"sheet1\.xml$|section0|word/document\.xml$|content\.xml", name)
            target.writestr(name, damaged(source.read(name), rng) if is_content else source.read(name))
    return buffer.getvalue()


def fuzz(folder):
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    for path in samples(folder):
        assert koreapas.read_tables(path)
        rng, broken = random.Random(path.name), folder / f"broken{path.suffix}"
        for number in range(ROUNDS):
            broken.write_bytes(damaged_within(path, rng))
            started = time.process_time()
            with suppress(koreapas.KoreapasError):
                assert all(describe(table) for table in koreapas.read_tables(broken))
            assert time.process_time() - started < MAX_SECONDS, (path.name, number)
    print("whole")


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_no_damage_crashes_or_stalls_a_reader(tmp_path):
    assert run("python", "-m", "tests.tables.test_damage", tmp_path, cwd=ROOT).stdout.split()[-1] == "whole"


if __name__ == "__main__":
    fuzz(Path(sys.argv[1]))
