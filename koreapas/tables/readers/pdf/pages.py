"""A PDF's tables in order, with their titles, and joined where they run over pages."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdftypes import dict_value, list_value
from pdfplumber.utils.exceptions import PdfminerException
from tqdm import tqdm

from koreapas.errors import KoreapasError
from koreapas.tables.readers.containers import ENCRYPTED
from koreapas.tables.readers.grid import Grid
from koreapas.tables.readers.limits import MAX_PDF_PAGES, MAX_PIXELS
from koreapas.tables.readers.pdf import ocr
from koreapas.tables.readers.pdf.aligned import aligned_tables, banded_tables
from koreapas.tables.readers.pdf.ruled import Found, Rule, frames, ruled_table, rules_of
from koreapas.tables.readers.pdf.text import UNKNOWN, Glyph, joined, lines_of, runs_of, seen_glyphs
from koreapas.tables.readers.surroundings import Surroundings
from koreapas.translation.messages import progress_label

MARGIN = 0.13  # of the height, at the top and the bottom, where running heads and page numbers stand
PAGE_END = 0.6  # of the height: a table that ends lower may go on overleaf
SAME_EDGE, DOUBLE_RULE = 4, 6  # points
SCAN_SHARE = 0.5  # of a page with next to no text, that a picture covers
FEW_CHARACTERS = 20
LAST_CHARACTER = 0x10FFFF
PAGE_WIDTH, MAX_ENLARGEMENT = 4000, 3  # dots; times

_CONTINUED = re.compile(r"계 ?속|continued|cont'd", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"[-\s\d/()]*|(?:page|쪽).{0,12}", re.IGNORECASE)

logging.getLogger("pdfminer").addHandler(logging.NullHandler())


class Page(NamedTuple):
    number: int
    height: float
    items: list[Found | Glyph]  # its tables and its other lines, from the top
    is_scan: bool


def pdf_grids(path: Path) -> list[Grid]:
    try:
        document = pdfplumber.open(path)
    except PdfminerException as error:
        if isinstance(error.args[0], PDFEncryptionError):
            raise KoreapasError(ENCRYPTED) from error
        raise
    pages, scans = list[Page](), list[int]()
    with document:
        if len(document.pages) > MAX_PDF_PAGES:
            raise KoreapasError(f"it has more than the limit of {MAX_PDF_PAGES:,} pages; keep only those that you need")
        for page in tqdm(document.pages, progress_label("Reading pages"), leave=False, delay=2):
            _check_fonts(page)
            glyphs = seen_glyphs(page.chars)
            across, down = rules_of([*page.lines, *page.rects, *page.curve_edges])
            if _is_scan(page, glyphs):
                scans.append(page.page_number)
                if ocr.has_ocr() and page.width * page.height < MAX_PIXELS * ocr.POINTS**2:
                    glyphs, across, down = ocr.recognised(page.to_image(ocr.RESOLUTION).original)
            for half in _halves(glyphs, page.width, page.height):
                pages.append(Page(page.page_number, page.height, _items(half, across, down), page.page_number in scans))
            page.close()
    grids, unread = _joined(pages), [] if ocr.has_ocr() else scans
    named = f"page{'s' * (len(unread) > 1)} {', '.join(map(str, unread[:10]))}{' and more' * (len(unread) > 10)}"
    if unread and not grids:
        raise KoreapasError(f"it has a scan and no text on {named}; to read that by OCR, {ocr.REMEDY}")
    if not any(page.items for page in pages):
        raise KoreapasError("it has no text, so it is probably a scan or a drawing")
    for grid in grids if unread else ():
        grid.warnings.append(f"the scan on {named} was not read; for OCR, {ocr.REMEDY}")
    return grids


def picture_grids(path: Path) -> list[Grid]:
    """A screenshot's letters are small, so it is enlarged to about the width of a page."""
    from PIL import Image

    if not ocr.has_ocr():
        raise KoreapasError(f"it is a picture; to read it by OCR, {ocr.REMEDY}")
    with Image.open(path) as image:
        if image.width * image.height > MAX_PIXELS:
            raise KoreapasError(f"it has more than the limit of {MAX_PIXELS:,} pixels; crop it to the table")
        scale = max(1, min(MAX_ENLARGEMENT, PAGE_WIDTH // max(image.size)))
        paper = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        paper = paper.resize((image.width * scale, image.height * scale), Image.Resampling.LANCZOS)
    return _joined([Page(1, paper.height * ocr.POINTS, _items(*ocr.recognised(paper)), True)])


def _check_fonts(page: Any) -> None:
    """The parser makes a width for each character in a range, however far a damaged one reaches."""
    fonts = dict_value(dict_value(page.page_obj.resources).get("Font", {})).values()
    for font in (one for whole in fonts for one in list_value(dict_value(whole).get("DescendantFonts", []))):
        if any(isinstance(one, int) and one > LAST_CHARACTER for one in list_value(dict_value(font).get("W", []))):
            raise KoreapasError(f"it is corrupt: a font of page {page.page_number} is damaged")


def _is_scan(page: Any, glyphs: Sequence[Glyph]) -> bool:
    covered = sum(one["width"] * one["height"] for one in page.images)
    return len(glyphs) < FEW_CHARACTERS and covered > SCAN_SHARE * page.width * page.height


def _halves(glyphs: list[Glyph], width: float, height: float) -> list[list[Glyph]]:
    """Two pages may be printed side by side on one sheet, each with its number at its foot."""
    sides = [[one for one in glyphs if (one.x < width / 2) == is_left] for is_left in (True, False)]
    if width < height or not all(sides) or any(abs(one.x - width / 2) < width / 100 for one in glyphs):
        return [glyphs]
    feet = [joined(lines[-1], " ").text for side in sides if (lines := lines_of(side))]
    return sides if all(map(_PAGE_NUMBER.fullmatch, feet)) and all(len(foot) < 10 for foot in feet) else [glyphs]


def _items(glyphs: list[Glyph], across: list[Rule], down: list[Rule]) -> list[Found | Glyph]:
    tables: list[Found] = []

    def take(found: Found | None) -> None:
        if found:
            tables.append(found)
            glyphs[:] = [one for one in glyphs if not found.holds(one)]

    for frame in frames(across, down):
        take(ruled_table(*frame, glyphs))
    for finder in (aligned_tables, banded_tables):
        for found in list(finder(glyphs, across)):
            found.grid.needs_header = finder is aligned_tables and not found.grid.header_marks
            take(found)
    items: list[Found | Glyph] = [*tables, *(run for line in lines_of(glyphs) for run in runs_of(line))]
    return sorted(items, key=lambda one: one.top)


def _content(pages: Sequence[Page]) -> Iterator[Page]:
    """Without page numbers, and without the lines that stand in the same margin of several pages."""

    def key(page: Page, item: Found | Glyph) -> tuple[str, int] | None:
        if isinstance(item, Found) or MARGIN < item.y / page.height < 1 - MARGIN:
            return None
        return re.sub(r"\d+ ?(?:쪽|/ ?\d+)?$|^\d+ ", "", item.text), round(item.y / SAME_EDGE)

    counts = Counter(key(page, item) for page in pages for item in page.items)
    seen = set()
    for page in pages:
        keys = [key(page, item) for item in page.items]
        # Where it first stands, a running head may be the title too.
        is_running = [
            bool(own)
            and (
                own in seen
                or (counts[own] > 1 and item.top > page.height / 2)
                or bool(own and _PAGE_NUMBER.fullmatch(own[0]))
            )
            for own, item in zip(keys, page.items)
        ]
        seen.update(keys)
        yield page._replace(items=[item for item, is_dropped in zip(page.items, is_running) if not is_dropped])


def _joined(pages: Sequence[Page]) -> list[Grid]:
    grids, around = list[Grid](), Surroundings()
    open_table: Found | None = None
    for page in _content(pages):
        above, last = list[Glyph](), None
        for item in page.items:
            if isinstance(item, Glyph):
                above.append(item)
                continue
            if last and not above and 0 <= item.top - last.bottom < DOUBLE_RULE:
                open_table = last._replace(grid=grids[-1])
            if open_table and _goes_on(open_table, item, above, page.height):
                _append(grids[-1], item.grid)
            elif item.grid.needs_header:
                continue
            else:
                _add_lines(around, above, item)
                around.describe(item.grid)
                item.grid.sheet = f"page {page.number}"
                grids.append(item.grid)
            _warn(grids[-1], page)
            above, last, open_table = [], item, None
        _add_lines(around, above, None)
        open_table = (
            last._replace(grid=grids[-1]) if last and not above and last.bottom > PAGE_END * page.height else None
        )
    return grids


def _add_lines(around: Surroundings, above: Sequence[Glyph], table: Found | None) -> None:
    """Those over the table come last, since on a page of two columns the others are not its title."""
    over = [one for one in above if table and one.left < table.edges[-1] and table.edges[0] < one.right]
    for part in ([one for one in above if one not in over], over):
        around.add("\n".join(joined(line, " ").text for line in lines_of(part)))


def _warn(grid: Grid, page: Page) -> None:
    warnings = [ocr.WARNING] * page.is_scan
    if any(UNKNOWN in cell for row in grid.rows for cell in row):
        warnings.append(f"the file does not say what some characters of this table are; they are shown as {UNKNOWN}")
    grid.warnings = list(dict.fromkeys([*grid.warnings, *warnings]))


def _goes_on(before: Found, table: Found, above: Sequence[Glyph], height: float) -> bool:
    """It has the same columns, and nothing above it but a line in the margin, its own title again, or 계속."""
    if len(before.edges) != len(table.edges):
        return False
    shifts = [one - other for one, other in zip(before.edges, table.edges)]
    is_unruled = table.grid.needs_header or bool(table.grid.header_marks)
    has_same_header = table.grid.rows[0] == before.grid.rows[0]
    is_alike = max(shifts) - min(shifts) <= SAME_EDGE * (8 if is_unruled else 1)
    others = [one for one in above if one.text not in before.grid.heading and not _CONTINUED.search(one.text)]
    is_head = len({round(one.y) for one in others}) == 1 and others[0].y < MARGIN / 2 * height and not has_same_header
    return (
        (is_alike or has_same_header) and (not others or is_head) and (has_same_header or not table.grid.header_marks)
    )


def _append(grid: Grid, more: Grid) -> None:
    shift = len(grid.rows)
    grid.merges += [merge._replace(top=merge.top + shift, bottom=merge.bottom + shift) for merge in more.merges]
    grid.breaks |= {(row + shift, column): lines for (row, column), lines in more.breaks.items()}
    grid.rows += more.rows
