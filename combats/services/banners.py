"""A combat's own banner. Changing it makes no step and no revision: pages show it when they next load."""

from django.db import transaction

from rpgcombat.community.look import files

from ..models import Combat
from .authors import GM
from .locking import lock_quietly


@transaction.atomic
def change(combat: Combat, author: GM, picture: bytes | None) -> None:
    """`picture` comes from a `PictureField`; None goes back to the forum's. Even once the combat is over."""
    locked = lock_quietly(combat, author)
    files.replace(locked, "banner", picture)
    locked.save(update_fields=["banner"])
    combat.banner = locked.banner
