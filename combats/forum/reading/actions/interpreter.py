"""From drafts to the actions of one fighter, checked by the rules (C4)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as changed

from msgspec.structs import replace

from rpgcombat.rules import declaring
from rpgcombat.rules.refusals import Refusal
from rpgcombat.rules.state import Action, Fighter, State

from ..phrasebook import ATTACK, CAST, DRINK, HEAL, RUSH, SUPPLIES, USE, AnyPhrasebook, Entry, Kind, Move
from ..results import MAX_ANSWERS, MAX_TEXT, Doubt, Meaning, Queue
from ..text.terms import Role, Term
from .drafts import Draft

_MAX_TRIES = 100


class Interpreter:
    def __init__(self, phrasebook: AnyPhrasebook, state: State[Fighter], fighter: Fighter) -> None:
        self.phrasebook, self.system, self.state, self.fighter = phrasebook, phrasebook.system, state, fighter
        self.entries, self.kind = phrasebook.entries(state, fighter), phrasebook.kind
        self._attack = phrasebook.plain_attack(self.entries)
        self.friends = frozenset(one.id for one in state.present() if one.side == fighter.side)
        self.foes = frozenset(one.id for one in state.enemies(fighter))

    def meaning(self, drafts: Sequence[Draft]) -> Meaning:
        queues: list[Queue] = [()]
        doubt = None
        for index, draft in enumerate(drafts):
            upcoming = next((one.targets[0] for one in drafts[index + 1 :] if one.targets), frozenset())
            next_target = min(upcoming) if len(upcoming) == 1 else 0
            steps = [self._step(draft, before, next_target) for before in queues]
            if not any(step.queues for step in steps):
                likely = [*self._closing_in(draft, queues[0]), *queues, *self._instead(draft)]
                return changed(steps[0], queues=self.allowed(likely))
            queues = self.allowed(one for step in steps for one in step.queues)
            doubt = doubt or steps[0].doubt
        return Meaning(queues, doubt)

    def refusal(self, queue: Queue) -> Refusal | None:
        return declaring.check(self.system, self.state, self.fighter, queue)

    def allowed(self, queues: Iterable[Queue]) -> list[Queue]:
        tries = list(dict.fromkeys(queues))[:_MAX_TRIES]
        return [one for one in tries if one and not self.refusal(one)][:MAX_ANSWERS]

    def has_room(self, queue: Queue) -> bool:
        return self.system.has_room(self.state, self.fighter, queue)

    def repeated(self, queue: Queue) -> list[Queue]:
        return self.allowed(queue + queue[-1:] * more for more in range(1, 6))

    def usual_targets(self, action: Action) -> frozenset[int]:
        sides = {"enemy": self.foes, "friend": self.friends}
        return sides.get(self.system.aims_at(self.state, self.fighter, action), frozenset())

    def open_on(self, named: frozenset[int]) -> list[Queue]:
        """What could well be done to these: a blow for a foe, any care for a friend."""
        return self.allowed(
            (replace(entry.action, target=target),)
            for entry in self.entries
            for target in sorted(named & self.usual_targets(entry.action) - {self.fighter.id})
            if target in self.friends or self.kind(entry.action) not in SUPPLIES
        )

    def entries_of(self, *kinds: Kind | str) -> list[Entry]:
        return [
            entry for entry in self.entries if self.kind(entry.action) in kinds or entry.action.do in kinds
        ]

    def _closing_in(self, draft: Draft, before: Queue) -> Iterator[Queue]:
        """The same action after the fewest moves that put its target in reach."""
        before = () if all(self.kind(one) is Kind.MOVE for one in before) else before
        for target in sorted(draft.named)[:4]:
            step, aimed = self.phrasebook.step_towards(target), changed(draft, targets=[frozenset({target})])
            tries = (self._step(aimed, before + (step,) * count).queues for count in range(1, 4) if step)
            yield from next(filter(None, tries), [])

    def _instead(self, draft: Draft) -> list[Queue]:
        """The same action alone and once, or on another target, or else a blow on the same target."""
        alone = changed(draft, times=1, nearby=frozenset())
        queues = self._step(alone).queues
        if not queues and (draft.thing or draft.verb not in (CAST, USE)):
            queues = self._step(changed(alone, targets=[])).queues
        return queues or self.open_on(self.foes & draft.named)

    def _step(self, draft: Draft, before: Queue = (), next_target: int = 0) -> Meaning:
        """`before`, followed by each thing that the draft may mean."""
        runs, doubt = list[list[Action]](), None
        if draft.moves and draft.verb:
            for target in sorted(draft.named) or [0]:
                move = Move(draft.verb, draft.number, draft.times, target, next_target)
                runs += self.phrasebook.moves(self.state, self.fighter, before, move)
        else:
            entries, doubt = self._named(draft, draft.thing, before) if draft.thing else self._unnamed(draft)
            if not entries and draft.verb is DRINK and not self.entries_of(Kind.ITEM):
                return Meaning([], Doubt.REFUSED, Refusal("item_not_held"))
            for entry in entries:
                targets, unsure = self._targets(draft, entry)
                ways = (way for one in _filled(entry.action, draft) for way in self._counted(one, draft))
                runs += [[replace(action, target=at)] * times for action, times in ways for at in targets]
                doubt = doubt or unsure
        queues = [(*before, *run) for run in runs[:_MAX_TRIES]]
        refusals, allowed = set(map(self.refusal, queues)), self.allowed(queues)
        if len(refusals) == 1 and not allowed:
            return Meaning([], Doubt.REFUSED, refusals.pop())
        doubt = doubt or (Doubt.WHICH_ACTION if len(allowed) != 1 or draft.has(Role.VARIANT) else None)
        return Meaning(allowed, Doubt.UNCLEAR if draft.is_unclear else doubt)

    def _counted(self, action: Action, draft: Draft) -> list[tuple[Action, int]]:
        """With how many times it is done. "Rafale, 3 coups" may give its number instead."""
        said = ((self.phrasebook.numbered(self.state, action, one), sure) for one, sure in draft.figures)
        numbered = [(one, sure) for one, sure in said if one]
        if sure := [(one, draft.times) for one, is_sure in numbered if is_sure]:
            return sure
        once = self.phrasebook.numbered(self.state, action, draft.times) if draft.times > 1 else None
        return [
            *((one, draft.times) for one, _sure in numbered),
            *([(once, 1)] if once else []),
            (action, draft.times),
        ]

    def _named(self, draft: Draft, thing: Term, before: Queue) -> tuple[list[Entry], Doubt | None]:
        """What the fighter has that a draft with a spell's, an item's or a weapon's name may mean."""
        does = (draft.verb or RUSH).does
        if thing.has(Role.DRAWN) and not draft.targets and draft.verb is not ATTACK:
            does = (Kind.SWITCH,)
        named = [entry for entry in self.entries if entry.name in thing.things]
        fitting = [entry for entry in self.entries_of(*does) if entry in named]
        if not fitting and thing.things & {*self.phrasebook.wielded(self.state, self.fighter, before)}:
            return self._attack, None if Kind.ATTACK in does else Doubt.WHICH_ACTION
        if draft.has(Role.VARIANT):
            fitting += [one for one in self.entries if thing.text.lower() in one.name.lower()]
        if len(fitting) == 1:
            cannot_heal = self.kind(fitting[0].action) is Kind.SPELL and not fitting[0].heals
            return fitting, Doubt.WHICH_ACTION if cannot_heal and draft.verb is HEAL else None
        # Beside a spell's name, the verb is the weaker cue.
        if not fitting and named and (named[0] in self.entries_of(Kind.SPELL) or draft.has(Role.WEAK)):
            return named[:1], Doubt.WHICH_ACTION if named[0] in self.entries_of(Kind.SWITCH) else None
        return fitting or named, Doubt.WHICH_ACTION if named else Doubt.NOT_OWNED

    def _unnamed(self, draft: Draft) -> tuple[list[Entry], Doubt | None]:
        """What the fighter has that a verb alone may mean."""
        verb, does = draft.verb, (draft.verb or RUSH).does
        own = (
            self.entries_of(*(one for one in does if isinstance(one, str)))
            if isinstance(does[0], str)
            else []
        )
        if own and not any(one.action.spell or one.action.item for one in own):
            return own, None
        if does[0] is Kind.ATTACK or (draft.has(Role.WEAPON) and (verb is CAST or Kind.ATTACK in does)):
            spells = self.entries_of(Kind.SPELL) if draft.has(Role.MAGIC) else []
            hostile = [one for one in spells if self.usual_targets(one.action) == self.foes]
            return self._attack + hostile, None
        entries = [one for one in own or self.entries_of(*does) if one.heals or verb is not HEAL]
        sure = verb is HEAL or does == (Kind.SWITCH,) or not any(entry.name for entry in entries)
        if not sure and draft.named:  # "jette une pierre au Loup B" offers him no potion
            entries = [one for one in entries if self.usual_targets(one.action) & draft.named]
        return (entries, None if sure else Doubt.WHICH_ACTION) if entries else ([], Doubt.NOT_OWNED)

    def _targets(self, draft: Draft, entry: Entry) -> tuple[list[int], Doubt | None]:
        meant_for, oneself = self.system.aims_at(self.state, self.fighter, entry.action), self.fighter.id
        if not meant_for:
            return [0], None
        usual, kind = self.usual_targets(entry.action), self.kind(entry.action)
        helps = meant_for == "friend" and kind in SUPPLIES
        others = [one for one in draft.targets if one != {oneself}]
        if helps and others and draft.has(Role.ONESELF):
            return [*sorted(others[0]), oneself], Doubt.WHICH_TARGET
        if len(others) == 1 and meant_for == "enemy" and len(others[0]) == 1 and not others[0] & self.friends:
            return [*others[0]], None  # even if it has fallen: the rules say what then
        if draft.targets:
            return _among(others or draft.targets, usual, area=entry.area)
        nearby, pointed = sorted(usual & draft.nearby - {oneself}), draft.has(Role.PRONOUN)
        likely = nearby or sorted(usual - {oneself})
        if entry.area:
            return [oneself] if helps else likely[:1], None
        if helps and _is_for_oneself(draft, kind, nearby):
            return [oneself], None
        if helps and not (pointed and len(nearby) == 1):
            return [*likely, oneself], Doubt.WHICH_TARGET
        elsewhere = draft.has(Role.NOUN, Role.ONESELF) or (draft.has(Role.TURNED) and not nearby)
        return likely, None if len(likely) == 1 and (pointed or not elsewhere) else Doubt.WHICH_TARGET


