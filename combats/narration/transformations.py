"""A step is told from the state after it, where a transformed fighter has another name and other spells."""

from collections.abc import Callable, Sequence

from rpgcombat.rules.events import Event, Transformed
from rpgcombat.rules.state import Profile, S


def states_during(happened: Sequence[Event], state: S, profiles: Callable[[int], Profile]) -> list[S]:
    """`state` with the step's first names and profiles, then with those after each transformation."""
    states = [state]
    for event in reversed(happened):
        if isinstance(event, Transformed):
            states.insert(0, states[0].copy())
            fighter = states[0].fighter(event.fighter)
            fighter.name, fighter.profile = event.name, profiles(event.profile_id)
            fighter.profile_id = event.profile_id
    return states
