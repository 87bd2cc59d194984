"""What a player must be told: that their sheet was refused or retired, and why."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from rpgcombat.community.models import Member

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
    column, cause = ("retired", Cause.RETIREMENT) if character.retired else ("refused", Cause.REFUSAL)
    for change in character.changes.select_related("author"):
        if change.cause == cause or any(
            one.subject == Subject("figure", column) for one in differences_of(change)
        ):
            return change
    return None


def setbacks_of(member: Member) -> list[Setback]:
    """For their home page. A refusal stays until they answer it, and a retirement for a while."""
    sheets = seen_by(member).filter(Q(retired=True) | Q(refused=True), owner=member)
    recently = timezone.now() - RETIREMENT_TOLD_FOR
    return [
        Setback(sheet, change)
        for sheet in sheets
        if (change := setback_of(sheet))
        and (not sheet.retired or (change.made_at > recently and change.author != member))
    ]
