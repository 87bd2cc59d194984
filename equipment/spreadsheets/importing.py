"""A preview is the import itself, rolled back: it cannot differ from what a confirmation does."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from time import monotonic

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model
from django.utils import translation
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.community.models import Member
from rpgcombat.community.names import fold

from .columns import Column, LeftAlone
from .grids import Cell, RefusedFileError, Remark, Shown, Unreadable
from .headers import FileTable, TableFinder
from .kind import SpreadsheetKind, Values
from .reports import Difference, Outcome, Report

MAX_ERRORS = 100
_TOTAL = re.compile(r"((sous|sub|grand)[ -]?)?(total|totaux|totals|moyenne|average)( general)? ?:?")
_RULER = re.compile(r"[-–—=_*`~#.]+")


def run(
    kind: SpreadsheetKind,
    content: bytes,
    *,
    author: Member | None = None,
    tab: str = "",
    apply: bool = False,
    previewed: str | None = None,
    seconds: float = math.inf,
) -> Report:
    """With `apply`, keep it all if there is no error, and if it still has the fingerprint `previewed`.

    It is an error to need more than `seconds`: on SQLite, every other write waits meanwhile.
    """
    columns = kind.columns()
    try:
        table = TableFinder(kind, columns).table_in(content, tab)
    except RefusedFileError as refusal:
        return Report(errors=[refusal.remark], tabs=refusal.tabs)
    report = Report(errors=table.errors, warnings=table.warnings)
    if not report.errors:
        with transaction.atomic():
            _Import(kind, columns, table, report, author).write_all(seconds)
            report.applied = apply and not report.errors and previewed in (None, report.fingerprint)
            transaction.set_rollback(not report.applied)
    for remarks in (report.errors, report.warnings):
        remarks.sort(key=lambda remark: (remark.row or 0, remark.column or 0))
    if len(report.errors) >= MAX_ERRORS:
        report.errors[MAX_ERRORS:] = [Remark(_("There may be more errors. Correct these first."))]
    return report


@dataclass
class _FileLine:
    number: int
    cells: dict[str, Cell]
    before: dict[str, str] = field(default_factory=dict)
    write: Callable[[], object] | None = None
    row: Model | None = None
    values: Values = field(default_factory=dict)


def _text(shown: Shown) -> str:
    return number_format(shown) if isinstance(shown, Decimal) else str(shown)


class _Import:
    def __init__(
        self,
        kind: SpreadsheetKind,
        columns: list[Column],
        table: FileTable,
        report: Report,
        author: Member | None,
    ) -> None:
        self.kind, self.table, self.report, self.author = kind, table, report, author
        self.start = monotonic()
        self.columns = {column.key: column for column in columns}
        self.changed: list[Model] = []
        self.taken: dict[object, int] = {}
        self.existing: dict[tuple[str, ...], list[Model]] = defaultdict(list)
        for row in kind.in_order():
            self.existing[self._identity(self._shown(row, kind.identity))].append(row)

    def write_all(self, seconds: float) -> None:
        places = self.table.places
        lines = [
            _FileLine(
                number, {key: cells[place] if place < len(cells) else "" for key, place in places.items()}
            )
            for number, cells in self.table.lines().items()
        ]
        self.has_figures = any(
            sum(map(bool, line.cells.values())) > len(self.kind.identity) for line in lines
        )
        # Half of the time is kept for writing, to learn how many rows do fit.
        for line in self._within(seconds / 2, lines):
            self._attempt(self._prepare, line)
        lines = self._sound_together([line for line in lines if line.write])
        self._lock([line.row.pk for line in lines if line.row])
        # A line may need what one further down gives up, such as a rare item: it has a second chance.
        waiting: list[_FileLine] = []
        for line in self._within(seconds, lines):
            if len(waiting) + len(self.report.errors) >= MAX_ERRORS or not self._written(line):
                waiting.append(line)
        for line in self._within(seconds, waiting):
            self._attempt(self._write, line)
        self.report.warnings += map(Remark, self.kind.consequences(self.changed))
        self.report.outcomes.sort(key=lambda outcome: outcome.row)
        if self.report.out_of_time:
            self.report.errors.append(self._too_long())

    def _sound_together(self, lines: list[_FileLine]) -> list[_FileLine]:
        errors = self.kind.check_together([(line.row, line.values) for line in lines]) if lines else ()
        for place, error in errors:
            self._refuse(lines[place], error)
            lines[place].write = None
        return [line for line in lines if line.write]

    def _within(self, seconds: float, lines: list[_FileLine]) -> Iterator[_FileLine]:
        for line in lines:
            if monotonic() - self.start > seconds:
                self.report.out_of_time = True
                return
            yield line

    def _too_long(self) -> Remark:
        text = _(
            "This file takes too long to import from this page, and would hold up the other members. "
            "Rows that fitted in the time allowed: {done} of {total}. Split it into smaller files, "
            "or have it imported on the server with “rpgcombat import {kind}”."
        )
        done, total = len(self.report.outcomes), len(self.table.lines())
        return Remark(text.format(done=done, total=total, kind=self.kind.key))

    def _lock(self, pks: list[object]) -> None:
        """In the order that combats lock sheets, whatever the file's: two orders could deadlock."""
        rows = self.kind.rows().model._base_manager.filter(pk__in=pks).order_by("pk")
        list(rows.select_for_update(no_key=True).values_list("pk"))

    def _written(self, line: _FileLine) -> bool:
        try:
            self._write(line)
        except ValidationError:
            return False
        return True

    def _attempt(self, step: Callable[[_FileLine], None], line: _FileLine) -> None:
        if len(self.report.errors) >= MAX_ERRORS:
            return
        try:
            step(line)
        except ValidationError as error:
            self._refuse(line, error)

    def _refuse(self, line: _FileLine, error: ValidationError) -> None:
        by_key = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
        for key, messages in by_key.items():
            self.report.errors += [self._remark(message, line, key) for message in messages]
        if line.row:  # the cause may be in the row that it would change
            self._warn(line, self.kind.caution(line.row))

    def _warn(self, line: _FileLine, *texts: str) -> None:
        self.report.warnings += [self._remark(text, line, self.kind.identity[0]) for text in texts if text]

    def _remark(self, text: str, line: _FileLine, key: str) -> Remark:
        if key in self.columns and key not in self.table.places:
            text = _("{header} (no such column in the file): {text}").format(
                header=self.columns[key].header, text=text
            )
        return self.table.remark(text, line.number, self.table.places.get(key))

    def _shown(self, row: Model, keys: tuple[str, ...] = ()) -> dict[str, str]:
        return {key: _text(show(row)) for key in keys or self.columns if (show := self.columns[key].show)}

    def _identity(self, values: Mapping[str, object]) -> tuple[str, ...]:
        return tuple(fold(str(values[key])) for key in self.kind.identity)

    def _name(self, shown: dict[str, str]) -> str:
        return " ".join(shown[key] for key in self.kind.identity)

    def _read(self, line: _FileLine, keys: list[str]) -> dict[str, object]:
        values: dict[str, object] = {}
        errors = {}
        for key in keys:
            try:
                if isinstance(cell := line.cells[key], Unreadable):
                    if not (cell.formula and self.columns[key].takes_formulas):
                        raise ValidationError(cell.reason)
                    cell = cell.formula
                value = self.columns[key].read(cell)
                if key in self.kind.identity and (value in ("", None) or isinstance(value, LeftAlone)):
                    raise ValidationError(_("This cell is empty, but the rest of the row is not."))
            except ValidationError as error:
                errors[key] = error.messages
                continue
            if not isinstance(value, LeftAlone):
                values[key] = value
            elif value.warning:
                self.report.warnings.append(self._remark(value.warning, line, key))
                if Remark(value.advice) not in self.report.warnings:
                    self.report.warnings.insert(0, Remark(value.advice))
        if errors:
            raise ValidationError(errors)
        return values

    def _as_exported(self, line: _FileLine, row: Model) -> bool:
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                shown = self._shown(row)
                if all(
                    shown.get(key) in (cell, cell or str(self.columns[key].once_blank))
                    for key, cell in line.cells.items()
                ):
                    return True
        return False

    def _match(self, line: _FileLine, identity: tuple[str, ...]) -> Model | None:
        rows, first = self.existing.get(identity, []), self.kind.identity[0]
        if len(rows) > 1:
            rows = [row for row in rows if row not in self.taken and self._as_exported(line, row)]
            if not rows:
                message = _(
                    "This name is ambiguous: the site has it several times. Rename one of them there."
                )
                raise ValidationError({first: message})
        if (other := self.taken.setdefault(rows[0] if rows else identity, line.number)) != line.number:
            raise ValidationError(
                {first: _("Row {row} has the same name. Keep only one of them.").format(row=other)}
            )
        return rows[0] if rows else None

    def _prepare(self, line: _FileLine) -> None:
        identity = self._read(line, list(self.kind.identity))
        others = [key for key in line.cells if key not in identity]
        if self._identity(identity) not in self.existing and self._is_decoration(line, others):
            return
        if row := self._match(line, self._identity(identity)):
            line.row, line.before = row, self._shown(row)
            if self._as_exported(line, row):
                self.report.outcomes.append(Outcome(line.number, self._name(line.before)))
                return
        line.values = ({} if row else identity) | self._read(line, others)
        line.write = self.kind.prepare(row, line.values, self.author)

    def _is_decoration(self, line: _FileLine, others: list[str]) -> bool:
        """Whether a line that would be new is a total, a ruler or a heading."""
        name = fold(str(line.cells[self.kind.identity[0]]))
        bare = len(others) > 1 and not any(line.cells[key] for key in others)
        decoration = bool(_TOTAL.fullmatch(name) or (bare and _RULER.fullmatch(name)))
        if decoration:
            text = _("This row looks like a total or a divider, and is not imported.")
            self.report.warnings.append(Remark(text, line.number))
        elif heading := bare and self.has_figures:
            text = _(
                "This row has only a name, like a heading, and is not imported. To keep it, fill in a cell."
            )
            self.report.warnings.append(Remark(text, line.number))
        return decoration or heading

    def _write(self, line: _FileLine) -> None:
        if not line.write:
            return
        with transaction.atomic():
            after = self._shown(self.kind.rows().get(pk=line.write()))
            differences = tuple(
                Difference(self.columns[key].header, line.before.get(key, ""), text)
                for key, text in after.items()
                if text != line.before.get(key, "") and (line.before or self._worth_showing(key, text, line))
            )
            transaction.set_rollback(after == line.before)  # leaves no trace in a sheet's history
        if line.row and differences:
            self.changed.append(line.row)
            self._warn(line, self.kind.caution(line.row), self.kind.undone(line.row))
        self.report.outcomes.append(Outcome(line.number, self._name(after), not line.before, differences))

    def _worth_showing(self, key: str, text: str, line: _FileLine) -> bool:
        """Of a new row: what the file gives, and the figures that it starts with."""
        if key in self.kind.identity:
            return False
        return bool(line.cells.get(key)) or text not in ("0", pgettext("cell", "no"))
