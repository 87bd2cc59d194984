"""Pausing a combat, what one absent fighter does, and a deadline that passes."""

from django.utils import timezone
from django.utils.translation import gettext as _

from ..models import Absence, Combat, Pause, Seat
from . import pacing
from .authors import GM, Site
from .locked import DeclinedError, not_allowed, out_of_bounds
from .locking import lock


def pause(combat: Combat, author: GM) -> None:
    """Players can still declare, but nothing is played unless a GM plays it."""
    with lock(combat, author) as write:
        if not write.combat.moves_by_itself:
            raise DeclinedError(_("This combat only moves when a GM resolves a round."), "no_change")
        write.combat.pause = Pause.BY_GM
        write.tell_players()


def resume(combat: Combat, author: GM) -> None:
    with lock(combat, author) as write:
        if not write.combat.pause:
            raise DeclinedError(_("This combat is not paused."), "no_change")
        write.combat.pause, write.combat.silent_rounds = "", 0
        write.tell_players()


def set_absence(combat: Combat, author: GM, fighter_id: int, absence: str) -> None:
    """With no `absence`, the fighter does as the combat says."""
    with lock(combat, author) as write:
        seat = write.history.seat(write.fighter(fighter_id))
        if not seat.for_player:
            raise not_allowed()
        if absence and absence not in Absence.values:
            raise out_of_bounds()
        seat.absence = absence
        Seat.objects.filter(pk=seat.pk).update(absence=absence)
        if not write.combat.is_held:  # it may be a fighter whom players have yet to see
            write.tell_players()


def pass_deadline(combat: Combat) -> None:
    """Checked under the lock, so that of several workers only the first plays."""
    with lock(combat, Site(), by=(Site,)) as write:
        if not write.combat.on_the_clock or write.combat.deadline > timezone.now():
            raise DeclinedError("The deadline has not passed.", "not_due")
        pacing.play_overdue(write)
