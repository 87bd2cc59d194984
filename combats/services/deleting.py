"""Deleting a combat that only served to prepare. Any other is kept, since a forum may link to its log."""

from django.db import transaction
from django.utils.translation import gettext as _

from rpgcombat.community.look import files
from rpgcombat.community.models import Member

from ..live.announcements import announce_on_commit
from ..models import PLAYED, Combat, Declaration, Kind, StepKind
from .authors import GM
from .locked import DeclinedError
from .locking import lock_quietly, moved_on

_SEEN_BY_PLAYERS = (*PLAYED, StepKind.ROLL, StepKind.NARRATE, StepKind.PHASE, StepKind.END)
"""Even if undone. Deleting the combat would erase a die or a story."""


def _players_have_begun(combat: Combat) -> bool:
    """A sample comes with declarations and an opened round, which are nobody's work."""
    players = combat.seats.filter(for_player=True)
    samples = players.filter(character__key__isnull=False, character__owner=None)
    if 0 < samples.count() == players.count():
        return False
    declarations = Declaration.objects.filter(seat__in=players)
    return declarations.exists() or combat.steps.filter(kind=StepKind.OPEN).exists()


def why_kept(combat: Combat, member: Member) -> str:
    if combat.kind != Kind.RUN or combat.gm != member:
        return _("Only the GM who holds a combat can delete it, and never a duel or a training.")
    if combat.draft:
        return ""
    if (
        combat.steps.filter(kind__in=_SEEN_BY_PLAYERS).exists()
        or _players_have_begun(combat)
        or combat.copied_posts.exists()
        or combat.is_continuation
    ):
        return _("A combat is kept once anything has happened in it, or if it continues another.")
    return ""


@transaction.atomic
def delete(combat: Combat, author: GM) -> None:
    locked = lock_quietly(combat, author)
    if kept := why_kept(locked, author.member):
        raise DeclinedError(kept, "kept")
    if author.seen is not None and author.seen != locked.revision:
        raise moved_on()
    announce_on_commit(locked.pk)  # so that its open pages are closed
    files.replace(locked, "banner", None)
    locked.delete()
