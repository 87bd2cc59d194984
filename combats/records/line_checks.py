"""Checks that a step's lines show each of its rolls, whole, in its place.

Rolls are compared by their faces, since a line may give a roll the address of another with the same faces.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from msgspec.structs import replace

from rpgcombat.rules.rulings import AMOUNT

from ..narration.amounts import in_place_of_nothing
from .addresses import Address, roll_of
from .format import LogLine, ShownDie, Step, Words

# In any language, a spell's outcome is an amount that follows a colon: "Loup A: −7 HP".
_OUTCOMES = {
    "damage": re.compile(r": [^.,]*[0-9]\u00a0\w"),
    "healing": re.compile(r": [^.,−]*[0-9]\u00a0\w"),
}


class _Roll(NamedTuple):
    round: int
    faces: tuple[int, ...]


class _Placed(NamedTuple):
    """A roll, and the address of its first die."""

    roll: _Roll
    address: str

    @property
    def actor(self) -> int:
        return Address.read(self.address).actor

    @property
    def purpose(self) -> str:
        return Address.read(self.address).purpose.partition(".")[0]


@dataclass
class _Deed:
    """A line, and those that follow from it."""

    told: str = ""
    working: list[Words] = field(default_factory=list)
    shown: list[_Placed] = field(default_factory=list)


def shown_dice(step: Step) -> Iterator[ShownDie]:
    for line in step.lines:
        for words in (line.sentence, *line.working):
            yield from _dice_in(words)


def faulty_lines(step: Step) -> Iterator[tuple[str, str]]:
    """The address of each roll at fault, and why."""
    rolls = _rolls(step)
    if _is_withheld(step, rolls):
        return
    initiative = [one for one in rolls if one.purpose == "initiative"]
    rolls = [one for one in rolls if one.purpose != "initiative"]
    lines = [replace(line, working=line.working.copy()) for line in step.lines]
    unranked = _take_initiative(lines, initiative, step.rollers)
    deeds, spells = _deeds(lines), _spells(rolls)
    for address in (*unranked, *_unshown(rolls, spells, deeds)):
        yield address, _("the log does not show this roll in its place.")
    shown = [one for deed in deeds for one in deed.shown]
    spare = Counter(one.roll for one in shown) - Counter(one.roll for one in rolls)
    shared = {one.roll for spell in spells.values() for one in spell}
    shared |= {one.roll for one in rolls if one.purpose == AMOUNT}  # C9: it serves for all the targets
    for one in dict.fromkeys(shown):
        if one.roll in spare and one.roll not in shared:
            yield one.address, _("the log shows it in the place of another roll.")


def _dice_in(words: Iterable[str | ShownDie]) -> list[ShownDie]:
    return [word for word in words if isinstance(word, ShownDie)]


def _faces(words: Iterable[str | ShownDie]) -> tuple[int, ...]:
    return tuple(die.face for die in _dice_in(words))


def _runs(words: Words) -> list[list[ShownDie]]:
    """The dice that stand side by side."""
    runs = groupby((word for word in words if word != " "), lambda word: isinstance(word, ShownDie))
    return [_dice_in(run) for is_die, run in runs if is_die]


def _rolls(step: Step) -> list[_Placed]:
    rolls = [list(dice) for _, dice in groupby(step.dice, lambda die: roll_of(die.address))]
    return [
        _Placed(_Roll(Address.read(dice[0].address).round, tuple(die.face for die in dice)), dice[0].address)
        for dice in rolls
    ]


def _is_withheld(step: Step, rolls: list[_Placed]) -> bool:
    """A step that was undone before it was published may have just one line, with each roll bare."""
    if not step.undone or len(step.lines) != 1:
        return False
    line = step.lines[0]
    bare = all(word == " " for words in line.working for word in words if isinstance(word, str))
    shown = list(map(_faces, line.working))
    return bare and not _faces(line.sentence) and shown == [one.roll.faces for one in rolls]


def _take_initiative(lines: list[LogLine], rolls: list[_Placed], names: dict[int, str]) -> list[str]:
    """Takes each name and its dice out of `lines`, and returns the rolls that they lack."""
    by_fighter: dict[tuple[int, int], list[_Placed]] = {}
    for one in rolls:
        by_fighter.setdefault((one.roll.round, one.actor), []).append(one)
    unshown = []
    for (number, actor), own in by_fighter.items():
        label = rf"{re.escape(names[actor]) if actor in names else '.*'}( d[0-9]+)? "
        faces = tuple(face for one in own for face in one.roll.faces)
        workings = ((line, words) for line in lines if line.round == number for words in line.working)
        for line, words in workings:
            if _faces(words) == faces and re.fullmatch(label, str(words[0])):
                line.working.remove(words)
                break
        else:
            unshown.append(own[0].address)
    return unshown


def _deeds(lines: list[LogLine]) -> list[_Deed]:
    deeds: list[_Deed] = []
    for line in lines:
        if line.tone != "follows" or not deeds:
            deeds.append(_Deed())
        deed = deeds[-1]
        deed.told += "".join(word for word in line.sentence if isinstance(word, str))
        deed.working += filter(None, line.working)
        for words in (line.sentence, *line.working):
            for dice in _runs(words):
                deed.shown.append(_Placed(_Roll(line.round, _faces(dice)), dice[0].die or ""))
    return deeds


def _spells(rolls: list[_Placed]) -> dict[_Placed, list[_Placed]]:
    """P19: the rolls that a whole side may share, by the roll for concentration that comes just before."""
    spells: dict[_Placed, list[_Placed]] = {}
    cast = None
    for one in rolls:
        if cast and one.actor == cast.actor and one.purpose in _OUTCOMES:
            spells.setdefault(cast, []).append(one)
        else:
            cast = one if one.purpose == "concentration" else None
    return spells


def _unshown(rolls: list[_Placed], spells: dict[_Placed, list[_Placed]], deeds: list[_Deed]) -> Iterator[str]:
    """The log tells rolls in the order in which they were made."""
    shown = [(one.roll, deed) for deed in deeds for one in deed.shown]
    settled: set[_Placed] = set()
    start = 0
    for one in (one for one in rolls if one not in settled):
        found = next((index for index in range(start, len(shown)) if shown[index][0] == one.roll), None)
        if found is None:
            yield one.address
            continue
        start, deed = found + 1, shown[found][1]
        for shared in spells.get(one, ()):
            if not _has_outcome(deed, shared.purpose):
                settled.add(shared)  # the spell reached nobody
            elif any(own.roll == shared.roll for own in deed.shown[1:]):
                settled.add(shared)
                if not (_is_shown_for_each(deed, shared, rolls) and _keeps_its_turn(deed, shared, rolls)):
                    yield shared.address


def _has_outcome(cast: _Deed, purpose: str) -> bool:
    return bool(_OUTCOMES[purpose].search(cast.told)) or any(one in cast.told for one in _nothings(purpose))


@cache
def _nothings(purpose: str) -> set[str]:
    """What stands for an amount of 0, in every language."""
    found = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            words = in_place_of_nothing()
        keys = ("full",) if purpose == "healing" else ("armour", "harmless")
        found |= {words[key].format(unit="") + "." for key in keys}
    return found


def _is_shown_for_each(cast: _Deed, shared: _Placed, rolls: list[_Placed]) -> bool:
    """Each fighter's working has the same label, such as "Damage", and then the spell's roll."""
    faces = shared.roll.faces
    by_label: dict[str, set[bool]] = {}
    for words in cast.working[1:]:
        label = re.split("[(0-9]", str(words[0]))[0].strip()
        by_label.setdefault(label, set()).add(any(_faces(run) == faces for run in _runs(words)[:1]))
    has_twin = sum(one.roll == shared.roll for one in rolls) > 1
    return {True} in by_label.values() and (has_twin or {True, False} not in by_label.values())


def _keeps_its_turn(cast: _Deed, shared: _Placed, rolls: list[_Placed]) -> bool:
    """P16: a spell that bounces draws its target, then harms, then heals."""
    shown = [one.roll for one in cast.shown[1:]]
    before, after = shown[: shown.index(shared.roll)], shown[len(shown) - shown[::-1].index(shared.roll) :]
    if shared.purpose == "healing":
        return set(before) <= {one.roll for one in rolls if one.purpose in ("target", "damage", "armour")}
    draws = {one.roll for one in rolls if one.purpose == "target"}
    return set(before) <= draws and set(after) <= {one.roll for one in rolls if one.purpose != "target"}
