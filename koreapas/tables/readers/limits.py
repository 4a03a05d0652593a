"""Bounds on what is read. Each is far above real use, and is checked before the work that it guards."""

from koreapas.errors import KoreapasError

MAX_FILE_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 512 << 20  # of an xlsx, docx or hwpx file
MAX_PDF_PAGES = 2000
MAX_PIXELS = 60_000_000  # of a picture, or of a scanned page
MAX_PAGE_RULES = 3000  # each way; more are a drawing
MAX_CELLS = 20_000_000  # in one sheet or text file
MAX_DOCUMENT_CELLS = 2_000_000  # in all the tables of a document, with their spans spread out
MAX_COLUMNS = 16_384  # Excel's own
MAX_CELL_CHARACTERS = 1_000_000
MAX_COLUMN_SPAN = 1000  # HTML's own


def check_size(rows: int, columns: int, limit: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS or rows * columns > limit:
        raise KoreapasError(
            f"it spans {rows:,} rows by {columns:,} columns, over the limit of {limit:,} cells "
            f"or {MAX_COLUMNS:,} columns; keep only the part that you need"
        )
