"""A combat's private notes. Writing them makes no step and no revision, so nothing is pushed."""

from hashlib import sha256

from django.db import transaction
from django.utils.translation import gettext as _

from ..models import MAX_NOTES, Combat
from .authors import GM
from .locked import DeclinedError, out_of_bounds
from .locking import lock_quietly


def fingerprint(*texts: str) -> str:
    """What a form remembers of the texts that it showed."""
    return sha256(repr(texts).encode()).hexdigest()[:16]


def check_unchanged(seen: str, stored: tuple[str, ...], typed: tuple[str, ...]) -> None:
    if seen != fingerprint(*stored) and stored != typed:
        words = _(
            "This was changed since you opened it. Read what is saved now, then save again to replace it."
        )
        raise DeclinedError(words, "stale")


@transaction.atomic
def write(combat: Combat, author: GM, notes: str, seen: str) -> None:
    """Even once the combat is over."""
    locked = lock_quietly(combat, author)
    if len(notes) > MAX_NOTES:
        raise out_of_bounds()
    check_unchanged(seen, (locked.notes,), (notes,))
    locked.notes = combat.notes = notes
    locked.save(update_fields=["notes"])
