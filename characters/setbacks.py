"""What a player must be told: that their sheet was refused or retired, and why."""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Prefetch, Q
from django.utils import timezone

from rpgcombat.community.models import Member
from rpgcombat.community.sorting import Folded

from .facts import Subject
from .history import differences_of
from .models.change import Cause, Change
from .models.character import Character
from .search import seen_by

RETIREMENT_TOLD_FOR = timedelta(days=30)


class Setback(NamedTuple):
    character: Character
    change: Change


def setback_of(character: Character) -> Change | None:
    """The change that left the sheet retired or refused, if it still is."""
    if not (character.retired or character.refused):
        return None
    return _setback_among(character.changes.select_related("author"), character)


def setbacks_of(member: Member) -> list[Setback]:
    """For their home page. A refusal stays until they answer it, and a retirement for a while."""
    told = Q(character__retired=False) | Q(made_at__gt=timezone.now() - RETIREMENT_TOLD_FOR)
    changes = Prefetch("changes", Change.objects.filter(told).select_related("author"))
    sheets = seen_by(member).filter(Q(retired=True) | Q(refused=True), owner=member)
    return [
        Setback(sheet, change)
        for sheet in sheets.prefetch_related(changes).order_by(Folded("name"), "pk")
        if (change := _setback_among(sheet.changes.all(), sheet))
        and not (sheet.retired and change.author == member)
    ]


def _setback_among(changes: Iterable[Change], character: Character) -> Change | None:
    column, cause = ("retired", Cause.RETIREMENT) if character.retired else ("refused", Cause.REFUSAL)
    for change in changes:
        if change.cause == cause or any(
            one.subject == Subject("figure", column) for one in differences_of(change)
        ):
            return change
    return None
