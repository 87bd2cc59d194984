"""From drafts to the actions of one fighter, checked by the rules (C4)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as changed
from typing import Any

from msgspec.structs import replace

from rpgcombat.rules import declaring
from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.state import Action, Fighter, State

from ..phrasebook import CAST, DRINK, HEAL, USE, AnyPhrasebook, Entry, Move
from ..results import MAX_ANSWERS, MAX_TEXT, Doubt, Meaning, Queue
from ..text.terms import Role
from .drafts import Draft

_MAX_TRIES = 100


class Interpreter:
    def __init__(self, phrasebook: AnyPhrasebook, state: State[Any], fighter: Fighter) -> None:
        self.phrasebook, self.system, self.state, self.fighter = phrasebook, phrasebook.system, state, fighter
        self.entries = phrasebook.entries(state, fighter)
        self.friends = frozenset(one.id for one in state.present() if one.side == fighter.side)
        self.foes = frozenset(one.id for one in state.enemies(fighter))

    def meaning(self, drafts: Sequence[Draft]) -> Meaning:
        queues: list[Queue] = [()]
        doubt = None
        for index, draft in enumerate(drafts):
            upcoming = next((one.targets[0] for one in drafts[index + 1 :] if one.targets), frozenset())
            steps = [
                self._step(draft, before, min(upcoming) if len(upcoming) == 1 else 0) for before in queues
            ]
            if not any(step.queues for step in steps):
                return changed(
                    steps[0],
                    queues=self.allowed(
                        [*self._closing_in(draft, queues[0]), *queues, *self._instead(draft)]
                    ),
                )
            queues, doubt = (
                self.allowed(one for step in steps for one in step.queues),
                doubt or steps[0].doubt,
            )
        return Meaning(queues, doubt)

    def refusal(self, queue: Queue) -> Refusal | None:
        return declaring.check(self.system, self.state, self.fighter, queue)

    def allowed(self, queues: Iterable[Queue]) -> list[Queue]:
        return [one for one in list(dict.fromkeys(queues))[:_MAX_TRIES] if one and not self.refusal(one)][
            :MAX_ANSWERS
        ]

    def has_room(self, queue: Queue) -> bool:
        return self.system.has_room(self.state, self.fighter, queue)

    def repeated(self, queue: Queue) -> list[Queue]:
        return self.allowed(queue + queue[-1:] * more for more in range(1, 6))

    def usual_targets(self, action: Action) -> frozenset[int]:
        return {"enemy": self.foes, "friend": self.friends}.get(
            self.system.aims_at(self.fighter, action), frozenset()
        )

    def open_on(self, named: frozenset[int]) -> list[Queue]:
        """What could well be done to these: a blow for a foe, any care for a friend."""
        return self.allowed(
            (replace(entry.action, target=target),)
            for entry in self.entries
            for target in sorted(named & self.usual_targets(entry.action) - {self.fighter.id})
            if target in self.friends or entry.action.do not in ("cast", "use")
        )

    def _closing_in(self, draft: Draft, before: Queue) -> Iterator[Queue]:
        """The same action after the fewest moves that put its target in reach."""
        before = () if all(one.do == "move" for one in before) else before
        for target in sorted(frozenset[int]().union(*draft.targets))[:4]:
            step, aimed = self.phrasebook.step_towards(target), changed(draft, targets=[frozenset({target})])
            tries = (self._step(aimed, before + (step,) * count, 0).queues for count in range(1, 4) if step)
            yield from next(filter(None, tries), [])

    def _instead(self, draft: Draft) -> list[Queue]:
        """The same action alone and once, or on another target, or else a blow on the same target."""
        for targets in (
            (draft.targets, []) if draft.thing or draft.verb not in (CAST, USE) else [draft.targets]
        ):
            if queues := self._step(
                changed(draft, targets=targets, times=1, nearby=frozenset()), (), 0
            ).queues:
                return queues
        return self.open_on(self.foes.intersection(frozenset[int]().union(*draft.targets)))

    def _step(self, draft: Draft, before: Queue, next_target: int) -> Meaning:
        """`before`, followed by each thing that the draft may mean."""
        runs, doubt = list[list[Action]](), None
        if draft.moves and draft.verb:
            for target in sorted(frozenset[int]().union(*draft.targets)) or [0]:
                move = Move(draft.verb, draft.number, draft.times, target, next_target)
                runs += self.phrasebook.moves(self.state, self.fighter, before, move)
        else:
            entries, doubt = self._entries(draft, before)
            if (
                not entries
                and draft.verb is DRINK
                and not any(one.action.do == "use" for one in self.entries)
            ):
                return Meaning([], Doubt.REFUSED, Refusal("item_not_held"))
            for entry in entries:
                targets, unsure = self._targets(draft, entry)
                runs += [
                    [replace(one, target=at)] * draft.times for one in _filled(entry, draft) for at in targets
                ]
                doubt = doubt or unsure
        queues = [(*before, *run) for run in runs[:_MAX_TRIES]]
        refusals, allowed = set(map(self.refusal, queues)), self.allowed(queues)
        if len(refusals) == 1 and not allowed:
            return Meaning([], Doubt.REFUSED, refusals.pop())
        doubt = doubt or (Doubt.WHICH_ACTION if len(allowed) != 1 or draft.has(Role.VARIANT) else None)
        return Meaning(allowed, Doubt.UNCLEAR if draft.is_unclear else doubt)

    def _entries(self, draft: Draft, before: Queue) -> tuple[list[Entry], Doubt | None]:
        """What the fighter has that the draft may mean."""
        verb, attack = draft.verb, Entry(self.system.action_type(do="attack"))
        does = verb.does if verb else ("attack", "cast", "use")
        if thing := draft.thing:
            named = [entry for entry in self.entries if entry.name in thing.things]
            fitting = [entry for entry in named if entry.action.do in does]
            if not fitting and thing.things & {*self.phrasebook.wielded(self.state, self.fighter, before)}:
                return [attack], None if "attack" in does else Doubt.WHICH_ACTION
            if draft.has(Role.VARIANT):
                fitting += [one for one in self.entries if thing.text.lower() in one.name.lower()]
            # Beside a spell's name, the verb is the weaker cue.
            if not fitting and named and (named[0].action.do == "cast" or draft.has(Role.WEAK)):
                return named[:1], Doubt.WHICH_ACTION if named[0].action.do == "switch" else None
            if len(fitting) == 1:
                heals_not = verb is HEAL and fitting[0].action.do == "cast" and not fitting[0].heals
                return fitting, Doubt.WHICH_ACTION if heals_not else None
            return fitting or named, Doubt.WHICH_ACTION if named else Doubt.NOT_OWNED
        if does[0] == "attack" or (draft.has(Role.WEAPON) and (verb is CAST or "attack" in does)):
            spells = [one for one in self.entries if one.action.do == "cast" and draft.has(Role.MAGIC)]
            return [attack, *(one for one in spells if self.usual_targets(one.action) == self.foes)], None
        entries = [one for one in self.entries if one.action.do in does and (one.heals or verb is not HEAL)]
        sure = verb is HEAL or does == ("switch",) or not any(entry.name for entry in entries)
        if not sure and any(draft.targets):  # "jette une pierre au Loup B" offers him no potion
            entries = [
                one for one in entries if any(self.usual_targets(one.action) & at for at in draft.targets)
            ]
        return (entries, None if sure else Doubt.WHICH_ACTION) if entries else ([], Doubt.NOT_OWNED)

    def _targets(self, draft: Draft, entry: Entry) -> tuple[list[int], Doubt | None]:
        meant_for, oneself = self.system.aims_at(self.fighter, entry.action), self.fighter.id
        usual, helps = (
            self.usual_targets(entry.action),
            meant_for == "friend" and entry.action.do in ("cast", "use"),
        )
        others = [one for one in draft.targets if one != {oneself}]
        if not meant_for:
            return [0], None
        if helps and others and draft.has(Role.ONESELF):
            return [*sorted(others[0]), oneself], Doubt.WHICH_TARGET
        if len(others) == 1 and meant_for == "enemy" and len(others[0]) == 1 and not others[0] & self.friends:
            return [*others[0]], None  # even if it has fallen: the rules say what then
        if draft.targets:
            return _named(others or draft.targets, usual, area=entry.area)
        nearby, pointed = sorted(usual & draft.nearby - {oneself}), draft.has(Role.PRONOUN)
        likely = nearby or sorted(usual - {oneself})
        if entry.area:
            return [oneself] if helps else likely[:1], None
        if helps and not (pointed and len(nearby) == 1 and not draft.has(Role.ONESELF)):
            return (
                ([oneself], None)
                if _is_for_oneself(draft, entry, nearby)
                else ([*likely, oneself], Doubt.WHICH_TARGET)
            )
        elsewhere = not pointed and (
            draft.has(Role.NOUN, Role.ONESELF) or (draft.has(Role.TURNED) and not nearby)
        )
        return likely, None if len(likely) == 1 and not elsewhere else Doubt.WHICH_TARGET


def _is_for_oneself(draft: Draft, entry: Entry, friends_nearby: list[int]) -> bool:
    """For care with no target. Taking it for granted is the easiest way to misread a post."""
    if draft.has(Role.ONESELF) or (draft.has(Role.TURNED) and not draft.has(Role.NOUN)):
        return True
    if draft.verb is DRINK and not draft.has(Role.PRONOUN):
        return not (friends_nearby and draft.has(Role.NOUN))
    only_mentioned = entry.action.do == "cast" and not draft.verb and draft.has(Role.UNKNOWN)
    return not (friends_nearby or only_mentioned or draft.has(Role.PRONOUN, Role.NOUN))


def _named(
    names: list[frozenset[int]], usual: frozenset[int], *, area: bool
) -> tuple[list[int], Doubt | None]:
    everyone = usual.intersection(frozenset[int]().union(*names))
    if not names[0]:
        return sorted(usual), Doubt.WHICH_TARGET
    if names[0].isdisjoint(usual):
        return sorted(everyone) + sorted(names[0]), Doubt.UNUSUAL
    common = usual.intersection(*(one for one in names if one & usual or not one))
    found = sorted(common or everyone)
    return (found[:1], None) if area or len(common) == 1 else (found, Doubt.WHICH_TARGET)


def _filled(entry: Entry, draft: Draft) -> list[Action]:
    """With what the verb and the asides add. If one of those may be a turn of phrase, also without."""
    action, asides = (
        entry.action,
        [(one, value) for one, value in draft.asides if entry.action.do in one.does],
    )
    fields = {**(draft.verb.sets if draft.verb else {}), **{one.sets: value for one, value in asides}}
    fields |= {"text": draft.speech} if action.do == "free" else {}
    if any(isinstance(value, str) and not 0 < len(value) <= MAX_TEXT for value in fields.values()):
        return []
    return [replace(action, **fields), *([action] if any(not one.sure for one, _value in asides) else [])]
