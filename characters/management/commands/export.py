import io
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.core.management import CommandError

from characters.spreadsheets.command import SpreadsheetCommand
from equipment.spreadsheets import csv_files, exporting
from equipment.spreadsheets.kind import SpreadsheetKind


class Command(SpreadsheetCommand):
    help = "Write every row of a kind as CSV on standard output, or to a CSV or XLSX file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--output", metavar="FILE", type=Path, help="a file named *.csv or *.xlsx")

    def handle_kind(self, kind: SpreadsheetKind, options: Namespace) -> None:
        if not (path := options.output):
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", newline="")  # whatever the terminal's own
            self.stdout.write(csv_files.write(exporting.table_of(kind)), ending="")
            return
        extension = path.suffix.lower().removeprefix(".")
        if extension not in exporting.CONTENT_TYPES:
            raise CommandError(f"{path}: the name must end with .csv or .xlsx")
        try:
            path.write_bytes(exporting.file_of(kind, extension))
        except OSError as error:
            raise CommandError(f"{path}: {error.strerror}") from None
