"""Starting a duel, and giving up a duel or a training."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Unpack

from django.db import transaction
from django.utils import translation
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from characters.models import Character
from rpgcombat.community.models import Forum
from rpgcombat.rules import commands
from rpgcombat.rules.duels import Forfeit, SetTerms

from ..awaiting import is_decided
from ..models import MAX_NAME, Combat, Kind
from ..naming import listed, names_for
from . import creating, pacing, roster
from .authors import Player, Site
from .declaring import check_open
from .locked import DeclinedError, not_allowed
from .locking import lock


def sides_of(*teams: Sequence[Character]) -> dict[str, Sequence[Character]]:
    """Each side is named after its characters, in the forum's language."""
    names = _names(chain(*teams))
    sides: dict[str, Sequence[Character]] = {}
    with translation.override(Forum.current().language):
        for team in teams:
            name = listed(names[one] for one in team)
            if len(name) > MAX_NAME and len(team) > 1:
                name = _("{name} and company").format(name=names[team[0]])
            if len(name) > MAX_NAME or names_for(name, 1, sides) != [name]:
                [name] = names_for(Truncator(name).chars(MAX_NAME - 2), 1, sides)
            sides[name] = team
    return sides


def _names(characters: Iterable[Character]) -> dict[Character, str]:
    """Namesakes are numbered before the toss, so that a fighter's number is also its side's."""
    names: dict[Character, str] = {}
    for one in characters:
        [names[one]] = names_for(one.name, 1, names.values())
    return names


@transaction.atomic
def start(
    title: str, teams: Mapping[str, Sequence[Character]], ends_at: int, **settings: Unpack[creating.Settings]
) -> Combat:
    """`teams` holds two sides, by name, and all in them have agreed. A `flashback` is a friendly.

    In a friendly everyone starts whole. The side that wins the toss joins first, and so wins ties.
    """
    rulebook = next(iter(teams.values()))[0].rulebook
    combat = creating.create_without_gm(Kind.DUEL, title, rulebook, **settings)
    with lock(combat, Site(), by=(Site,)) as write:
        write.run(SetTerms(tuple(teams), ends_at))
        assert write.state.terms
        names = _names(chain(*teams.values()))
        recruits = [
            replace(roster.recruit(one, side), name=names[one])
            for side in write.state.terms.sides
            for one in teams[side]
        ]
        roster.add_to(write, [roster.rested(one, write) if combat.flashback else one for one in recruits])
        worn_down = write.state.worn_down()
        if unfit := [one.name for one in write.state.fighters if not one.stands or one.side in worn_down]:
            reason = _("Too badly hurt to begin this duel: {names}.").format(names=listed(unfit))
            raise DeclinedError(reason, "unfit")
        write.run(commands.Open())
    return combat


def forfeit(combat: Combat, author: Player, fighter_id: int) -> None:
    """It works even in a combat that is paused, or whose GM sets the pace."""
    with lock(combat, author, by=(Player,)) as write:
        check_open(write)
        if write.combat.kind == Kind.RUN:
            raise not_allowed()
        write.run(Forfeit(write.fighter(fighter_id).id))
        if is_decided(write.state) and not write.combat.is_held:
            pacing.end(write)
