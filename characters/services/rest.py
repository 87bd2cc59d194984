"""Rest and cures between fights."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from ..batches import read_batch
from ..models.change import Cause
from ..models.character import Character, Figures
from ..refusals import Refusal, SheetRefusedError
from .permissions import check_gm

_AT_A_TIME = 200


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
    given, outcome = {one.pk: one for one in characters}, []
    pks = sorted(given)  # the order in which combats lock
    for start in range(0, len(pks), _AT_A_TIME):
        for pk, edit in read_batch(pks[start : start + _AT_A_TIME], lock=True).items():
            if edit.character.is_monster or edit.character.retired or not edit.character.approved:
                message = _("One of these sheets is no longer in play. Check the list, then try again.")
                raise SheetRefusedError(Refusal.NOT_IN_PLAY, message)
            _restore(edit.sheet, rest)
            outcome.append((given[pk], edit.conclude()))
            edit.store(author, Cause.REST, rest.note)
    return outcome


def _restore(sheet: Figures, rest: Rest) -> None:
    if sheet.is_dead:
        return
    for gauge in sheet.gauges():
        if rest.health if gauge.is_health else rest.reserves:
            sheet.set_gauge(gauge.key, gauge.maximum)
    if rest.cure:
        sheet.cure()
