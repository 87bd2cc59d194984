"""What a fighter does unasked: its system's proposal, with the spells that it favours put first."""

from collections.abc import Iterator

from msgspec.structs import replace

from . import declaring
from .state import Action, Fighter, State
from .system import AnySystem, Proposal
from .tactics import may_play_for_time, pick_enemy


def propose(system: AnySystem, state: State[Fighter], fighter: Fighter) -> Proposal[Action]:
    usual = system.propose(state, fighter)
    if not fighter.profile.favours or usual.reason in ("heal", "nothing_to_do"):
        return usual
    for spell in _favourites(system, state, fighter, usual.actions):
        for at in range(len(usual.actions) + 1):  # it may have to close in first
            if not declaring.why_not(system, state, fighter, spell, usual.actions[:at]):
                return Proposal(_put_in(system, state, fighter, usual.actions, spell, at), "favoured")
    return usual


def _favourites(
    system: AnySystem, state: State[Fighter], fighter: Fighter, usual: tuple[Action, ...]
) -> Iterator[Action]:
    """Aimed. They take turns at coming first."""
    spells = [one for one in system.menu(state, fighter) if one.spell in fighter.profile.favours]
    spells = list({one.spell: one for one in reversed(spells)}.values())[::-1]  # each in its plainest form
    first = ((state.round - 1) * fighter.profile.turns + fighter.extra_turns) % (len(spells) or 1)
    enemies = state.enemies(fighter)
    aimed = [one for one in enemies if any(action.target == one.id for action in usual)]
    for spell in spells[first:] + spells[:first]:
        meant_for = system.aims_at(state, fighter, spell)
        if meant_for == "enemy" and enemies:
            yield replace(spell, target=pick_enemy(state, fighter, aimed or enemies)[0].id)
        elif meant_for == "friend" and may_play_for_time(state) and not fighter.extra_turns:
            friends = (fighter, *state.allies(fighter))
            yield replace(spell, target=min(friends, key=lambda one: one.hp / (one.profile.max_hp or 1)).id)
        elif not meant_for:
            yield spell


def _put_in(
    system: AnySystem,
    state: State[Fighter],
    fighter: Fighter,
    usual: tuple[Action, ...],
    spell: Action,
    at: int,
) -> tuple[Action, ...]:
    """In place of one action, and followed by as many of the others as are still possible."""
    actions = [*usual[:at], spell]
    for action in usual[at + 1 :]:
        if not declaring.why_not(system, state, fighter, action, actions):
            actions.append(action)
    return tuple(actions)
