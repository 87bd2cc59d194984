"""A spreadsheet's changes to sheets. It does in bulk what `history.recording` does for one."""

from collections.abc import Iterator, Sequence
from typing import Any
from zoneinfo import ZoneInfo

import msgspec
from django.core.exceptions import ValidationError
from django.db.models import Max, Model, QuerySet
from django.utils.formats import date_format
from django.utils.timezone import localtime, now
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from equipment import staging
from equipment.spreadsheets.kind import Batch, SpreadsheetKind, Values
from rpgcombat.community.models import Forum, Member

from ..change_words import in_words
from ..facts import Difference, Facts, Subject, common_facts, compare
from ..history import reversal
from ..models.change import Cause, Change
from ..models.character import Character
from ..models.own_fields import OwnField
from ..refusals import Refusal, SheetRefusedError
from ..registry import SYSTEMS
from ..signals import fixed_owners, owner_replaced
from ..spreadsheets.sheets import Move, SheetColumns
from .permissions import check_gm, check_system_offered


class SheetBatch(Batch):
    def __init__(self, kind: SpreadsheetKind, columns: SheetColumns, author: Member | None) -> None:
        if author:
            check_gm(author)
        super().__init__(kind, author)
        self.columns = columns
        self._fixed = self._fixed_owners()
        self._revisions: dict[int, int] = {}
        self._former: list[Character] = []
        """The sheets that change hands, each with its former owner."""
        self._moves: list[Move] = []
        self._may_add = False
        self._planned_at = now()

    def basis(self) -> list[QuerySet[Model]]:
        return [*super().basis(), OwnField.objects.all(), Member.objects.only("username")]

    def _fixed_owners(self) -> dict[int, str]:
        answers: list[Any] = fixed_owners.send(Character, author=self.author) if self.author else []
        return {pk: reason for _receiver, reasons in answers for pk, reason in reasons.items()}

    def stage(self, line: int, row: Character | None, values: Values) -> Character:
        book = self.columns.rulebook
        if not (row or self._may_add):
            self._check_may_add()
        self.columns.check(row, values)
        self._before: Facts = _facts(row) if row else {}
        self._limited, self._owner = (self.columns.limited(row), row.owner_id) if row else ({}, None)
        character = row or staging.new(
            Character(system=book.system, ruleset=book.ruleset, is_monster=self.columns.monsters)
        )
        self.columns.stage(character, values, not row)
        if character.owner_id != self._owner and (reason := self._fixed.get(character.pk)):
            raise SheetRefusedError(Refusal.RIVAL, reason)
        return character

    def _check_may_add(self) -> None:
        if self.author:
            check_system_offered(self.columns.rulebook, self.author)
        self._may_add = True

    def keep(self, line: int, row: Character) -> list[str]:
        if (limited := self.columns.limited(row)) or self._limited:
            self._moves.append(Move(line, row.pk, row.name, self._limited, limited))
        if not self._before:
            self._record(row, [Difference(Subject("created"))])
            return []
        self._revisions[row.pk] = row.revision
        if row.owner_id != self._owner:
            self._former.append(Character(pk=row.pk, name=row.name, owner_id=self._owner))
        differences = compare(self._before, _facts(row))
        warning = _undoing(row, differences)
        self._record(row, differences)
        return [warning]

    def _record(self, character: Character, differences: list[Difference]) -> None:
        if differences:
            character.revision += 1
            told = msgspec.to_builtins(differences)
            change = Change(character=character, author=self.author, cause=Cause.IMPORT, differences=told)
            change.made_at = self._planned_at
            staging.hold(character, "changes", [staging.new(change)])

    def faults(self) -> Iterator[tuple[int, ValidationError]]:
        return self.columns.over_limits(self._moves)

    def lock(self, keys: Sequence[int]) -> None:
        super().lock(keys)
        self._last_change = Change.objects.aggregate(last=Max("pk", default=0))["last"]
        list(OwnField.in_use().select_for_update(no_key=True))
        if self._moves:
            self.columns.lock_limits()
        if self._may_add:
            self._check_may_add()

    def check_author(self) -> None:
        if not self.columns.rulebook.is_published:
            super().check_author()
        elif self.author:
            check_gm(self.author)

    def is_current(self) -> bool:
        revisions = Character.objects.filter(pk__in=self._revisions).order_by().values_list("pk", "revision")
        fixed = self._fixed_owners() if self._former else {}
        return (
            super().is_current()
            and dict(revisions) == self._revisions
            and not any(one.pk in fixed for one in self._former)
            and not any(self.faults())
        )

    def finish(self) -> None:
        # A sheet may have joined a combat since the plan, whose end must see that it has changed.
        written = Change.objects.filter(
            pk__gt=self._last_change, cause=Cause.IMPORT, made_at=self._planned_at
        )
        written.update(made_at=now())
        if self._former:  # with no author, whose right to it has been checked
            owner_replaced.send(Character, characters=self._former, author=None)


def _facts(character: Character) -> Facts:
    values = sorted(character.own_values.all(), key=lambda one: one.field_id)
    shown = (one for one in values if not one.field.removed)
    return common_facts(character, shown) | SYSTEMS[character.system].facts(character)


def _undoing(character: Character, differences: list[Difference]) -> str:
    """Told from the sheet's history, since a file does not say how old it is."""
    change, put_back = reversal(character, differences)
    if not change:
        return ""
    words = in_words(SYSTEMS[character.system], put_back)
    made_at = localtime(change.made_at, ZoneInfo(Forum.current_zone()))  # a long file has no request
    return _(
        "“{name}” has changed on the site ({cause}, {date}), and this row puts back earlier values. "
        "{values}. If that is not what you want, export again and edit the new file."
    ).format(
        name=character.name,
        cause=change.get_cause_display(),
        date=date_format(made_at, "SHORT_DATETIME_FORMAT"),
        values=pgettext("between the items of a list", "; ").join(words),
    )
