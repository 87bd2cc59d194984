"""Which formulas would tell of the other fighter, should it be veiled. Their text alone decides."""

from collections.abc import Iterable, Iterator

from ..formulas.tree import Name
from ..refusals import Refusal
from .definitions import Move, Row, Rule
from .ruleset import Rules
from .state import Action, Fighter, State

_PRICED = ("not_enough_points", "uses_spent", "condition_unmet", "cannot_pay")


def names_read(move: Move, formulas: Iterable[Rule | None], entry: Row | None = None) -> Iterator[Name]:
    """Through the move's values and the entry's fields too."""
    left = {rule.place: rule for rule in formulas if rule}
    seen = set(left)
    while left:
        for name in left.popitem()[1].formula.names:
            yield name
            behind = entry.rules if entry and name.owner == "action" else {} if name.owner else move.values
            if (rule := behind.get(name.key)) and rule.place not in seen:
                seen.add(rule.place)
                left[rule.place] = rule


def tell_of_the_other(rules: Rules, names: Iterable[Name]) -> bool:
    """No veil covers an effect."""
    return any(
        name.owner == "attack" or (name.owner == "target" and name.key not in rules.effects) for name in names
    )


def _covers(state: State, fighter: Fighter, action: Action, formulas: Iterable[Rule | None]) -> bool:
    move, target = state.ruleset.actions[action.do], state.find(action.target)
    if not target or not target.veiled or target.id == fighter.id:
        return False
    entry = fighter.profile.entries(move).get(action.spell or action.item)
    return tell_of_the_other(state.ruleset, names_read(move, formulas, entry))


def covers_chances(state: State, fighter: Fighter, action: Action) -> bool:
    move = state.ruleset.actions.get(action.do)
    return move is not None and _covers(state, fighter, action, (one.when for one in move.outcomes))


def covers_refusal(state: State, fighter: Fighter, action: Action, refusal: Refusal) -> bool:
    """Such an action may be declared: only playing it finds out."""
    move = state.ruleset.actions.get(action.do)
    if not move or refusal.code not in _PRICED:
        return False
    return _covers(state, fighter, action, (move.points, move.uses, move.requires, *move.cost.values()))
