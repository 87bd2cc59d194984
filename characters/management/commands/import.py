from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.core.management import CommandError
from django.utils.translation import gettext as _

from characters.spreadsheets.command import SpreadsheetCommand
from equipment.spreadsheets import grids, importing
from equipment.spreadsheets.importing import Step
from equipment.spreadsheets.kind import SpreadsheetKind
from equipment.spreadsheets.reports import Report

_MOST_ERRORS = 100


class Command(SpreadsheetCommand):
    help = "Import a CSV or XLSX file: all of it, or nothing if it has an error."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="only show what would change")
        parser.add_argument("--tab", default="", help="the workbook's tab to read")

    def handle_kind(self, kind: SpreadsheetKind, options: Namespace) -> None:
        try:
            with options.file.open("rb") as file:
                content = file.read(grids.MAX_BYTES + 1)
        except OSError as error:
            raise CommandError(f"{options.file}: {error.strerror}") from None
        report = importing.run(kind, content, tab=options.tab, apply=not options.dry_run, progress=self._tell)
        self._show("")
        report.keep_first_errors(_MOST_ERRORS)
        for warning in report.warnings:
            self.stderr.write(_("Warning: {text}").format(text=warning), self.style.WARNING)
        for remark in report.errors:
            self.stderr.write(f"{remark} (--tab)" if report.tabs else str(remark))
        if report.errors:
            raise CommandError(_("Nothing was imported."))
        self._list(report)
        self.stdout.write(report.summary)
        self.stdout.write(
            _("The import is done.") if report.applied else _("Preview only: nothing was imported.")
        )

    def _tell(self, step: Step, done: int, total: int) -> None:
        texts = {
            Step.READING: _("Reading the file…"),
            Step.CHECKING: _("Rows checked: %(done)s of %(total)s.") % {"done": done, "total": total},
            Step.WRITING: _("Saving the rows…"),
        }
        self._show(texts[step])

    def _show(self, progress: str) -> None:
        """On one line of a terminal, and never in a log."""
        if self.stderr.isatty():
            self.stderr.write(f"\r{progress:60}\r", str, ending="")
            self.stderr.flush()

    def _list(self, report: Report) -> None:
        for outcome in (*report.new, *report.changed):
            self.stdout.write(f"{'+' if outcome.is_new else '~'} {outcome.name}")
            for one in outcome.differences:
                value = one.new if outcome.is_new else f"{one.old or '—'} → {one.new or '—'}"
                line = _("{label}: {value}").format(label=one.header, value=value.replace("\n", " ; "))
                self.stdout.write(f"    {line}")
