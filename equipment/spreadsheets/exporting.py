"""A kind's rows, or its blank template, as a file in the active language."""

from . import csv_files, xlsx_files
from .grids import Shown
from .kind import SpreadsheetKind

CONTENT_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}


def table_of(kind: SpreadsheetKind, blank: bool = False) -> list[list[Shown]]:
    columns = [(column, column.show) for column in kind.columns() if column.show]
    header: list[Shown] = [column.header for column, _show in columns]
    rows = kind.template_rows() if blank else kind.in_order()
    return [header, *([show(row) for _column, show in columns] for row in rows)]


def file_of(kind: SpreadsheetKind, extension: str, blank: bool = False) -> bytes:
    table = table_of(kind, blank)
    if extension == "xlsx":
        return xlsx_files.write(table, kind.title)
    return csv_files.write(table).encode("utf-8-sig")  # without the mark, Excel reads Windows-1252
