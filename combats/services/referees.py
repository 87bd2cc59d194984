"""What a GM does for a fight that has none: answer a call, and approve or refuse real stakes."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ..access import gms_of
from ..models import Combat, Kind
from ..models.challenges import StakesDecision
from . import ending, pacing
from .authors import GM, Player, Referee
from .locked import DeclinedError, LockedCombat, not_allowed
from .locking import lock


def is_refereed(combat: Combat) -> bool:
    """A GM who has since lost the role does not count."""
    return combat.has_gm and gms_of(combat).exists()


def call(combat: Combat, author: Player) -> None:
    with lock(combat, author, by=(Player,)) as write:
        locked = write.combat
        if locked.kind != Kind.DUEL:
            raise not_allowed()
        if is_refereed(locked):
            raise DeclinedError(_("This duel already has a GM."), "no_change")
        locked.gm, locked.gm_called_at = None, locked.gm_called_at or timezone.now()
        write.tell_players()


def cancel_call(combat: Combat, author: Player) -> None:
    with lock(combat, author, by=(Player,)) as write:
        if write.combat.has_gm:
            raise DeclinedError(_("This duel already has a GM."), "no_change")
        if write.state.question and not write.system.choices(write.state):
            raise DeclinedError(_("The round cannot go on without a GM's ruling."), "needs_a_gm")
        write.combat.gm_called_at = None
        write.tell_players()


def answer_call(combat: Combat, author: Referee) -> None:
    """The first to answer becomes the combat's GM."""
    with lock(combat, author, by=(Referee,)) as write:
        locked = write.combat
        if locked.gm:
            raise DeclinedError(_("{name} already runs this fight.").format(name=locked.gm), "answered")
        if not locked.gm_called_at:
            raise DeclinedError(_("Nobody is calling for a GM in this fight."), "not_called")
        locked.gm, locked.gm_called_at = author.member, None
        write.tell_players()


@transaction.atomic
def preview_stakes(combat: Combat, author: Referee) -> list[ending.SheetUpdate]:
    """Does to the sheets what `approve_stakes` would, then rolls it back."""
    with lock(Combat.objects.get(pk=combat.pk), author, by=(Referee,), ended=True) as write:
        _check_awaited(write)
        updates = ending.update_sheets(write.history, write.state, author.member)
    transaction.set_rollback(True)
    return updates


def approve_stakes(combat: Combat, author: Referee, previewed: str) -> None:
    """Refused unless the sheets change as the `ending.fingerprint` that was `previewed`."""
    with lock(combat, author, by=(Referee,), ended=True) as write:
        _check_awaited(write)
        ending.check_previewed(ending.update_sheets(write.history, write.state, author.member), previewed)
        _decide(write, approved=True)


def refuse_stakes(combat: Combat, author: Referee) -> None:
    with lock(combat, author, by=(Referee,), ended=True) as write:
        _check_awaited(write)
        _decide(write, approved=False)


def end_without_stakes(combat: Combat, author: GM) -> None:
    """A duel's own GM ends it early, and lets nothing reach the sheets."""
    with lock(combat, author) as write:
        if not write.combat.has_real_stakes:
            raise not_allowed()
        pacing.end(write)
        _decide(write, approved=False)


def _check_awaited(write: LockedCombat) -> None:
    if not write.combat.awaits_approval:
        raise DeclinedError(_("Nothing was done: these stakes are not waiting for a decision."), "no_change")


def _decide(write: LockedCombat, *, approved: bool) -> None:
    StakesDecision.objects.create(combat=write.combat, approved=approved, gm=write.author.member)
    write.combat.awaits_approval = False
    write.tell_players()
