"""From what was said to the actions of one fighter, checked by the rules (C4)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from msgspec.structs import replace

from rpgcombat.rules import declaring
from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.state import Action, Fighter, State

from .clauses import Clause
from .phrasebook import Entry, Phrasebook
from .vocabulary import Role

Queue = tuple[Action, ...]
MAX_ANSWERS = 8
MAX_TEXT = 500
_MAX_TRIES = 300


@dataclass(frozen=True)
class Meaning:
    """With no `doubt`, exactly one queue. Otherwise the likely ones that the rules allow."""

    queues: list[Queue]
    doubt: str = ""
    refusal: Refusal | None = None


class Interpreter:
    def __init__(self, phrasebook: Phrasebook, state: State[Any], fighter: Fighter) -> None:
        self.phrasebook, self.system = phrasebook, phrasebook.system
        self.state, self.fighter = state, fighter
        self.entries = phrasebook.entries(state, fighter)

    def meaning(self, clauses: Sequence[Clause]) -> Meaning:
        queues: list[Queue] = [()]
        doubt, refusal = "", None
        for index, clause in enumerate(clauses):
            upcoming = next((one.target.fighters for one in clauses[index + 1 :] if one.target), frozenset())
            longer = []
            for before in queues:
                runs, unsure = self._runs(clause, before, min(upcoming) if len(upcoming) == 1 else 0)
                checked = [(run, self.refusal(before + run)) for run in runs]
                longer += [before + run for run, refused in checked if not refused]
                doubt = doubt or unsure
                refusal = refusal or next((refused for _run, refused in checked if refused), None)
            if not longer:
                instead = self._instead(clauses, index, queues)
                return Meaning(instead, doubt or "refused", None if doubt else refusal)
            queues = list(dict.fromkeys(longer))[:MAX_ANSWERS]
        doubt = doubt or ("which_action" if any(clause.unsure for clause in clauses) else "")
        return Meaning(queues, doubt) if doubt else self._counted(clauses, queues[0])

    def _counted(self, clauses: Sequence[Clause], queue: Queue) -> Meaning:
        """ "Attaque (3 PA)" is three attacks, or one by a player who has three points."""
        said, kept = sum(clause.points for clause in clauses), clauses[-1].kept
        if not (points := self.phrasebook.points(self.state, self.fighter, queue)):
            return Meaning([queue])
        priced = sum(self._price(clause, queue) for clause in clauses if clause.points)
        adds_up = clauses[-1].points == points[0] or said == priced
        if adds_up and kept in (None, points[1]):
            return Meaning([queue])
        longer = [queue + queue[-1:] * more for more in range(points[1], 0, -1)]
        longer.sort(key=lambda one: not self._adds_up(one, said, kept))
        return Meaning([*(one for one in longer if not self.refusal(one)), queue][-MAX_ANSWERS:], "points")

    def _price(self, clause: Clause, queue: Queue) -> int:
        run = next(iter(self._runs(clause, (), 0)[0]), queue)
        return (self.phrasebook.points(self.state, self.fighter, run) or (0, 0))[0]

    def _adds_up(self, queue: Queue, said: int, kept: int | None) -> bool:
        spent, left = self.phrasebook.points(self.state, self.fighter, queue) or (0, 0)
        return spent == said or left == kept

    def refusal(self, queue: Queue) -> Refusal | None:
        return declaring.check(self.system, self.state, self.fighter, queue)

    def is_unusual(self, action: Action) -> bool:
        """An attack on a friend, or care for an enemy."""
        meant_for = self.system.aims_at(self.fighter, action)
        friend = self.state.fighter(action.target or self.fighter.id).side == self.fighter.side
        return bool(meant_for) and friend != (meant_for == "friend")

    def _instead(self, clauses: Sequence[Clause], failed: int, allowed: list[Queue]) -> list[Queue]:
        """What is allowed of it: the actions before, this one alone, or this one on another target."""
        clause = clauses[failed]
        queues = [queue for queue in allowed if queue]
        queues += [run for run in self._runs(clause, (), 0)[0] if not self.refusal(run)]
        once = Clause(clause.head, clause.verb, clause.thing, clause.target)
        for simpler in (once, Clause(clause.head, clause.verb, clause.thing), Clause(target=clause.target)):
            queues = queues or [run for run in self._runs(simpler, (), 0)[0] if not self.refusal(run)]
        return list(dict.fromkeys(queues))[:MAX_ANSWERS]

    def _runs(self, clause: Clause, before: Queue, next_target: int) -> tuple[list[Queue], str]:
        """Each run of actions that the clause may mean, and why it is not sure."""
        named = sorted(clause.target.fighters) if clause.target else []
        if clause.verb and not clause.thing and not clause.asides and not (clause.target and len(named) != 1):
            number = clause.number
            spelt = self.phrasebook.spelt_out(
                self.state, self.fighter, before, clause.verb, number, clause.times, sum(named), next_target
            )
            if spelt is not None:
                return [tuple(run) for run in spelt], "" if len(spelt) == 1 else "which_action"
        actions, doubt = self._actions(clause, before)
        aimed = list(islice((one for action in actions for one in self._aimed(action, clause)), _MAX_TRIES))
        if len(aimed) > 1 and not clause.arrow:
            aimed = [one for one in aimed if not self.is_unusual(one)] or aimed
        doubt = doubt or self._target_doubt(actions[0], clause)
        return [(action,) * clause.times for action in aimed], doubt

    def _actions(self, clause: Clause, before: Queue) -> tuple[list[Action], str]:
        entries, doubt = self._entries(clause, before)
        actions = []
        for entry in entries:
            fields = dict(clause.verb.sets) if clause.verb else {}
            fields |= {aside.sets: value for aside, value in clause.asides if entry.action.do in aside.does}
            if any(entry.action.do not in aside.does for aside, _value in clause.asides):
                doubt = doubt or "unclear"
            if entry.action.do == "free":
                fields["text"] = clause.speech
            if all(0 < len(value) <= MAX_TEXT for value in fields.values() if isinstance(value, str)):
                actions.append(replace(entry.action, **fields))
                actions += [entry.action] if any(not aside.sure for aside, _value in clause.asides) else []
        return actions, doubt or ("" if len(actions) == 1 else "which_action")

    def _entries(self, clause: Clause, before: Queue) -> tuple[list[Entry], str]:
        does = clause.verb.does if clause.verb else ("cast", "use", "attack")
        attacks = [entry for entry in self.entries if entry.action.do == "attack"]
        if len(attacks) > 1 or attacks[0].name:
            attacks = [Entry(self.system.action_type(do="attack")), *attacks]
        # A verb may also be the name of a spell or of a way to strike.
        thing = clause.thing or (clause.head if clause.head.whole_thing else None)
        named = [entry for entry in self.entries if thing and entry.name in thing.things]
        if thing and not clause.thing:
            if named and does[0] == "attack":
                sure = all(entry.action.do == "attack" for entry in named)
                return named if sure else [*named, attacks[0]], ""
        elif thing:
            wielded = not thing.things.isdisjoint(self.phrasebook.wielded(self.state, self.fighter, before))
            if "attack" in does and (wielded or (Role.FLOURISH in thing.roles and not named)):
                sure = does[0] == "attack" or clause.target is not None
                rivals = [entry for entry in named if entry.action.do == "cast"]
                return [attacks[0], *rivals], "" if sure else "which_action"
            if fitting := [entry for entry in named if entry.action.do in does]:
                by_part = not thing.whole_thing and (not clause.verb or fitting[0].action.do == "cast")
                return fitting, "which_action" if by_part else ""
            return (named, "which_action") if named else ([], "not_owned")
        if does[0] == "attack" or not clause.verb:
            return attacks[:1], "" if clause.verb else "which_action"
        entries = [entry for entry in self.entries if entry.action.do == does[0]]
        if len(entries) == 1 and not entries[0].name:
            return entries, ""
        return [entry for entry in self.entries if entry.action.do in does], "which_action"

    def _aimed(self, action: Action, clause: Clause) -> Iterator[Action]:
        if not self.system.aims_at(self.fighter, action):
            yield action
        elif clause.target and clause.target.fighters:
            yield from (replace(action, target=target) for target in sorted(clause.target.fighters))
        elif self._is_on_oneself(action, clause):
            yield from (replace(action, target=one) for one in (*self._receivers(clause), self.fighter.id))
        else:
            aimed = (replace(action, target=other.id) for other in self.state.present())
            yield from (one for one in aimed if not self.is_unusual(one))

    def _receivers(self, clause: Clause) -> list[int]:
        named = (self.state.fighter(one) for one in sorted(clause.receivers - {self.fighter.id}))
        return [one.id for one in named if one.side == self.fighter.side]

    def _is_on_oneself(self, action: Action, clause: Clause) -> bool:
        helpful = action.do in ("cast", "use") and self.system.aims_at(self.fighter, action) == "friend"
        return clause.on_oneself or (helpful and not clause.target)

    def _target_doubt(self, action: Action, clause: Clause) -> str:
        if not self.system.aims_at(self.fighter, action):
            return "unclear" if clause.target else ""
        if not clause.target:
            sure = self._is_on_oneself(action, clause) and not self._receivers(clause)
            return "" if sure else "which_target"
        if len(clause.target.fighters) != 1:
            return "which_target"
        unusual = self.is_unusual(replace(action, target=min(clause.target.fighters)))
        return "unusual" if unusual and not clause.arrow else ""
