"""Deleting a combat that only served to prepare. Any other is kept, since a forum may link to its log."""

from django.db import transaction
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from ..live.announcements import announce_on_commit
from ..models import PLAYED, Combat, Kind, StepKind
from .authors import GM
from .locked import DeclinedError
from .locking import lock_quietly, moved_on


def why_kept(combat: Combat, member: Member) -> str:
    if combat.kind != Kind.RUN or combat.gm != member:
        return _("Only the GM who holds a combat can delete it, and never a duel or a training.")
    if combat.draft:
        return ""
    is_known = combat.copied_posts.exists() or Combat.objects.filter(sequel=combat).exists()
    if is_known or combat.steps.filter(kind__in=(*PLAYED, StepKind.END)).exists():
        return _("A combat is kept once it has been played, ended or posted, or if it continues another.")
    return ""


@transaction.atomic
def delete(combat: Combat, author: GM) -> None:
    locked = lock_quietly(combat, author)
    if kept := why_kept(locked, author.member):
        raise DeclinedError(kept, "kept")
    if author.seen is not None and author.seen != locked.revision:
        raise moved_on()
    announce_on_commit(locked.pk)  # so that its open pages are closed
    locked.delete()
