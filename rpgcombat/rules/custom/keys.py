"""X6: which keys a ruleset may use, and the key that a label gives."""

import re
from collections.abc import Container
from itertools import count

from ..formulas.tokens import BEFORE_A_DOT, LIKE_DICE, WORDS
from ..formulas.values import fold
from .cursor import KEY, MAX_KEY
from .definitions import ASK, NEVER, NO_DEFENCE

NAMES = ("stats", "gauges", "effects", "gear", "tables", "dice")
"""The sections whose keys formulas read. They share one set of keys."""
MOVES = ("actions", "defences")
"""These share another."""
MAXIMUM = "_max"

_NOT_MOVES = ("wait", "free", NEVER, ASK, NO_DEFENCE)


def why_not(key: str, section: str) -> str:
    """The code of the mistake, if any. `section` may also be `values`, `input` or `fields`."""
    if not KEY.fullmatch(key):
        return "bad_key"
    if section == "fields":
        return ""
    if section in MOVES:
        return "reserved" if key in _NOT_MOVES else ""
    if key in WORDS or (section == "gear" and key in BEFORE_A_DOT):
        return "reserved"
    return "like_dice" if LIKE_DICE.fullmatch(key) else ""


def spelling(label: str, key: str) -> str:
    """How formulas write it: "Points_de_vie", if that reads as its key."""
    word = re.sub(r"[\W_]+", "_", label).strip("_")
    return word if fold(word) == key else key


def key_for(label: str, section: str, taken: Container[str] = ()) -> str:
    """ "Points de vie" gives `points_de_vie`. A number is added if that is taken or not allowed."""
    stem = re.sub("[^a-z0-9]+", "_", fold(label)).strip("_")
    stem = (stem if stem[:1].isalpha() else f"n{stem}")[: MAX_KEY - 8].rstrip("_")
    keys = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    return next(key for key in keys if key not in taken and not why_not(key, section))
