"""Ruled tables in a PDF that has text."""

import logging
from bisect import bisect_left
from pathlib import Path
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.utils.exceptions import PdfminerException
from tqdm import tqdm

from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import ENCRYPTED
from koreapas.tables.readers.grid import Grid, Merge, title_from_paragraphs
from koreapas.tables.readers.limits import MAX_PDF_PAGES
from koreapas.text import tidy

TITLE_REACH = 45  # points above a table
PAGE_END = 0.8  # of the height: a table that ends lower may go on overleaf

logging.getLogger("pdfminer").addHandler(logging.NullHandler())


def pdf_grids(path: Path) -> list[Grid]:
    try:
        document = pdfplumber.open(path)
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise KoreapasError(ENCRYPTED) from error
        raise
    grids: list[Grid] = []
    has_text, open_edges = False, None
    with document:
        if len(document.pages) > MAX_PDF_PAGES:
            raise KoreapasError(f"it has more than the limit of {MAX_PDF_PAGES:,} pages; keep only those that you need")
        for page in tqdm(document.pages, "Reading pages", leave=False, delay=2):
            has_text = has_text or bool(page.chars)
            carried, open_edges = open_edges, None
            for table in page.find_tables():
                grid, edges = _grid(table), sorted({round(cell[0]) for cell in table.cells})
                grid.heading, grid.sheet = _title(page, table), f"page {page.page_number}"
                if carried == edges and (not grid.heading or grid.rows[0] == grids[-1].rows[0]):
                    _append(grids[-1], grid)
                else:
                    grids.append(grid)
                carried, open_edges = None, edges if table.bbox[3] > PAGE_END * page.height else None
            page.close()
    if not has_text:
        raise KoreapasError("it has no text, so it is probably a scan; run OCR on it first")
    return grids


def _grid(table: Any) -> Grid:
    lefts, tops = (sorted({cell[side] for cell in table.cells}) for side in (0, 1))
    ranges = (
        Merge(
            bisect_left(tops, top),
            bisect_left(lefts, left),
            bisect_left(tops, bottom - 1),
            bisect_left(lefts, right - 1),
        )
        for left, top, right, bottom in table.cells
    )
    merges = [one for one in ranges if (one.bottom - one.top) * (one.right - one.left) > 1]
    return Grid([[tidy(text or "") for text in row] for row in table.extract()], merges)


def _title(page: Any, table: Any) -> str:
    top = table.bbox[1]
    above = page.filter(lambda thing: top - TITLE_REACH < thing.get("bottom", top + 2) <= top + 1)
    return title_from_paragraphs(map(tidy, reversed(above.extract_text().splitlines())))


def _append(grid: Grid, more: Grid) -> None:
    shift = len(grid.rows)
    grid.merges += [merge._replace(top=merge.top + shift, bottom=merge.bottom + shift) for merge in more.merges]
    grid.rows += more.rows
