"""A sheet's history. A service makes its write inside `recording`, through `batches`, or as an import."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from .change_words import in_words
from .facts import Difference, Facts, Subject, common_facts, compare
from .models import Change, Character
from .refusals import Refusal, SheetDeniedError
from .registry import SYSTEMS
from .signals import owner_replaced

_APPROVED = Subject("figure", "approved")


@dataclass
class Record:
    character: Character
    stored: Character | None = None
    """The sheet as it was once locked; None for a new one."""
    differences: list[Difference] = field(default_factory=list)

    @property
    def changes(self) -> list[str]:
        """In words, once the block has ended."""
        return in_words(SYSTEMS[self.character.system], self.differences)


@contextmanager
def recording(
    character: Character, author: Member | None, cause: str, detail: str = "", *, reason: str = ""
) -> Iterator[Record]:
    """Lock the sheet, and note in its history what the block changes. A new sheet is saved in the block.

    Raises ValidationError, and undoes the block, if it exceeds a limit such as P15's. `character` is
    not read again: a block that builds on its columns starts with `refresh_from_db()`. A `reason` is noted
    even if nothing changes.
    """
    with transaction.atomic():
        # An update that changes nothing is the lock, on SQLite and PostgreSQL alike.
        exists = Character.objects.filter(pk=character.pk).update(revision=F("revision"))
        if character.pk and not exists:
            raise SheetDeniedError(Refusal.GONE, _("That sheet no longer exists."))
        record = Record(character, _read(character) if exists else None)
        revision, before = (record.stored.revision, _facts(record.stored)) if record.stored else (0, {})
        yield record
        if character.pk is None:
            return
        now = _read(character) if exists else None
        after = _facts(now) if now else _limited_facts(character)
        if now and record.stored and record.stored.owner_id != now.owner_id:
            owner_replaced.send(Character, characters=[record.stored], author=author)
        if not character.is_monster and after[_APPROVED]:
            # A draft counts for nothing, so approving it gains all that it holds.
            SYSTEMS[character.system].check_limits(before if before.get(_APPROVED) else {}, after)
        record.differences = compare(before, after) if exists else [Difference(Subject("created"))]
        if record.differences or reason:
            character.revision = revision + 1
            Character.objects.filter(pk=character.pk).update(revision=character.revision)
            note_change(character, record.differences, author, cause, detail, reason)


def note_change(
    character: Character,
    differences: list[Difference],
    author: Member | None,
    cause: str,
    detail: str,
    reason: str = "",
) -> None:
    stored = msgspec.to_builtins(differences)
    character.changes.create(author=author, cause=cause, detail=detail, reason=reason, differences=stored)


def _read(character: Character) -> Character:
    relation = SYSTEMS[character.system].model.relation()
    return Character.objects.select_related("owner", "ruleset__newest", relation).get(pk=character.pk)


def _facts(character: Character) -> Facts:
    return common_facts(character) | SYSTEMS[character.system].facts(character)


def _limited_facts(character: Character) -> Facts:
    """All that limits need of a new sheet. Its history only says that it was created."""
    own = {} if character.is_monster else SYSTEMS[character.system].facts(character)
    return {_APPROVED: character.approved, **own}


def told(character: Character, change: Change) -> list[str]:
    """A past change, in the reader's language."""
    return in_words(SYSTEMS[character.system], differences_of(change))


def reversal(character: Character, differences: list[Difference]) -> tuple[Change | None, list[Difference]]:
    """The newest change that `differences` would undo, and those that put something back as it once was."""
    changes = character.changes.order_by("pk")
    replaced = {(one.subject, one.before): past for past in changes for one in differences_of(past)}
    back = [one for one in differences if (one.subject, one.after) in replaced]
    undone = (replaced[one.subject, one.after] for one in back)
    return max(undone, key=lambda change: change.pk, default=None), back


def differences_of(change: Change) -> list[Difference]:
    return msgspec.convert(change.differences, list[Difference])
