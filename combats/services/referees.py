"""What a GM does for a fight that has none: answer a call, and approve or refuse real stakes."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from .. import deadlines
from ..access import gms_of
from ..history import History
from ..models import Combat, Kind, Pause
from ..models.challenges import MAX_REASON, CallForGM, StakesDecision
from . import ending, pacing
from .authors import GM, Player, Referee
from .locked import DeclinedError, LockedCombat, not_allowed, out_of_bounds
from .locking import check_author, lock


def may_call_from(combat: Combat) -> datetime | None:
    """When players may call, if nothing changes; None if only a change can let them.

    They may at once if the duel has no GM, or one who has lost the role. Otherwise, they may once
    their GM has kept it waiting past its days.
    """
    if not combat.has_gm or combat.gm_called_at or not gms_of(combat).exists():
        return combat.created_at
    if combat.on_the_clock or (combat.pause == Pause.SILENCE and not combat.is_held):  # players can resume it
        return None
    assert combat.published
    return deadlines.after(max(combat.published.created_at, combat.waiting_since), combat.days_a_round)


def may_call(combat: Combat) -> bool:
    opens = may_call_from(combat)
    return opens is not None and opens <= timezone.now()


def calls_in(combat: Combat) -> QuerySet[CallForGM]:
    """Empty if it was the site that called."""
    calls = CallForGM.objects.filter(seat__combat=combat).select_related("seat").order_by("pk")
    return calls if combat.gm_called_at else calls.none()


def call(combat: Combat, author: Player, reason: str = "") -> None:
    """A GM who is only silent keeps the duel until another answers."""
    with lock(combat, author, by=(Player,)) as write:
        locked = write.combat
        if locked.kind != Kind.DUEL:
            raise not_allowed()
        if len(reason) > MAX_REASON:
            raise out_of_bounds()
        if not may_call(locked):
            raise DeclinedError(_("This duel already has a GM."), "no_change")
        if not locked.gm_called_at:
            CallForGM.objects.filter(seat__combat=locked).delete()  # those that were answered
            locked.gm_called_at = timezone.now()
        CallForGM.objects.update_or_create(seat=author.seat, defaults={"reason": reason})
        if not gms_of(locked).exists():
            locked.gm = None
        write.tell_players()


def cancel_call(combat: Combat, author: Player) -> None:
    """Only the player's own."""
    with lock(combat, author, by=(Player,)) as write:
        locked = write.combat
        if locked.has_gm and not locked.gm_called_at:
            raise DeclinedError(_("This duel already has a GM."), "no_change")
        if write.state.question and not write.system.choices(write.state) and not locked.has_gm:
            raise DeclinedError(_("The round cannot go on without a GM's ruling."), "needs_a_gm")
        if not calls_in(locked).filter(seat=author.seat).delete()[0]:
            raise DeclinedError(_("You have no call to withdraw."), "no_change")
        if not calls_in(locked).exists():
            locked.gm_called_at = None
        write.tell_players()


def answer_call(combat: Combat, author: Referee) -> None:
    """The first to answer becomes the combat's GM. One that it had stays on as a co-GM."""
    with lock(combat, author, by=(Referee,)) as write:
        locked = write.combat
        if not locked.gm_called_at:
            if locked.gm:
                raise DeclinedError(_("{name} already runs this fight.").format(name=locked.gm), "answered")
            raise DeclinedError(_("Nobody is calling for a GM in this fight."), "not_called")
        locked.co_gms.set({locked.gm or author.member, *locked.co_gms.all()} - {author.member})
        locked.gm, locked.gm_called_at = author.member, None
        if not locked.on_the_clock:  # its new GM gets the full days before anyone may call again
            deadlines.restart(locked)
        write.tell_players()


def preview_stakes(combat: Combat, author: Referee) -> list[ending.SheetUpdate]:
    """What `approve_stakes` would do to the sheets. It takes no lock."""
    combat = Combat.objects.select_related("head").filter(pk=combat.pk).first() or combat
    check_author(combat, author, by=(Referee,))
    _check_awaited(combat)
    history = History(combat)
    assert combat.head
    return ending.update_sheets(history, history.state(combat.head), author.member, preview=True)


def approve_stakes(combat: Combat, author: Referee, previewed: str) -> None:
    """Refused unless the sheets change as the `ending.fingerprint` that was `previewed`."""
    with lock(combat, author, by=(Referee,), ended=True) as write:
        _check_awaited(write.combat)
        if previewed != ending.fingerprint(ending.update_sheets(write.history, write.state, author.member)):
            changed = _("Nothing was applied: what would go to the sheets has changed. Check it again.")
            raise DeclinedError(changed, "not_previewed")
        _decide(write, approved=True)


def refuse_stakes(combat: Combat, author: Referee) -> None:
    with lock(combat, author, by=(Referee,), ended=True) as write:
        _check_awaited(write.combat)
        _decide(write, approved=False)


def end_without_stakes(combat: Combat, author: GM) -> None:
    """A duel's own GM ends it early, and lets nothing reach the sheets."""
    with lock(combat, author) as write:
        if not write.combat.has_real_stakes:
            raise not_allowed()
        pacing.end(write)
        _decide(write, approved=False)


def _check_awaited(combat: Combat) -> None:
    if not combat.awaits_approval:
        raise DeclinedError(_("Nothing was done: these stakes are not waiting for a decision."), "no_change")


def _decide(write: LockedCombat, *, approved: bool) -> None:
    StakesDecision.objects.create(combat=write.combat, approved=approved, gm=write.author.member)
    write.combat.awaits_approval = False
    write.tell_players()
