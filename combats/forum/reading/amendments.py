"""What an afterthought may make of the action before it."""

from dataclasses import replace

from .afterthoughts import AMENDED, COUNTED, FOLLOWED, REPEATED
from .clauses import Clause
from .meanings import MAX_ANSWERS, Interpreter, Meaning, Queue
from .statements import Statement


def amendment(
    interpreter: Interpreter, statement: Statement, clauses: list[Clause], queues: list[Queue]
) -> Meaning | None:
    """The question to ask about `clauses`, which mean `queues`; None if they stand."""
    said = statement.clauses[0]
    if statement.doubt == COUNTED:
        meaning = interpreter.meaning(
            [*clauses[:-1], replace(clauses[-1], points=said.points, kept=said.kept)]
        )
        return meaning if meaning.doubt == "points" else None
    if statement.doubt == FOLLOWED:
        together = interpreter.meaning([*clauses, replace(said, times=said.times or 1)]).queues
        longer = [one for one in together if any(len(one) > len(queue) for queue in queues)]
        return _either(longer, queues, "two_actions") if longer else None
    return _amended(interpreter, statement, clauses, queues)


def _amended(
    interpreter: Interpreter, statement: Statement, clauses: list[Clause], queues: list[Queue]
) -> Meaning | None:
    """The last action as the afterthought would have it, then as it was."""
    *before, last = clauses
    said, doubt = statement.clauses[0], statement.doubt
    targets = {action.target for queue in queues for action in queue}
    named = said.target.fighters if said.target else frozenset()
    if doubt == AMENDED and named and statement.is_reminder:
        # "Merci Ysée !" after an attack names no new target.
        sides = {interpreter.state.fighter(one).side for one in targets if one}
        if not any(interpreter.state.fighter(one).side in sides for one in named - targets):
            return None
    changed = replace(last, asides=said.asides or last.asides, points=0, kept=None)
    if said.target and named - targets:
        changed.target, changed.on_oneself = replace(said.target, fighters=named - targets), False
    elif doubt == AMENDED and not (said.times or said.asides):
        changed.target = None
    if doubt == REPEATED:
        once_more = [*before, last, replace(changed, times=said.times or 1)]
        readings = [[*before, replace(changed, times=said.times)], once_more] if said.times else [once_more]
    else:
        readings = [[*before, replace(changed, times=said.times or last.times)]]
    others = [one for each in readings for one in interpreter.meaning(each).queues if one not in queues]
    if doubt == REPEATED and not (others or said.times > 1):
        return None  # the rules leave no room for it: "Encore." is the story
    return _either(others, queues, doubt)


def _either(new: list[Queue], old: list[Queue], doubt: str) -> Meaning:
    return Meaning(list(dict.fromkeys([*new[: MAX_ANSWERS - 1], *old]))[:MAX_ANSWERS], doubt)
