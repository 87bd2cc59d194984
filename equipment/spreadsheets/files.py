"""A file's format is told from its content, since its name often lies."""

import io
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress

from django.utils.translation import gettext as _

from . import csv_files, grids
from .grids import Cell, Grid, RefusedFileError


def unpacked_size(content: bytes) -> int:
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as archive:  # `read` says what is wrong
        return max(len(content), sum(member.file_size for member in archive.infolist()))
    return len(content)


def read(content: bytes, known_headers: Callable[[Sequence[Cell]], int]) -> list[Grid]:
    if len(content) > grids.MAX_BYTES:
        raise grids.too_large()
    if content.startswith(b"PK\x03\x04"):
        from . import xlsx_files  # openpyxl is slow to import, and every command loads this module

        return xlsx_files.read(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise RefusedFileError(
            _(
                "This is an old Excel file (.xls), or one with a password. "
                "Save it as XLSX or CSV, with no password."
            )
        )
    if (
        content[:100]
        .lstrip(b"\xef\xbb\xbf \r\n")
        .lower()
        .startswith((b"%pdf", b"<?xml", b"<!doctype", b"<html"))
    ):
        raise RefusedFileError(_("This is a PDF, a web page or XML. Save the table as XLSX or CSV."))
    return [csv_files.read(content, known_headers)]
