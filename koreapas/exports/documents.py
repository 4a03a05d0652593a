"""A report as HTML, DOCX or HWPX."""

import base64
import io
from importlib.resources import files

from koreapas.exports.report import Report
from koreapas.tables.writing import EXPORT_MARK

FONT = "맑은 고딕"
PICTURE_MM = 150
HEADER_FILL, GREY = "E8EDF3", "566070"


def as_html(report: Report) -> bytes:
    from jinja2 import Environment

    source = (files("koreapas.exports") / "report.html.jinja").read_text(encoding="utf-8")
    pictures = [one.chart and base64.b64encode(one.chart.render("svg")).decode() for one in report.sections]
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    return template.render(report=report, pictures=pictures, mark=EXPORT_MARK).encode()


def as_docx(report: Report) -> bytes:
    from docx import Document
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml.ns import qn
    from docx.shared import Mm, Pt, RGBColor

    document = Document()
    document.core_properties.title, document.core_properties.author = report.title, "KOreaPAS"
    page = document.sections[0]
    page.page_width, page.page_height, page.left_margin, page.right_margin = Mm(210), Mm(297), Mm(25), Mm(25)
    document.styles["Normal"].font.name = FONT
    document.styles["Normal"].element.rPr.rFonts.set(qn("w:eastAsia"), FONT)
    document.add_heading(report.title, 0)
    for section in report.sections:
        document.add_heading(section.question, 2)
        if section.headline:
            run = document.add_paragraph().add_run(section.headline)
            run.bold, run.font.size = True, Pt(14)
        document.add_paragraph(section.explanation)
        if section.table:
            grid = document.add_table(0, len(section.table.header), "Light List Accent 1")
            for row in (section.table.header, *section.table.rows):
                for cell, text, is_figure in zip(grid.add_row().cells, row, section.table.is_figure):
                    cell.paragraphs[0].add_run(text).bold = row is section.table.header
                    cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT if is_figure else WD_ALIGN_PARAGRAPH.LEFT
            document.add_paragraph()
        if section.chart:
            document.add_picture(io.BytesIO(section.chart.render("png")), width=Mm(PICTURE_MM))
        for note in section.notes:
            font = document.add_paragraph().add_run(note).font
            font.size, font.color.rgb = Pt(9), RGBColor.from_string(GREY)
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def as_hwpx(report: Report) -> bytes:
    from hwpx import HwpxDocument
    from PIL import Image

    document = HwpxDocument.new()
    title, heading, plain, small = (
        document.styles.ensure_run(size=size, bold=size > 10, color=f"#{colour}")
        for size, colour in ((18, "000000"), (13, "000000"), (10, "000000"), (9, GREY))
    )
    document.add_paragraph(report.title, char_pr_id_ref=title)
    for section in report.sections:
        document.add_paragraph("", char_pr_id_ref=plain)
        for text in filter(None, [section.question, section.headline]):
            document.add_paragraph(text, char_pr_id_ref=heading)
        document.add_paragraph(section.explanation, char_pr_id_ref=plain)
        if section.table:
            rows = [section.table.header, *section.table.rows]
            grid = document.add_table(len(rows), len(rows[0]), char_pr_id_ref=plain)
            for cells, row in zip(grid.rows, rows):
                for cell, text in zip(cells.cells, row):
                    cell.text = text
            for column in range(len(rows[0])):
                grid.set_cell_shading(0, column, f"#{HEADER_FILL}")
        if section.chart:
            width, height = Image.open(io.BytesIO(picture := section.chart.render("png"))).size
            document.add_picture(picture, "png", width_mm=PICTURE_MM, height_mm=PICTURE_MM * height / width)
        for note in section.notes:
            document.add_paragraph(note, char_pr_id_ref=small)
    return document.to_bytes()
