"""Ending a combat, which is final, and starting another from its last roster."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec.structs import replace

from characters.fighters import write_back
from rpgcombat.rules import codec, commands
from rpgcombat.rules.state import Fighter

from ..history import History
from ..models import Combat
from . import creating, roster
from .writing import Author, DeclinedError, writing


def end(combat: Combat, author: Author) -> None:
    """The lock, and the refusal of any write to an ended combat, make the sheets change exactly once."""
    with writing(combat, author) as write:
        write.run(commands.End())
        write.publish()
        write.combat.ended_at = timezone.now()
        for fighter in write.state.fighters:
            if character := write.history.seat(fighter).character:
                write_back(character, fighter.profile.start, write.system.condition(fighter))


@transaction.atomic
def carry_on(combat: Combat, author: Author) -> Combat:
    """Characters come from their sheets as they are now; the others, as the combat left them."""
    assert author.member
    with writing(combat, author, ended=True) as write:
        if not write.combat.ended_at:
            raise DeclinedError(_("End this combat first."))
        history, state = write.history, write.state
    title = _("{title} (continued)").format(title=combat.title[:100])
    options = codec.dump_state(state)["options"]
    sequel = creating.create(author.member, title, combat.system, options, combat.topic_url)
    sequel.co_gms.set({combat.gm, *combat.co_gms.all()} - {author.member})
    roster.add(sequel, Author(author.member), [_survivor(history, fighter) for fighter in state.present()])
    return sequel


def _survivor(history: History, fighter: Fighter) -> roster.Recruit:
    seat = history.seat(fighter)
    visibility = roster.VEILED if fighter.veiled else roster.OPEN
    if seat.character and not seat.character.is_monster:
        return roster.recruit(seat.character, fighter.side, visibility=visibility)
    profile = replace(fighter.profile, start=history.system.condition(fighter))
    return roster.Recruit(fighter.name, fighter.side, profile, seat.character, seat.for_player, 1, visibility)
