"""Folders, written from short texts."""

import openpyxl


def rows_of(text):
    return [line.split() for line in text.split(";")]


def write(folder, files):
    """A text is a CSV, with ; between rows. A dict of texts is a workbook."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif isinstance(content, str):
            path.write_text("\n".join(map(",".join, rows_of(content))), encoding="utf-8")
        else:
            book = openpyxl.Workbook()
            book.remove(book.active)
            for sheet, text in content.items():
                page = book.create_sheet(sheet)
                for row in rows_of(text):
                    page.append([int(cell) if cell.isdecimal() else cell for cell in row])
            book.save(path)
    return folder


MONTHS = {
    "매출_2024년1월.csv": "지점 매출; 가람점 110; 나루점 70; 다솜점 45",
    "매출_2024년2월.csv": "매출액 지점명; 130 가람점; 90 나루점; 21 다솜점",
    "매출_2024년3월.csv": "지점 매출; 가람점 100; 나루점 160; 다솜점 33",
}
JANUARY, FEBRUARY, MARCH = 110 + 70 + 45, 130 + 90 + 21, 100 + 160 + 33
DAMAGED = b"PK\x03\x04 cut short"
