"""Every write to a sheet goes through `recording`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec
from django.db import transaction
from django.db.models import F

from rpgcombat.community.models import Member

from .change_words import in_words
from .facts import Difference, Facts, Subject, common_facts, compare
from .models import Change, Character
from .registry import SYSTEMS

_APPROVED = Subject("figure", "approved")


@dataclass
class Record:
    character: Character
    differences: list[Difference] = field(default_factory=list)

    @property
    def changes(self) -> list[str]:
        """In words, once the block has ended."""
        return in_words(SYSTEMS[self.character.system], self.differences)


@contextmanager
def recording(character: Character, author: Member | None, cause: str, detail: str = "") -> Iterator[Record]:
    """Lock the sheet, and note in its history what the block changes. A new sheet is saved in the block.

    Raises ValidationError, and undoes the block, if it exceeds a limit such as P15's. `character` is
    not read again: a block that builds on its columns starts with `refresh_from_db()`.
    """
    record = Record(character)
    with transaction.atomic():
        # An update that changes nothing is the lock, on SQLite and PostgreSQL alike.
        exists = Character.objects.filter(pk=character.pk).update(revision=F("revision"))
        revision, before = _read(character) if exists else (0, {})
        yield record
        if character.pk is None:
            return
        after = _read(character)[1] if exists else _limited_facts(character)
        if not character.is_monster and after[_APPROVED]:
            # A draft counts for nothing, so approving it gains all that it holds.
            SYSTEMS[character.system].check_limits(before if before.get(_APPROVED) else {}, after)
        record.differences = compare(before, after) if exists else [Difference(Subject("created"))]
        if record.differences:
            character.revision = revision + 1
            Character.objects.filter(pk=character.pk).update(revision=character.revision)
            differences = msgspec.to_builtins(record.differences)
            character.changes.create(author=author, cause=cause, detail=detail, differences=differences)


def _read(character: Character) -> tuple[int, Facts]:
    stored = Character.objects.select_related("owner", character.system).get(pk=character.pk)
    return stored.revision, common_facts(stored) | SYSTEMS[stored.system].facts(stored.figures)


def _limited_facts(character: Character) -> Facts:
    """All that limits need of a new sheet. Its history only says that it was created."""
    own = {} if character.is_monster else SYSTEMS[character.system].facts(character.figures)
    return {_APPROVED: character.approved, **own}


def told(character: Character, change: Change) -> list[str]:
    """A past change, in the reader's language."""
    return in_words(SYSTEMS[character.system], msgspec.convert(change.differences, list[Difference]))
