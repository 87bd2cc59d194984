"""A combat's birth, and its settings."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction

from rpgcombat.community.models import Member
from rpgcombat.rules import codec
from rpgcombat.rules.registry import system_named

from ..models import Combat, Step
from .locking import Author, lock


@transaction.atomic
def create(
    gm: Member, title: str, system: str, options: Mapping[str, Any] | None = None, **settings: Any
) -> Combat:
    state = codec.new_state(system_named(system), options or {})
    combat = Combat.objects.create(gm=gm, title=title, system=system, **settings)
    combat.head = combat.published = Step.objects.create(
        combat=combat,
        number=0,
        kind="create",
        author=gm,
        round=1,
        round_after=1,
        state=codec.dump_state(state),
    )
    combat.save()
    return combat


def configure(
    combat: Combat, author: Author, co_gms: Iterable[Member] | None = None, **settings: Any
) -> None:
    """`settings` are fields of the combat that no step records: its title, its topic, its GM."""
    with lock(combat, author, ended=True) as write:
        for name, value in settings.items():
            setattr(write.combat, name, value)
        if co_gms is not None:
            write.combat.co_gms.set(member for member in co_gms if member != write.combat.gm)
        if write.combat.hold_back:
            write.tell_players()
        else:
            write.publish()
