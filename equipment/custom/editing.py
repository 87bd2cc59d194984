"""Adding rows to a list of a ruleset's catalogue, and changing them: in the admin or by spreadsheet."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils.translation import gettext as _

from rpgcombat.community.names import fold
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.reading import MAX_ROWS
from rpgcombat.rules.formulas.mistakes import Mistake

from ..rulesets import Ruleset
from .mistakes import explained, sentence, with_labels
from .rows import CustomRow, RowList


@dataclass(frozen=True)
class Edit:
    row: CustomRow
    """Stored or not, with its new name."""
    cells: Mapping[str, str]
    """The fields that change, by key. An empty formula goes back to the default."""


class Fault(NamedTuple):
    edit: int
    """Its place among the edits."""
    field: str | None
    """A field's key, or None for the name."""
    message: str


class _Cell(NamedTuple):
    of: str
    key: str
    text: str


def wait_for(ruleset: Ruleset) -> None:
    """Locks it. The revision is left as it is, so that no page of the editor goes stale."""
    Ruleset.objects.filter(pk=ruleset.pk).update(revision=F("revision"))


def lock(rows: RowList) -> None:
    """Other edits and publications wait. Raises ValidationError if the list was read before the last one."""
    wait_for(rows.ruleset)
    if not Ruleset.objects.filter(pk=rows.ruleset.pk, newest=rows.ruleset.newest_id).exists():
        raise ValidationError(_("A new version of the rules was published a moment ago. Try again."))


def faults(rows: RowList, edits: Sequence[Edit]) -> list[Fault]:
    """The edits are checked together, and with the rest of the catalogue."""
    stored = [row for row in rows.ruleset.rows.order_by("pk") if rows.ids.list_key(row.of)]
    return [*_name_faults(stored, edits), *_Formulas(rows, stored, edits).faults()]


def _name_faults(stored: list[CustomRow], edits: Sequence[Edit]) -> Iterator[Fault]:
    names, total = {fold(row.name): row for row in stored}, len(stored)
    for place, row in enumerate(edit.row for edit in edits):
        total += row.pk is None
        if (other := names.get(fold(row.name))) and other.pk != row.pk:
            yield Fault(place, None, other.name_taken())
        elif row.pk is None and total == max(MAX_ROWS, len(stored)) + 1:
            message = _("A ruleset has at most 5,000 rows in its catalogue, retired ones included.")
            yield Fault(place, None, message)


class _Formulas:
    """Each distinct formula is checked once, however many rows have it."""

    def __init__(self, rows: RowList, stored: list[CustomRow], edits: Sequence[Edit]) -> None:
        self.rules, ids = rows.ids.rules, rows.ids
        replaced = {edit.row.pk: edit.cells for edit in edits}
        self.kept = {
            cell: row.name
            for row in stored
            for key, text in row.fields_in(ids).items()
            if key not in replaced.get(row.pk, ())
            and self._may_fail(cell := _Cell(ids.list_key(row.of), key, text))
        }
        self.typed: dict[_Cell, list[int]] = defaultdict(list)
        for place, edit in enumerate(edits):
            for key, text in edit.cells.items():
                if text and self._may_fail(cell := _Cell(rows.key, key, text)):
                    self.typed[cell].append(place)
        self.names = {cell: edits[places[0]].row.name or "?" for cell, places in self.typed.items()}

    def _may_fail(self, cell: _Cell) -> bool:
        is_plain = cell.text.isascii() and cell.text.isdigit() and len(cell.text) < 10
        return self.rules.lists[cell.of].fields[cell.key].kind == "formula" and not is_plain

    def _mistakes(self, typed: Sequence[_Cell]) -> Sequence[Mistake]:
        # The typed ones come first, since a formula's mistake is reported at the first row that has it.
        named = [*((cell, self.names[cell][:60]) for cell in typed), *self.kept.items()]
        try:
            self.rules.checked_rows((cell.of, name, {cell.key: cell.text}) for cell, name in named)
        except RulesetError as error:
            return [with_labels(self.rules.definitions, one) for one in error.mistakes]
        return ()

    def faults(self) -> Iterator[Fault]:
        typed = list(self.typed)
        if not typed or not (mistakes := self._mistakes(typed)):
            return
        cells = {("catalogue", cell.of, self.names[cell][:60], cell.key): cell for cell in typed}
        if own := [(cells[one.place], one) for one in mistakes if one.place in cells]:
            for cell, mistake in own:
                yield from (Fault(place, cell.key, sentence(mistake)) for place in self.typed[cell])
        else:
            yield from self._blame(typed)

    def _blame(self, typed: list[_Cell]) -> Iterator[Fault]:
        """The mistake shows in another formula. The first cell with which it appears is its cause."""
        former = set(self._mistakes(()))

        def caused(last: int) -> list[Mistake]:
            return [one for one in self._mistakes(typed[: last + 1]) if one not in former]

        first = bisect_left(range(len(typed)), True, key=lambda last: bool(caused(last)))
        for cell in typed[first : first + 1]:
            reason = explained(self.rules.definitions, caused(first)[0])
            message = _("With this, another formula would be wrong. {reason}").format(reason=reason)
            yield from (Fault(place, cell.key, message) for place in self.typed[cell])


def store(rows: RowList, edit: Edit) -> None:
    fill(rows, edit)
    edit.row.save()


def fill(rows: RowList, edit: Edit) -> None:
    """The cells of fields that the newest version lacks are kept."""
    row, fields = edit.row, rows.listed.fields
    row.cells = row.cells | rows.ids.row_to_store(rows.key, edit.cells)
    for key, text in edit.cells.items():
        if not text and fields[key].kind == "formula":
            del row.cells[rows.ids.field_id(rows.key, key)]


def free_names(rows: RowList, edits: Sequence[Edit]) -> None:
    """A row whose list was removed cannot be seen. If an edit needs its name, it takes a number."""
    wanted = {fold(edit.row.name) for edit in edits}
    stored = list(rows.ruleset.rows.order_by("pk").defer("cells"))
    taken = wanted | {fold(row.name) for row in stored}
    for row in stored:
        if fold(row.name) in wanted and not rows.ids.list_key(row.of):
            names = (f"{row.name[:54]} ({number})" for number in count(2))
            row.name = next(name for name in names if fold(name) not in taken)
            taken.add(fold(row.name))
            row.save(update_fields=["name"])
