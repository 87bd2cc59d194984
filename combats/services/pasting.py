"""Accepting what was read in posts, and the other names by which posts may call a fighter."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from rpgcombat.community.names import fold
from rpgcombat.rules import codec
from rpgcombat.rules.refusals import RefusedError

from ..models import MAX_NAME, Combat, Declaration, Seat
from ..systems.registry import presenter_for
from . import declaring
from .authors import GM
from .locked import DeclinedError, LockedCombat, out_of_bounds
from .locking import lock

MAX_OTHER_NAMES = 10


@dataclass(frozen=True)
class Acceptance:
    """Actions that the GM was shown, with what they were read against."""

    fighter: int
    actions: list[object]
    line: str
    round: int
    step: int
    replaces: int
    """The revision of the fighter's declaration, or 0."""
    answers_question: bool = False
    poster: str = ""
    """A pseudonym to remember as one of the fighter's names."""
    stance: str = ""
    """A stance to set, in place of actions."""
    replaces_stance: str = ""


def accept(combat: Combat, author: GM, acceptances: Sequence[Acceptance]) -> None:
    """All or none, in the order given, which is that of the declarations (P3)."""
    with lock(combat, author) as write:
        for one in acceptances:
            _check_fresh(write, one)
        for one in acceptances:
            _record(write, one)


def _check_fresh(write: LockedCombat, one: Acceptance) -> None:
    if one.round != write.state.round:
        stale = _("This was read for round {old}, and we are now in round {new}. Paste the page again.")
        raise DeclinedError(stale.format(old=one.round, new=write.state.round), "wrong_round")
    if one.step != write.head.number:
        raise DeclinedError(
            _("The combat has moved on since this was read, so nothing was declared."), "stale"
        )
    fighter = write.fighter(one.fighter)
    if _has_changed(write.history.seat(fighter), one):
        changed = _("The declaration of {name} has changed since this was read, so nothing was declared.")
        raise DeclinedError(changed.format(name=fighter.name), "declaration_changed")


def _has_changed(seat: Seat, one: Acceptance) -> bool:
    """A change to just what is accepted does not count: Accept is pressed again when its answer is lost."""
    if one.stance:
        return seat.stance not in (one.replaces_stance, one.stance)
    row = (
        Declaration.objects.filter(seat=seat, round=one.round, extra=0).exclude(revision=one.replaces).first()
    )
    return bool(row and row.actions != one.actions)


def _record(write: LockedCombat, one: Acceptance) -> None:
    fighter = write.fighter(one.fighter)
    if one.stance:
        declaring.record_stance(write, fighter.id, one.stance)
        return
    actions = codec.load_actions(write.system, one.actions)
    try:
        declaring.record(write, fighter.id, one.round, actions, Declaration.Source.POST, one.line)
    except RefusedError as error:
        reason = presenter_for(write.combat.system).refusal_text(error.refusal)
        raise DeclinedError(
            _("{name}: {reason}").format(name=fighter.name, reason=reason), error.refusal.code
        ) from None
    seat = write.history.seat(fighter)
    names = other_names([seat])[seat.pk]
    if 0 < len(one.poster) <= MAX_NAME and fold(one.poster) not in map(fold, names):
        Seat.objects.filter(pk=seat.pk).update(other_names=[*names, one.poster][-MAX_OTHER_NAMES:])


def other_names(seats: Sequence[Seat]) -> dict[int, list[str]]:
    """By seat. A player's character keeps those that it last had."""
    earlier = Seat.objects.filter(
        character__in=[seat.character_id for seat in seats if seat.for_player], other_names__isnull=False
    )
    carried = list(earlier.order_by("-pk").values_list("pk", "character", "other_names"))

    def inherited(seat: Seat) -> list[str]:
        before = (
            names for pk, character, names in carried if character == seat.character_id and pk < seat.pk
        )
        return list(next(before, None) or ())

    return {seat.pk: inherited(seat) if seat.other_names is None else seat.other_names for seat in seats}


def set_other_names(combat: Combat, author: GM, names: Mapping[int, Sequence[str]]) -> None:
    """`names` is by fighter."""
    with lock(combat, author) as write:
        for fighter_id, given in names.items():
            if len(given) > MAX_OTHER_NAMES or not all(0 < len(name) <= MAX_NAME for name in given):
                raise out_of_bounds()
            seat = write.history.seat(write.fighter(fighter_id))
            Seat.objects.filter(pk=seat.pk).update(other_names=list(given))
