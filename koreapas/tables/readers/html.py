"""The one reader of HTML tables, for users' files, the corpus and the data sets."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element

from koreapas.errors import KoreapasError
from koreapas.files import read_text
from koreapas.tables.readers.grid import Grid, Placer, SpanningCell
from koreapas.tables.readers.surroundings import title_from_lines
from koreapas.text import tidy

_UNSEEN_TAGS = {"script", "style", "noscript", "template", "nav", "rt", "rp", "annotation", "head"}
_UNSEEN_CLASSES = {
    "reference", "mw-ref", "references", "mw-editsection", "sortkey", "sr-only", "blind", "mw-empty-elt",
    "navbox", "navbox-inner", "vertical-navbox", "navbar", "sidebar", "toc", "ambox", "metadata",
}  # fmt: skip
_BREAKING_TAGS = {"br", "hr", "p", "div", "li", "dt", "dd", "tr", "td", "th", "caption", "table", "center"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(r"(\[[^\]]{1,20}\] ?)+|[*†‡]+|주? ?\d+\)")
_NAVIGATION_LINKS = re.compile(r"v\W+[dt]\W+e\b")  # what is left of a navigation box that has lost its classes
_SPAN = re.compile(r"\s*0*(\d{1,6})", re.ASCII)


def page_grids(path: Path) -> list[Grid]:
    return html_grids(parse_html(read_text(path), with_tabs=True), as_seen=True)


def markdown_grids(path: Path) -> list[Grid]:
    from markdown_it import MarkdownIt

    return html_grids(parse_html(MarkdownIt("commonmark").enable("table").render(read_text(path))), as_seen=True)


def parse_html(html: str, with_tabs: bool = False) -> Element:
    """The page as a reader sees it: without hidden text, footnote marks and navigation.

    `with_tabs` keeps a hidden table if the page has a script that could show it.
    """
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring(html.encode("utf-8", "replace") or b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise KoreapasError("its elements are nested more than 255 deep, or one text is over 10 MB")
    if root is None:
        return etree.Element("html")
    has_tabs = with_tabs and root.xpath("boolean(//script | //@onload | //@onclick | //*[@role='tab'])")
    tables = [table for table in root.iter("table") if has_tabs and _holds_data(table) and not _is_inlined(table)]
    tabs = {element for table in tables for element in (table, *table.iterancestors())}
    unseen = [one for one in root.iterdescendants() if _is_unseen(one) or (_is_hidden(one) and one not in tabs)]
    for element in unseen:
        element.clear(keep_tail=True)
        element.tag = "span"
    return root


def _is_unseen(element: Element) -> bool:
    return (
        element.tag in _UNSEEN_TAGS
        or not _UNSEEN_CLASSES.isdisjoint(element.get("class", "").split())
        or element.get("role") == "navigation"
        or (element.tag == "sup" and bool(_FOOTNOTE_MARK.fullmatch(text_of(element))))
    )


def _is_hidden(element: Element) -> bool:
    return "hidden" in element.attrib or bool(_HIDDEN_STYLE.search(element.get("style", "")))


def text_of(element: Element) -> str:
    """A nested table of data is read by itself, so its text is left out here."""
    return tidy("".join(_pieces(element)))


def _lines_of(cell: Element) -> str:
    """White space in a page's source is no indent."""
    return "\n".join(filter(None, map(tidy, "".join(_pieces(cell)).splitlines())))


def _pieces(element: Element) -> Iterator[str]:
    yield (element.text or "").replace("\n", " ")
    for child in element:
        gap = "\n" if child.tag in _BREAKING_TAGS else ""
        yield "^" if child.tag == "sup" and text_of(child).lstrip("-−").isdecimal() and _follows_digit(child) else gap
        if child.tag != "table" or not _holds_data(child):
            yield from _pieces(child)
        yield gap + (child.tail or "").replace("\n", " ")


def _follows_digit(element: Element) -> bool:
    """10<sup>3</sup> is not 103."""
    before = element.getprevious()
    return ((element.getparent().text if before is None else before.tail) or " ")[-1].isdecimal()


