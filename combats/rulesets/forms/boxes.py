"""The boxes of a form. Each shows one spot of the draft, and writes what is typed there, mistakes and all."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from equipment.custom.services import as_text
from rpgcombat.rules.custom.sites import Context
from rpgcombat.rules.formulas.values import fold

from .. import renaming
from ..completions import roll_range
from ..drafts import Spot
from .nodes import Box, Group, Write, fields

_NUMBER = re.compile(r"[+-]?([0-9]{1,20}([.,][0-9]{0,20})?|[.,][0-9]{1,20})%?")


def shown(at: Spot) -> str:
    return "" if at.raw is None else as_text(at.raw)


def as_figure(text: str) -> int | Decimal | str:
    """A number as people type it, or else the text itself."""
    plain = "".join(text.split()).replace("−", "-")
    if not _NUMBER.fullmatch(plain):
        return text
    number = Decimal(plain.rstrip("%").replace(",", ".")) / (100 if plain.endswith("%") else 1)
    return int(number) if number == int(number) else number


def box(kind: str, at: Spot, label: str, write: Write, **more: Any) -> Box:
    more.setdefault("name", at.name)
    more.setdefault("place", at.place)
    return Box(
        kind=kind, label=label, write=write, value=more.pop("value") if "value" in more else shown(at), **more
    )


def _putting(at: Spot, read: Callable[[str], object], *, required: bool = False) -> Write:
    """An empty box takes its key out of the draft, unless it is `required`: that is then a mistake."""
    return lambda typed, final: at.put(read(typed) if typed or required else None)


def text(at: Spot, label: str, *, kind: str = "text", **more: Any) -> Box:
    return box(kind, at, label, _putting(at, str), **more)


def number(at: Spot, label: str, *, required: bool = False, **more: Any) -> Box:
    """Also for a table's value, which may be a text."""
    return box("text", at, label, _putting(at, as_figure, required=required), **{"style": "short", **more})


def formula(at: Spot, label: str, context: Context, *, required: bool = False, **more: Any) -> Box:
    def write(typed: str, final: bool) -> None:
        if has_values := context.move and at.place[0] != "examples":
            renaming.note_value_labels(at.draft, at.place[:2])
        at.put(typed if typed or required else None)
        if final and has_values:
            renaming.respell_values(at.draft, at.place[:2])

    note = roll_range(shown(at), at.draft.rules.rounding)
    return box("formula", at, label, write, context=context, note=note, **more)


def choice(at: Spot, label: str, options: Mapping[str, str], current: str, write: Write, **more: Any) -> Box:
    """What the draft has is always among the options, even if it names something that is gone."""
    current = next((key for key in options if fold(key) == fold(current)), current)
    options = options if current in options else {current: current or "—", **options}
    return box("select", at, label, write, value=current, options=dict(options), **more)


def select(at: Spot, label: str, options: Mapping[str, str], default: str | None = None, **more: Any) -> Box:
    """The `default` is left out of the draft."""
    current = shown(at) if at else default or ""
    return choice(
        at, label, options, current, lambda key, final: at.put(None if key == default else key), **more
    )


def tick(at: Spot, label: str) -> Box:
    return box("tick", at, label, lambda on, final: at.put(bool(on) or None), value="on" if at.raw else "")


def ticks(at: Spot, options: Mapping[str, str]) -> list[Box]:
    """For a list of keys."""
    held = [fold(one) for one in at.raw or ()]

    def write(key: str, on: str, final: bool) -> None:
        at.put([one for one in held if one != key] + [key] * bool(on))

    return [
        box(
            "tick",
            at,
            label,
            partial(write, key),
            name=f"{at.name}.{key}",
            value="on" * (key in held),
            place=None,
        )
        for key, label in ({**options} | {key: key for key in held if key not in options}).items()
    ]


def commas(
    at: Spot, label: str, read: Callable[[str], object] = str, apart: str = "[,;]", **more: Any
) -> Box:
    """A short list, typed on one line."""

    def write(typed: str, final: bool) -> None:
        at.put([read(one.strip()) for one in re.split(apart, typed) if one.strip()])

    return box("text", at, label, write, value=", ".join(map(as_text, at.raw or ())), **more)


def label_of(at: Spot) -> str:
    return str(at["label"].raw or at.key)


def labels(at: Spot) -> dict[str, str]:
    """Of a section's members, by key."""
    return {one.key: label_of(one) for one in at.each()}


def name(at: Spot, label: str, style: str = "name") -> Box:
    """The label of something that has a key."""
    key = renaming.key_of(at.draft, at.place)
    write = partial(renaming.set_label, at)
    return box("text", at["label"], label, write, value=shown(at["label"]) or key, style=style)


def about(at: Spot, *, in_formulas: bool = True) -> Group:
    """What everything with a key also has, and few need."""
    key = box(
        "text",
        at["key"],
        _("Name in formulas") if in_formulas else _("Key in files"),
        partial(renaming.set_key, at),
        value=renaming.key_of(at.draft, at.place),
        hint=_("It follows the name, unless you shorten it here afterwards."),
        is_lazy=True,
        is_told=False,
    )
    return fields(text(at["help"], _("Explanation for players"), kind="long", style="wide"), key)
