"""Reads the parts of a ruleset that refer to nothing else but by formula: X4 and X7 to X9."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypedDict

from ..dice import MAX_SIDES
from ..formulas.values import LIMIT, Number, Value
from .cursor import MAX_HELP, Cursor
from .definitions import Die, Gauge, Stat, Table

MAX_CHOICES = 1000


class Naming(TypedDict):
    key: str
    label: str
    help: str


def naming(at: Cursor, *other_keys: str) -> Naming:
    """What every definition has. Any key but these and `other_keys` is a mistake."""
    at.allow("label", "help", *other_keys)
    return {"key": at.key, "label": at["label"].text() or at.key, "help": at["help"].text(MAX_HELP)}


def choices(at: Cursor) -> dict[str, str]:
    found: dict[str, str] = {}
    for item in at.items(MAX_CHOICES):
        text = item.text()
        if (folded := item.spelt(text)) in found:
            item.fault("twice", text)
        found[folded] = text
    if not found:
        at.fault("too_few")
    return found or {"": ""}


def stat(at: Cursor) -> Stat:
    named = naming(at, "default", "min", "max", "choices", "formula")
    if at["formula"]:
        at.forbid(("default", "min", "max", "choices"), "formula")
        return Stat(**named, formula=at["formula"].rule())
    if at["choices"]:
        at.forbid(("min", "max"), "choices")
        among = choices(at["choices"])
        return Stat(**named, choices=among, default=at["default"].among(among, next(iter(among))))
    low, high, default = at["min"].number(), at["max"].number(), at["default"].number()
    floor, ceiling = -LIMIT if low is None else low, LIMIT if high is None else high
    if floor > ceiling:
        at["min"].fault("bounds")
    elif default is not None and not floor <= default <= ceiling:
        at["default"].fault("out_of_bounds", at["default"].raw)
    return Stat(**named, default=default or 0, minimum=low, maximum=high)


def gauge(at: Cursor) -> Gauge:
    named = naming(at, "max", "default", "min", "start")
    maximum, default, minimum = at["max"].rule(), at["default"].whole(100), at["min"].whole(0)
    highest = maximum.formula.fixed if maximum else default
    if isinstance(highest, int) and highest < minimum:
        at["max" if maximum else "min"].fault("bounds")
    return Gauge(**named, maximum=maximum, default=default, minimum=minimum, start=at["start"].rule())


def _are_texts(at: Cursor, values: Sequence[Value | None]) -> bool:
    kinds = {isinstance(value, str) for value in values if value is not None}
    if len(kinds) > 1:
        at.fault("mixed")
    return kinds == {True}


def die(at: Cursor) -> Die:
    named = naming(at, "faces")
    faces = [item.value() for item in at["faces"].required().items(MAX_SIDES)]
    if at["faces"].raw == []:
        at["faces"].fault("too_few")
    _are_texts(at["faces"], faces)
    return Die(**named, faces=tuple(face for face in faces if face is not None) or (0,))


def table(at: Cursor) -> Table:
    named, default = naming(at, "rows", "from", "default"), at["default"].value()
    if bool(at["rows"]) == bool(at["from"]):
        at.fault("one_of", detail="rows, from")
    if at["from"]:
        thresholds = _thresholds(at["from"])
        texts = _are_texts(at, [default, *(value for _, value in thresholds)])
        return Table(**named, thresholds=thresholds, default=default, gives_text=texts)
    rows = _rows(at["rows"])
    keys = 1 + any(isinstance(row.raw, dict) for row in at["rows"].members())
    texts = _are_texts(at, [default, *rows.values()])
    return Table(**named, rows=rows, default=default, keys=keys, gives_text=texts)


def _rows(at: Cursor) -> dict[tuple[Value, ...], Value]:
    rows: dict[tuple[Value, ...], Value] = {}
    by_two = any(isinstance(row.raw, dict) for row in at.members())
    for row in at.members():
        for cell in row.members() if by_two else [row]:
            keys = tuple(at.spelt(str(key)) for key in cell.place[len(at.place) :])
            if keys in rows:
                cell.fault("twice", cell.key)
            if (value := cell.value()) is not None:
                rows[keys] = value
    return rows


def _thresholds(at: Cursor) -> tuple[tuple[Number, Value], ...]:
    found: list[tuple[Number, Value]] = []
    for item in at.items():
        if len(pair := item.items()) != 2:
            item.fault("wants_pair")
        elif (low := pair[0].number()) is not None and (value := pair[1].value()) is not None:
            found.append((low, value))
    if at.raw == []:
        at.fault("too_few")
    if any(low >= high for (low, _), (high, _) in pairwise(found)):
        at.fault("not_rising")
    return tuple(found) or ((0, 0),)
