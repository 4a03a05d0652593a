"""Files for the readers, each built as its program would save it."""

import zipfile

import openpyxl
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

import koreapas
from tests.query.building import aggregate, items, total

SHOPS = [["지점", "직원", "매출"], ["가람", "12", "1,340"], ["나루", "8", "275"], ["다솜", "15", "410"]]
FONT, LEFT, TOP, WIDTH, HEIGHT = "HYGothic-Medium", 80, 700, 100, 20
pdfmetrics.registerFont(UnicodeCIDFont(FONT))


def only(path, **options):
    (table,) = koreapas.read_tables(path, **options)
    return table


def lines_of(table):
    return [table.header, *table.rows]


def sum_of(table, column):
    return items(table, aggregate(total(column)))[0]


def workbook(path, rows, change=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book.active)
    book.save(path)
    return path


def rewritten(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    changed = change(members[member].decode()).encode()
    assert changed != members[member]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {member: changed}).items():
            archive.writestr(name, content)
    return path


def spreadsheetml(path, rows, styles=""):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    head = f'<?xml version="1.0" encoding="euc-kr"?>\n<Workbook xmlns="{space}" xmlns:ss="{space}">'
    head += f"<Styles>{styles}</Styles>"
    path.write_text(f'{head}<Worksheet ss:Name="자료"><Table>{rows}</Table></Worksheet></Workbook>', encoding="cp949")
    return path


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{one}="urn:oasis:names:tc:opendocument:xmlns:{one}:1.0"' for one in ("office", "table", "text")
    )
    sheet = f'<table:table table:name="자료">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return path


def hwpml(path, rows):
    cells = (
        "".join(f"<CELL><PARALIST><P><TEXT><CHAR>{one}</CHAR></TEXT></P></PARALIST></CELL>" for one in row)
        for row in rows
    )
    table = f"<TABLE>{''.join(f'<ROW>{row}</ROW>' for row in cells)}</TABLE>"
    body = f"<P><TEXT><CHAR>지점별 매출</CHAR></TEXT></P><P><TEXT>{table}</TEXT></P>"
    path.write_text(f'<?xml version="1.0"?>\n<HWPML><BODY><SECTION>{body}</SECTION></BODY></HWPML>', encoding="utf-8")
    return path


def canvas_at(path):
    return Canvas(str(path), initialFontName=FONT, initialFontSize=10)


def draw(canvas, rows, across=None, down=None, top=TOP, shift=0):
    """With those of its rules, by number; by default all."""
    canvas.setFont(FONT, 10)
    right, bottom = LEFT + WIDTH * len(rows[0]), top - HEIGHT * len(rows)
    for number in range(len(rows) + 1) if across is None else across:
        canvas.line(LEFT, top - HEIGHT * number, right, top - HEIGHT * number)
    for number in range(len(rows[0]) + 1) if down is None else down:
        canvas.line(LEFT + WIDTH * number, top, LEFT + WIDTH * number, bottom)
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            canvas.drawString(LEFT + WIDTH * column + 8 + shift, top - HEIGHT * number - 14, text)


def pdf(path, rows=SHOPS, more=None, **rules):
    canvas = canvas_at(path)
    draw(canvas, rows, **rules)
    if more:
        more(canvas)
    canvas.save()
    return path