def paragraphs(root: Element) -> list[str]:
    return [text for element in root.xpath("//p[not(ancestor::table)]") if (text := text_of(element))]


def html_grids(root: Element, as_seen: bool = False) -> list[Grid]:
    """`as_seen` also takes a short paragraph above a table for its title, or for its units."""
    grids: list[Grid] = []
    placer, heading, lines = Placer(), "", list[str]()
    for element in root.iter("table", *_HEADINGS, *["p"] * as_seen):
        if element.tag in _HEADINGS:
            heading, lines = text_of(element), []
        elif element.tag == "p":
            lines += filter(None, [text_of(element)] * (not _is_inlined(element)))
        elif _holds_data(element) or not _is_inlined(element):
            grid = _grid(element, placer)
            above, lines = title_from_lines(lines), []
            grid.heading = f"{heading} {above}".strip() if not heading or above.startswith("(") else heading
            grid.context = " ".join(
                one for one in (heading, above) if as_seen and one not in (grid.title or grid.heading)
            )
            texts = [text for row in grid.rows for text in row if text]
            if len(texts) > 1 and not _NAVIGATION_LINKS.match(texts[0]):
                grids.append(grid)
    return grids


def _is_inlined(table: Element) -> bool:
    return next(table.iterancestors("table"), None) is not None


def _within(element: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Descendants with those tags, through any wrapper but not into another table."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag != "table":
            yield from _within(child, tags)


def _cells(table: Element) -> list[list[Element]]:
    rows = sorted(_within(table, ("tr",)), key=lambda row: row.getparent().tag == "tfoot")
    return [list(_within(row, ("td", "th"))) for row in rows]


def _holds_data(table: Element) -> bool:
    return sum(len(row) > 1 for row in _cells(table)) > 1


def _span(cell: Element, name: str, zero: int) -> int:
    digits = _SPAN.match(cell.get(name, ""))
    return (int(digits[1]) or zero) if digits else 1


def _grid(table: Element, placer: Placer) -> Grid:
    rows = _cells(table)
    caption = " ".join(text_of(element) for element in table.iterchildren("caption"))
    if _is_key_value(table, rows):
        return _key_value_grid(rows, caption)
    # rowspan="0" means "to the end".
    grid = placer.place(
        [
            [
                SpanningCell(_lines_of(cell), _span(cell, "rowspan", len(rows)), _span(cell, "colspan", 1))
                for cell in row
            ]
            for row in rows
        ]
    )
    grid.title = caption
    grid.header_marks = frozenset(
        number
        for number, row in enumerate(rows)
        if row and (row[0].getparent().getparent().tag == "thead" or all(cell.tag == "th" for cell in row))
    )
    return grid


def _is_key_value(table: Element, rows: list[list[Element]]) -> bool:
    if any(name.startswith("infobox") for name in table.get("class", "").split()):
        return True
    shapes = {tuple(cell.tag for cell in row) for row in rows if len(row) > 1}
    return bool(shapes) and shapes <= {("th", "td"), ("th", "td", "th", "td")}


def _key_value_grid(rows: list[list[Element]], caption: str) -> Grid:
    grid = Grid([], title=caption, key_value=True)
    section, spanning_key, reach = "", "", 0
    for row in rows:
        texts = [text_of(cell) for cell in row]
        if reach > 0:
            texts, reach = [spanning_key, *texts], reach - 1
        elif row:
            spanning_key, reach = texts[0], _span(row[0], "rowspan", 1) - 1
        if [cell.tag for cell in row] == ["th", "td", "th", "td"] and len(texts) == 4:
            pairs = [texts[:2], texts[2:]]
        elif len(texts) > 1:
            pairs = [[texts[0], " ".join(filter(None, texts[1:]))]]
        elif row and row[0].tag == "td" and section:
            pairs = [[section, texts[0]]]  # a value as wide as the box, under its key
        else:
            # The first wide line is the title. Later ones head a section; the rest describe pictures.
            is_title = not grid.title and not grid.rows
            grid.title = "".join(texts) if is_title else grid.title
            section = texts[0] if row and row[0].tag == "th" and not is_title else ""
            continue
        section = ""
        grid.rows += [pair for pair in pairs if all(pair)]
    return grid
