"""Tells fighters of one name apart (Loup A, Loup B…), and lists names."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice, product
from string import ascii_uppercase

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from characters.models import Character
from rpgcombat.community.names import fold
from rpgcombat.rules.state import Fighter

from .models import Seat

_MARK = "( [A-Z]{1,2}| [0-9]+)"


def names_for(base: str, how_many: int, taken: Iterable[str]) -> list[str]:
    """`taken` includes those who were removed, so that a letter is never given twice."""
    used = {fold(name) for name in taken}
    last = max(
        (n for n, letter in enumerate(ascii_uppercase, 1) if fold(f"{base} {letter}") in used), default=0
    )
    if how_many > 1 or last:
        candidates = (f"{base} {letters}" for letters in islice(_letters(), last, None))
    else:
        candidates = (f"{base} {number}" if number > 1 else base for number in count(1))
    return list(islice((name for name in candidates if fold(name) not in used), how_many))


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def name_from_sheet(fighter: Fighter, seat: Seat, sheet: Character | None) -> str:
    """Its name, had its sheet always had its present one. It keeps its letter, or a name that the GM gave."""
    if not sheet:
        return fighter.name
    then = fighter.profile.sheet_name or (sheet.name if _mark(fighter.name, sheet.name) else seat.name)
    return renamed(fighter.name, then, sheet.name)


def renamed(name: str, then: str, now: str) -> str:
    """ "Loup B" is "Garou B" once its sheet is no longer called "Loup"."""
    found = _mark(name, then)
    return now + (found[1] or "") if found else name


def _mark(name: str, base: str) -> re.Match[str] | None:
    return re.fullmatch(f"{re.escape(base)}{_MARK}?", name)


def without_mark(name: str) -> str:
    """ "Loup" for "Loup B" or "Loup 2"."""
    return re.sub(f"{_MARK}$", "", name)


def side_named(name: str, sides: Iterable[str]) -> str:
    """ "meute" is the side already called "Meute"."""
    return next((side for side in sides if fold(side) == fold(name)), name)


def listed(names: Iterable[object]) -> str:
    """For a sentence: "Aude, Brann and Ysée"."""
    return str(get_text_list([str(one) for one in names], _("and")))
