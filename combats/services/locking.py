"""The lock, and the checks of the author and of a stale form."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from rpgcombat.rules.refusals import RefusedError

from ..history import NewerFormatError
from ..live.announcements import announce_on_commit
from ..models import Combat
from ..notices import outbox
from ..systems.registry import presenter_for
from . import pacing
from .authors import GM, Author
from .locked import DeclinedError, DeletedError, LockedCombat, declaration_changed, not_allowed


@contextmanager
def lock(
    combat: Combat,
    author: Author,
    *,
    by: tuple[type[Author], ...] = (GM,),
    exact: bool = False,
    ended: bool = False,
) -> Iterator[LockedCombat]:
    """Lock the combat. On leaving, play what its pace allows, save it and announce it.

    Raises `DeclinedError`.

    `by`: the kinds of author that may do this.
    `exact`: even a declaration that the GM has not seen makes the form stale.
    `ended`: allowed on a combat that is over.
    """
    with transaction.atomic():
        _take_lock(combat, new_revisions=1)
        locked = Combat.objects.select_related("head").get(pk=combat.pk)
        check_author(locked, author, by)
        if not locked.is_held:
            locked.published = locked.head
        try:
            if locked.ended_at and not ended:
                raise RefusedError("ended")
            if isinstance(author, GM) and author.seen is not None:
                _check_seen(locked, author.seen, exact=exact)
            write, shown = LockedCombat(locked, author), outbox.Before.of(locked)
            before = pacing.Before.of(write)
            yield write
            if isinstance(author, GM) and locked.gm_called_at:  # a duel's overdue GM is back
                locked.gm_called_at = None
                write.tell_players()
            pacing.keep_pace(write, before)
        except RefusedError as error:
            words = presenter_for(combat.system).refusal_text(error.refusal)
            raise DeclinedError(words, error.refusal.code) from None
        except NewerFormatError as error:
            raise DeclinedError(str(error), "newer_format") from None
        if isinstance(author, GM):
            locked.gm_revision = locked.revision
        locked.save()
        outbox.after_write(locked, author, shown)
        announce_on_commit(combat.pk)
    for field in Combat._meta.concrete_fields:
        setattr(combat, field.attname, getattr(locked, field.attname))
    combat.head = locked.head


def lock_quietly(combat: Combat, author: GM) -> Combat:
    """Lock the combat until the caller's transaction ends, with no new revision and no announcement.

    It is for a service that changes nothing that the dashboard shows. Returns the combat as it is now.
    """
    _take_lock(combat, new_revisions=0)
    locked = Combat.objects.get(pk=combat.pk)
    check_author(locked, author)
    return locked


def _take_lock(combat: Combat, new_revisions: int) -> None:
    if not Combat.objects.filter(pk=combat.pk).update(revision=F("revision") + new_revisions):
        raise DeletedError


def check_author(combat: Combat, author: Author, by: tuple[type[Author], ...] = (GM,)) -> None:
    if not isinstance(author, by):
        raise not_allowed()
    if barred := author.why_barred(combat):
        raise DeclinedError(barred, "not_allowed")


def moved_on() -> DeclinedError:
    words = _("The combat has moved on since this was shown, so nothing was done. Check, then retry.")
    return DeclinedError(words, "stale")


def _check_seen(locked: Combat, seen: int, *, exact: bool) -> None:
    if not locked.gm_revision <= seen < locked.revision:
        raise moved_on()
    if exact and seen != locked.revision - 1:
        raise declaration_changed()
