"""Rest and cures between fights."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from ..history import recording
from ..models.change import Cause
from ..models.character import Character, Figures
from ..refusals import Refusal, SheetRefusedError
from .permissions import check_gm


@dataclass(frozen=True, kw_only=True)
class Rest:
    health: bool = False
    reserves: bool = False
    """Every gauge but health."""
    cure: bool = False
    note: str = ""


@transaction.atomic
def grant_rest(
    characters: Iterable[Character], author: Member, rest: Rest
) -> list[tuple[Character, list[str]]]:
    """Returns each sheet's changes, in words. If one sheet is refused, none rests."""
    check_gm(author)
    outcome = []
    for character in sorted(set(characters), key=lambda one: one.pk):  # the order in which combats lock
        with recording(character, author, Cause.REST, rest.note) as record:
            character.refresh_from_db()
            if character.is_monster or character.retired or not character.approved:
                message = _("One of these sheets is no longer in play. Check the list, then try again.")
                raise SheetRefusedError(Refusal.NOT_IN_PLAY, message)
            _restore(character.figures, rest)
        outcome.append((character, record.changes))
    return outcome


def _restore(sheet: Figures, rest: Rest) -> None:
    if sheet.is_dead:
        return
    for gauge in sheet.gauges():
        if rest.health if gauge.is_health else rest.reserves:
            sheet.set_gauge(gauge.key, gauge.maximum)
    if rest.cure:
        sheet.cure()
    sheet.save()
