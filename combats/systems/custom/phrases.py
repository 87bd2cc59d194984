"""How players word a ruleset's actions: by their labels, their entries' names, and staff's verbs."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from rpgcombat.rules.custom.definitions import ASK, NEVER, Move
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.state import Action, Fighter, State
from rpgcombat.rules.custom.system import SYSTEM

from ...forum.reading.phrasebook import (
    ASK_ME,
    ATTACK,
    FLEE,
    NEVER_DEFEND,
    USE,
    Entry,
    Kind,
    Phrasebook,
    Verb,
    Wording,
)
from ...forum.reading.text.words import keys_in
from .labels import entry_of, is_called_attack

_THIRD_PERSON = {"er": "e", "ir": "it", "dre": "d", "ttre": "t"}


def _phrase(text: str) -> str:
    """Only its words, since a list of wordings has signs of its own. Nothing if it cannot be a verb."""
    words = [key for key in keys_in(text) if key.isalnum()]
    return " ".join(words) if {*words} - {"se", "s", "ne", "lui"} else ""


def _conjugable(text: str) -> Iterator[str]:
    """The reader conjugates from the third person, and staff may write "Esquiver" or "se soigner"."""
    words = _phrase(text).split()
    at = next((index for index, word in enumerate(words) if word not in ("se", "s")), None)
    for infinitive, ending in _THIRD_PERSON.items():
        if at is not None and len(words[at]) > 4 and words[at].endswith(infinitive):
            yield " ".join([*words[:at], words[at].removesuffix(infinitive) + ending, *words[at + 1 :]])


def _wordings(texts: Iterable[str]) -> list[str]:
    found = (one for text in texts for one in (_phrase(text), *_conjugable(text)))
    return list(dict.fromkeys(filter(None, found)))


def _kind(move: Move) -> Kind:
    if move.entries:
        return Kind.SPELL if move.entries == "known" else Kind.ITEM
    return Kind.ATTACK if move.target in ("enemy", "enemies") else Kind.SPELL


def _said_by(verb: Verb) -> set[str]:
    return set(map(_phrase, f"{verb.fr}, {verb.en}".split(",")))


class CustomPhrasebook(Phrasebook[State, Fighter, Action]):
    system = SYSTEM

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.kinds = {key: _kind(move) for key, move in rules.actions.items()}
        blows = [one for one in rules.actions.values() if one.target == "enemy" and not one.entries]
        self.plain = next(filter(is_called_attack, blows), blows[0] if blows else None)
        common = (verb for verb in Phrasebook.verbs if rules.has_common_flight or verb is not FLEE)
        self.verbs = (*common, *self._own_verbs())
        self.fillers = tuple(_wordings(one.input.label for one in rules.actions.values() if one.input))
        self.stances = {NEVER: NEVER_DEFEND, ASK: ASK_ME, **dict(self._orders())} if rules.defences else {}

    def _orders(self) -> Iterator[tuple[str, Wording]]:
        """Words that are an action too, such as "riposte", are a standing order only after "Défense :"."""
        taken = {*_wordings(one.label for one in self.rules.actions.values())}
        taken = taken.union(*map(_said_by, self.verbs))
        for key, defence in self.rules.defences.items():
            said = [
                one
                for words in _wordings([defence.label, *defence.verbs])
                for one in ([f"defense : {words}", f"defence : {words}"] if words in taken else [words])
            ]
            if said:
                yield key, Wording(", ".join(said), ", ".join(said))

    def _own_verbs(self) -> Iterator[Verb]:
        """A verb that the reader knows keeps its wider meaning, if that covers the action."""
        meant: dict[str, list[str]] = {}
        for move in self.rules.actions.values():
            is_general = bool(move.entries) or move is self.plain
            general = (one for one in Phrasebook.verbs if is_general and one.does[0] is _kind(move))
            known = set[str]().union(*(_said_by(one) for one in general if not one.weak))
            for words in dict.fromkeys([*_wordings(move.verbs), *_conjugable(move.label)]):
                if words not in known:
                    meant.setdefault(words, []).append(move.key)
        by_actions: dict[tuple[str, ...], list[str]] = {}
        for words, keys in meant.items():
            by_actions.setdefault(tuple(keys), []).append(words)
        for actions, wordings in by_actions.items():
            listed = ", ".join(wordings)
            yield Verb(listed, listed, (*actions, self.kinds[actions[0]]), is_own=True)

    def entry(self, fighter: Fighter, action: Action) -> Entry:
        if not (move := self.rules.actions.get(action.do)):
            return Entry(action)
        row, steps = entry_of(fighter, move, action), [step for one in move.outcomes for step in one.then]
        heals = move.target not in ("enemy", "enemies") and any(
            (step.kind, step.key) == ("gain", self.rules.health) for step in steps
        )
        is_a_verb = move is self.plain and (is_called_attack(move) or _phrase(move.label) in _ATTACKS)
        return Entry(action, row.name if row else "" if is_a_verb else move.label, heals)

    def plain_attack(self, entries: Sequence[Entry]) -> list[Entry]:
        """Where every attack is a technique, any of them."""
        moves = (
            [self.plain]
            if self.plain
            else [one for one in self.rules.actions.values() if one.target == "enemy"]
        )
        return [entry for entry in entries if any(entry.action.do == move.key for move in moves)]

    def numbered(self, state: State, action: Action, number: int) -> Action | None:
        move = self.rules.actions.get(action.do)
        return replace(action, input=number) if move and move.input else None

    def wielded(self, state: State, fighter: Fighter, before: Sequence[Action]) -> list[str]:
        weapon = fighter.profile.gear.get(self.rules.weapon_field[0]) if self.rules.weapon_field else None
        return [weapon.name] if weapon and weapon.name else []

    def verb_for(self, action: Action) -> Verb:
        if action.do not in self.rules.actions:
            return super().verb_for(action)
        return ATTACK if self.plain and action.do == self.plain.key else USE

    def complement(self, fighter: Fighter, action: Action) -> str:
        name = "" if self.verb_for(action) is ATTACK else super().complement(fighter, action)
        return f"{name} {'' if action.input is None else action.input}".strip()


_ATTACKS = _said_by(ATTACK)
phrasebook_of = lru_cache(maxsize=16)(CustomPhrasebook)
