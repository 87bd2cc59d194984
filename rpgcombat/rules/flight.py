"""C10: fleeing, the same in every system."""

from collections.abc import Sequence
from typing import Any

from .events import Fled
from .fight import Fight
from .state import Action, Fighter

FLEE = "flee"


def is_among(actions: Sequence[Action]) -> bool:
    """Nothing can be declared after it."""
    return any(action.do == FLEE for action in actions)


def flee(fight: Fight[Any], fighter: Fighter) -> None:
    fighter.removed = fighter.fled = True
    fight.state.drop_places(fighter.id)
    fight.tell(Fled(fighter.id))
