"""The chances that a rules page can give: those that are the same for every fighter."""

from fractions import Fraction
from functools import lru_cache

from rpgcombat.rules.custom import blows, sheets
from rpgcombat.rules.custom.chances import chances
from rpgcombat.rules.custom.definitions import Move
from rpgcombat.rules.custom.forecasts import QUICK
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.scopes import Reckoning, Throw


@lru_cache(maxsize=1024)
def common_chances(rules: Rules, key: str) -> dict[int, Fraction]:
    """Of an action's or a defence's outcomes, by index. Empty unless they are exact."""
    move = rules.actions.get(key) or rules.defences[key]
    if not _reads_only_dice(rules, move):
        return {}
    anyone = sheets.fighter_of(sheets.profile_of(rules, sheets.Sheet(), forgiving=True))

    def work(throw: Throw) -> int:
        return blows.outcome_of(Reckoning(rules, 1, throw).scope(anyone, anyone, move))

    found = chances(work, QUICK.most_ways, samples=0)
    return found.results if found.is_exact and not found.failures else {}


def _reads_only_dice(rules: Rules, move: Move) -> bool:
    names = [name for outcome in move.outcomes if outcome.when for name in outcome.when.formula.names]
    followed = set()
    for name in names:  # it grows, by the names of each value that is met
        if name.owner or not (name.key in move.values or name.key in rules.dice or name.key in rules.tables):
            return False
        if name.key in move.values and name.key not in followed:
            followed.add(name.key)
            names += move.values[name.key].formula.names
    return True
