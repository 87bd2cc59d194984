"""Adding, deleting and reordering the members of a table, or the items of a list."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from functools import partial
from itertools import count
from typing import Any

from django.utils.translation import gettext as _

from rpgcombat.rules.custom import keys
from rpgcombat.rules.custom.reading import LIMITS, MAX_OTHERS
from rpgcombat.rules.formulas.mistakes import Place
from rpgcombat.rules.formulas.values import fold

from .. import renaming, uses
from ..drafts import RefusedEditError, Spot
from . import boxes
from .nodes import Box, Button, Node, row


def check_room(at: Spot, limit: int) -> None:
    if len(at.raw or ()) >= limit:
        raise RefusedEditError(_("There can be at most {limit} of these.").format(limit=limit))


def adding(at: Spot, label: str, run: Callable[[], str | Place | None], limit: int = MAX_OTHERS) -> Button:
    def add(insists: bool) -> str | Place | None:
        check_room(at, limit)
        return run()

    return Button(name=f"{at.name}:add", label=f"+ {label}", run=add, style="small add")


def add_item(at: Spot, label: str, blank: Any, limit: int = MAX_OTHERS) -> Button:
    def run() -> str:
        at.put([*(at.raw or ()), deepcopy(blank)])
        return at.each()[-1].name

    return adding(at, label, run, limit)


def new_member(at: Spot, label: str, blank: Any) -> Spot:
    """With a label and a key that nothing else has. A value has only a key."""
    check_room(at, LIMITS.get(at.key, MAX_OTHERS))
    taken = renaming.taken(at.draft, (*at.place, ""))
    names = (f"{label} {number}" if number > 1 else label for number in count(1))
    name = next(one for one in names if keys.key_for(one, at.key) not in taken)
    made = blank
    if isinstance(blank, dict):
        made = {"label": name, **{key: deepcopy(part) for key, part in blank.items() if key != "label"}}
    at[keys.key_for(name, at.key)].put(made)
    return at.each()[-1]


def add_member(at: Spot, label: str, name: str, blank: Any) -> Button:
    return adding(at, label, lambda: new_member(at, name, blank).name)


def deleting(at: Spot, what: str, run: Callable[[bool], None] | None = None, **more: Any) -> Button:
    def delete(insists: bool) -> str:
        assert at.parent is not None
        if run:
            run(insists)
        else:
            at.put(None)
        return f"{at.parent.name}:add"

    label = _("Delete “{name}”").format(name=what) if what else _("Delete")
    return Button(name=f"{at.name}:delete", label=label, run=delete, **{"sign": "×", "style": "tool", **more})


def delete_named(at: Spot, label: str, insists: bool, *, always_asks: bool = False) -> None:
    """`always_asks` is for what holds much work: the user is asked even if nothing uses it."""
    if not insists and ((found := uses.uses_of(at.draft, at.place)) or always_asks):
        raise uses.InUseError(label, found)
    uses.forget(at.draft, at.place)
    at.put(None)


def delete_member(at: Spot, label: str = "", *, always_asks: bool = False, **more: Any) -> Button:
    """For something that formulas or steps may name."""
    label = label or boxes.label_of(at)
    return deleting(at, label, partial(delete_named, at, label, always_asks=always_asks), **more)


def sure_of(label: str) -> str:
    return _("Delete “{name}”, and all that is in it?").format(name=label)


def moving(
    at: Spot, among: int | None = None, then: Callable[[int, int], None] | None = None
) -> list[Button]:
    """Up and down, within the first `among`. `then` is told the two ranks that were swapped."""
    holder = at.parent
    assert holder is not None
    rank, size = int(at.name.rpartition(".")[2]), len(holder.raw) if among is None else among

    def move(way: str, to: int, insists: bool) -> str:
        raw = holder.raw
        items = list(raw.items() if isinstance(raw, dict) else raw)
        items[rank], items[to] = items[to], items[rank]
        holder.put(type(raw)(items))
        if then:
            then(rank, to)
        return f"{holder.name}.{to}:{way}"

    ways = (("up", "↑", _("Move up"), rank - 1), ("down", "↓", _("Move down"), rank + 1))
    return [
        Button(
            name=f"{at.name}:{way}",
            label=label,
            sign=sign,
            style="tool",
            run=partial(move, way, to),
            is_disabled=not 0 <= to < size,
        )
        for way, sign, label, to in (ways if size > 1 and rank < size else ())
    ]


def tools(*buttons: Node) -> Node:
    return Node(kind="tools", children=buttons)


def pairs(
    at: Spot, label: str, options: Mapping[str, str], value: Callable[[Spot], Box], blank: object = "1"
) -> list[Node]:
    """A table whose keys name other things, such as the gauges of a cost."""
    held = {fold(key) for key in at.raw or ()}
    free = [key for key in options if key not in held]

    def pair(one: Spot) -> Node:
        own = {key: name for key, name in options.items() if key in free or key == fold(one.key)}
        key = boxes.choice(
            one, label, own, one.key, lambda key, final: one.rekey(key), name=f"{one.name}:key", place=None
        )
        return row(key, value(one), tools(deleting(one, "")), name=f"{one.name}:row")

    def add() -> str:
        at[free[0]].put(blank)
        return at.each()[-1].name

    return [*map(pair, at.each()), *([adding(at, label, add)] if free else [])]
