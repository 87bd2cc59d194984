"""X12: who plays when."""

from typing import Any

from ..formulas.mistakes import FormulaError
from ..formulas.values import restored, stored
from ..state import Plan, Slot
from . import events, steps
from .explaining import reckoning_in, rolls_of, workings_of
from .state import Fight, Fighter, State


def still_to_play(state: State, plan: Plan) -> list[Slot]:
    """With no formula: after any order already settled, those who declared, then the others."""
    if state.opened and state.ruleset.round.order:
        return list(state.queue)
    placed = {*state.acted, *(slot.fighter for slot in state.queue)}
    everyone = dict.fromkeys([*plan.actions, *range(1, len(state.fighters) + 1)])
    return state.queue + [Slot(one) for one in everyone if one not in placed and state.find(one)]


def has_place(state: State, fighter: Fighter) -> bool:
    """False for whoever has entered or got up since this round's order was worked out."""
    is_settled = state.opened and state.ruleset.round.order
    return not is_settled or fighter.id in (*state.acted, *(slot.fighter for slot in state.queue))


def roll(fight: Fight) -> None:
    """A fighter whose formula fails plays last."""
    state = fight.state
    if not (rule := state.ruleset.round.order):
        return
    scores: dict[int, Any] = {}
    ranks: list[events.Rank] = []
    failed = []
    for fighter in state.fighters:
        if fighter.out or fighter.removed:
            continue
        if fighter.score is not None:
            scores[fighter.id] = restored(fighter.score)
            continue
        fight.actor = fighter.id
        reckoning = reckoning_in(fight, "order", "order")
        try:
            scores[fighter.id] = reckoning.scope(fighter).work(rule, "order")
        except FormulaError as error:
            failed.append(Slot(fighter.id))
            if ranks:  # so that the log shows the dice in their order
                fight.tell(events.Ordered((), tuple(ranks)))
                ranks = []
            steps.fail(fight, fighter, error, rolls_of(reckoning))
            continue
        if fight.explains:
            ranks.append(events.Rank(fighter.id, workings_of(reckoning)))
        if state.ruleset.round.keep_order:
            fighter.score = stored(scores[fighter.id])
    state.queue = [*map(Slot, sorted(scores, key=scores.__getitem__, reverse=True)), *failed]
    if fight.explains and state.queue:
        fight.tell(events.Ordered(tuple(slot.fighter for slot in state.queue), tuple(ranks)))
