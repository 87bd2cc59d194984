"""What a file would do, worked out by reading only. See "Spreadsheets" in docs/architecture.md."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils import translation
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.community.names import fold

from .columns import Column, LeftAlone
from .grids import Cell, Remark, Shown, Unreadable
from .headers import FileTable
from .kind import AT_ONCE, Batch, SpreadsheetKind
from .reports import Difference, Outcome, Report
from .writes import Writes

MAX_ERRORS = 10_000
_TOTAL = re.compile(r"((sous|sub|grand)[ -]?)?(total|totaux|totals|moyenne|average)( general)? ?:?")
_RULER = re.compile(r"[-–—=_*`~#.]+")

Identity = tuple[str, ...]


@dataclass
class _FileLine:
    number: int
    cells: dict[str, Cell]
    identity: dict[str, object] = field(default_factory=dict)
    caution: str = ""
    """About the row that it is for."""


def _text(shown: Shown) -> str:
    return number_format(shown) if isinstance(shown, Decimal) else str(shown)


def _folded(texts: Iterable[object]) -> Identity:
    return tuple(fold(str(text)) for text in texts)


class Plan:
    def __init__(self, kind: SpreadsheetKind, batch: Batch, columns: list[Column], table: FileTable) -> None:
        self.kind, self.batch, self.table = kind, batch, table
        self.report = Report(errors=table.errors, warnings=table.warnings)
        self.writes = Writes()
        self.changed_keys: list[int] = []
        self._columns = {column.key: column for column in columns}
        self._headers = {column.key: column.header for column in columns}
        self._noughts = ("0", pgettext("cell", "no"))
        self._existing = self._stored_keys()
        self._taken: dict[int | Identity, int] = {}
        self._advised: set[str] = set()

    def work_out(self, tell: Callable[[int, int], None]) -> None:
        """`tell` is given how many lines are done, and of how many."""
        lines, places = self.table.lines(), self.table.places.values()
        filled = (sum(map(bool, (cells[at] for at in places if at < len(cells)))) for cells in lines.values())
        self._has_figures = any(count > len(self.kind.identity) for count in filled)
        numbers = list(lines)
        for start in range(0, len(numbers), AT_ONCE):
            tell(start, len(numbers))
            self._take([self._line(number) for number in numbers[start : start + AT_ONCE]])
        tell(len(numbers), len(numbers))
        for number, error in self.batch.faults():
            self._refuse(self._line(number), error)
        self.report.warnings += map(Remark, self.batch.consequences())
        remarked = {one.row for one in (*self.report.errors, *self.report.warnings)}
        self.report.names = {one: self._written_name(self._line(one)) for one in numbers if one in remarked}

    def is_current(self) -> bool:
        """Under the lock: whether the site is still as the plan found it, wherever that matters."""
        stored = self._stored_keys()
        return self.batch.is_current() and not any(name in stored for name in self._taken)

    def _stored_keys(self) -> dict[Identity, list[int]]:
        keys = defaultdict(list)
        for pk, *texts in self.kind.rows().order_by("pk").values_list("pk", *self.kind.identity_fields):
            keys[_folded(texts)].append(pk)
        return dict(keys)

    def _line(self, number: int) -> _FileLine:
        cells, places = self.table.grid.rows[number], self.table.places
        return _FileLine(number, {key: cells[at] if at < len(cells) else "" for key, at in places.items()})

    def _take(self, lines: list[_FileLine]) -> None:
        named = [line for line in lines if self._attempt(self._identify, line)]
        keys = {pk for line in named for pk in self._existing.get(_folded(line.identity.values()), ())}
        self._rows = self.kind.rows().in_bulk(keys - self._taken.keys())
        for line in named:
            self._attempt(self._stage, line)

    def _attempt(self, step: Callable[[_FileLine], None], line: _FileLine) -> bool:
        if len(self.report.errors) >= MAX_ERRORS:
            return False
        try:
            step(line)
        except ValidationError as error:
            self._refuse(line, error)
            return False
        return True

    def _refuse(self, line: _FileLine, error: ValidationError) -> None:
        by_key = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
        for key, messages in by_key.items():
            self.report.errors += [self._remark(message, line, key) for message in messages]
        self._warn(line, line.caution)  # the cause may be in the row that it would change

    def _warn(self, line: _FileLine, *texts: str) -> None:
        self.report.warnings += [self._remark(text, line, self.kind.identity[0]) for text in texts if text]

    def _remark(self, text: str, line: _FileLine, key: str) -> Remark:
        if key in self._columns and key not in self.table.places:
            text = _("{header} (no such column in the file): {text}").format(
                header=self._headers[key], text=text
            )
        return self.table.remark(text, line.number, self.table.places.get(key))

    def _shown(self, row: Model) -> dict[str, str]:
        return {key: _text(column.show(row)) for key, column in self._columns.items() if column.show}

    def _name(self, shown: Mapping[str, str]) -> str:
        return " ".join(shown[key] for key in self.kind.identity)

    def _written_name(self, line: _FileLine) -> str:
        cells = (line.cells[key] for key in self.kind.identity)
        return " ".join(cell for cell in cells if isinstance(cell, str))

    def _read(self, line: _FileLine, keys: Iterable[str]) -> dict[str, object]:
        values: dict[str, object] = {}
        errors = {}
        for key in keys:
            try:
                if isinstance(cell := line.cells[key], Unreadable):
                    if not (cell.formula and self._columns[key].takes_formulas):
                        raise ValidationError(cell.reason)
                    cell = cell.formula
                value = self._columns[key].read(cell)
                if key in self.kind.identity and (value in ("", None) or isinstance(value, LeftAlone)):
                    raise ValidationError(_("This cell is empty, but the rest of the row is not."))
            except ValidationError as error:
                errors[key] = error.messages
                continue
            if not isinstance(value, LeftAlone):
                values[key] = value
            elif value.warning:
                self.report.warnings.append(self._remark(value.warning, line, key))
                if value.advice not in self._advised:
                    self._advised.add(value.advice)
                    self.report.warnings.insert(0, Remark(value.advice))
        if errors:
            raise ValidationError(errors)
        return values

    def _as_exported(self, line: _FileLine, row: Model) -> bool:
        columns = [(self._columns[key], cell) for key, cell in line.cells.items()]
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                if all(
                    one.show and _text(one.show(row)) in (cell, cell or str(one.once_blank))
                    for one, cell in columns
                ):
                    return True
        return False

    def _identify(self, line: _FileLine) -> None:
        line.identity = self._read(line, self.kind.identity)

    def _match(self, line: _FileLine, identity: Identity) -> Model | None:
        keys, first = self._existing.get(identity, []), self.kind.identity[0]
        if len(keys) > 1:
            free = (pk for pk in keys if pk in self._rows and pk not in self._taken)
            if not (keys := [pk for pk in free if self._as_exported(line, self._rows[pk])]):
                message = _(
                    "This name is ambiguous: the site has it several times. Rename one of them there."
                )
                raise ValidationError({first: message})
        if (other := self._taken.setdefault(keys[0] if keys else identity, line.number)) != line.number:
            raise ValidationError(
                {first: _("Row {row} has the same name. Keep only one of them.").format(row=other)}
            )
        return self._rows.get(keys[0]) if keys else None  # it may just have been deleted

    def _stage(self, line: _FileLine) -> None:
        identity = _folded(line.identity.values())
        others = [key for key in line.cells if key not in line.identity]
        if identity not in self._existing and self._is_decoration(line, others):
            return
        row = self._match(line, identity)
        before = self._shown(row) if row else {}
        if row and self._as_exported(line, row):
            self.report.outcomes.append(Outcome(line.number, self._name(before)))
            return
        line.caution = self.kind.caution(row) if row else ""
        values = ({} if row else line.identity) | self._read(line, others)
        stored = self.writes.snapshot(row) if row else {}
        staged = self.batch.stage(line.number, row, values)
        after = self._shown(staged)
        if after != before:
            self._warn(line, line.caution, *self.batch.keep(line.number, staged))
            self.writes.add(stored, self.writes.snapshot(staged))
            self.changed_keys += [row.pk] if row else []
        differences = tuple(
            Difference(self._headers[key], before.get(key, ""), text)
            for key, text in after.items()
            if text != before.get(key, "") and (row or self._worth_showing(key, text, line))
        )
        self.report.outcomes.append(Outcome(line.number, self._name(after), not row, differences))

    def _is_decoration(self, line: _FileLine, others: list[str]) -> bool:
        """Whether a line that would be new is a total, a ruler or a heading."""
        name = fold(str(line.cells[self.kind.identity[0]]))
        bare = len(others) > 1 and not any(line.cells[key] for key in others)
        decoration = bool(_TOTAL.fullmatch(name) or (bare and _RULER.fullmatch(name)))
        if decoration:
            text = _("This row looks like a total or a divider, and is not imported.")
            self.report.warnings.append(Remark(text, line.number))
        elif heading := bare and self._has_figures:
            text = _(
                "This row has only a name, like a heading, and is not imported. To keep it, fill in a cell."
            )
            self.report.warnings.append(Remark(text, line.number))
        return decoration or heading

    def _worth_showing(self, key: str, text: str, line: _FileLine) -> bool:
        """Of a new row: what the file gives, and the figures that it starts with."""
        return key not in self.kind.identity and (bool(line.cells.get(key)) or text not in self._noughts)