def _is_for_oneself(draft: Draft, kind: Kind | str, friends_nearby: list[int]) -> bool:
    """For care with no target. Taking it for granted is the easiest way to misread a post."""
    if draft.has(Role.ONESELF):
        return True
    if draft.has(Role.TURNED) and not draft.has(Role.NOUN):
        return not (draft.has(Role.PRONOUN) and len(friends_nearby) == 1)
    if draft.verb is DRINK and not draft.has(Role.PRONOUN):
        return not (friends_nearby and draft.has(Role.NOUN))
    only_mentioned = kind is Kind.SPELL and not draft.verb and draft.has(Role.UNKNOWN)
    return not (friends_nearby or only_mentioned or draft.has(Role.PRONOUN, Role.NOUN))


def _among(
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


def _filled(action: Action, draft: Draft) -> list[Action]:
    """With what the verb and the asides add. If one of those may be a turn of phrase, also without."""
    asides = [(one, value) for one, value in draft.asides if action.do in one.does]
    fields = {**(draft.verb.sets if draft.verb else {}), **{one.sets: value for one, value in asides}}
    fields |= {"text": draft.speech} if action.do == "free" else {}
    if any(isinstance(value, str) and not 0 < len(value) <= MAX_TEXT for value in fields.values()):
        return []
    return [replace(action, **fields), *([action] if any(not one.sure for one, _value in asides) else [])]
