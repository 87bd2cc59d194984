"""Ending a combat, which is final."""

from django.utils import timezone

from characters.fighters import write_back
from rpgcombat.rules import commands

from ..models import Combat
from .writing import Author, writing


def end(combat: Combat, author: Author) -> None:
    """The lock, and the refusal of any write to an ended combat, make the sheets change exactly once."""
    with writing(combat, author) as write:
        write.run(commands.End())
        write.publish()
        write.combat.ended_at = timezone.now()
        for fighter in write.state.fighters:
            if (character := write.history.seat(fighter).character) and not write.combat.flashback:
                write_back(character, fighter.profile.start, write.system.condition(fighter))
