"""The forms of stats, gauges, gear and columns (X8 to X10)."""

from collections.abc import Mapping
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from equipment.custom.services import as_text
from rpgcombat.rules.custom.reading_figures import MAX_CHOICES
from rpgcombat.rules.custom.sites import OWN, ROLLED, Context

from .. import catalogue, uses
from ..choices import rename_choice
from ..drafts import RefusedEditError, Spot
from . import boxes, lists
from .nodes import Box, Child, Included, Node, card, fields, folded, hint, row, section


def kind_of(at: Spot, label: str, kinds: Mapping[str, tuple[str, dict[str, object]]], current: str) -> Box:
    """Each kind has its name, and the keys that it starts with. The other kinds' keys go."""

    def write(kind: str, final: bool) -> None:
        if kind != current:
            at.put({key: at.raw[key] for key in ("label", "help") if key in at.raw} | kinds[kind][1])

    loses = any(at[key].raw not in (None, "", [""], {"": 1}) for key in ("choices", "formula", "rows"))
    confirm = _("This clears what is typed under it. Go on?") * (loses or len(at["from"].raw or ()) > 1)
    return boxes.choice(
        at["kind"], label, {key: one[0] for key, one in kinds.items()}, current, write, confirm=confirm
    )


def texts(at: Spot, label: str, more: str, blank: object, limit: int = MAX_CHOICES) -> Node:
    """Choices, or a die's faces."""
    return row(
        *(_text(one, label) for one in at.each()),
        lists.add_item(at, more, blank, limit),
        place=at.place,
        style="texts",
        name=f"{at.name}:row",
    )


def _text(item: Spot, label: str) -> list[Node]:
    def write(typed: str, final: bool) -> None:
        if not typed and item.raw != "":
            raise RefusedEditError(_("This cannot be empty. To delete it, use ×."))
        if item.place[0] == "dice" and not isinstance(figure := boxes.as_figure(typed), str):
            item.put(figure)
        else:
            rename_choice(item, typed)

    def delete(insists: bool) -> None:
        if not insists and (found := uses.uses_of_choice(item)):
            raise uses.InUseError(item.raw, found)
        item.put(None)

    assert item.parent is not None
    button = lists.deleting(item, as_text(item.raw), delete, is_disabled=len(item.parent.raw) == 1)
    return [boxes.box("text", item, label, write, is_lazy=True, style="item"), button]


def _choices(at: Spot) -> list[Child]:
    options = {"": _("the first"), **{one: one for one in at["choices"].raw if one}}
    return [
        texts(at["choices"], _("Choice"), _("A choice"), ""),
        fields(boxes.select(at["default"], _("By default"), options, "")),
    ]


def stats(at: Spot) -> list[Child]:
    return [
        hint(_("The figures on a sheet, such as Strength. Formulas read them by their names.")),
        *map(_stat, at.each()),
        lists.add_member(at, _("A stat"), _("New stat"), {}),
    ]


def _stat(at: Spot) -> Node:
    kind = next((key for key in ("formula", "choices") if at[key]), "number")
    kinds: dict[str, tuple[str, dict[str, object]]] = {
        "number": (_("is a number"), {}),
        "choices": (_("is one of a list"), {"choices": [""]}),
        "formula": (_("is worked out"), {"formula": ""}),
    }
    body: list[Child]
    if kind == "formula":
        body = [row("=", boxes.formula(at["formula"], _("Formula"), OWN, required=True))]
    elif kind == "choices":
        body = _choices(at)
    else:
        default = boxes.number(at["default"], _("By default"), placeholder="0")
        body = [fields(default, boxes.number(at["min"], _("Minimum")), boxes.number(at["max"], _("Maximum")))]
    return named_card(at, _("The stat's name"), kind_of(at, _("Kind"), kinds, kind), body)


def named_card(at: Spot, label: str, beside: Child, body: list[Child], *, always_asks: bool = False) -> Node:
    name = boxes.label_of(at)
    is_last_gauge = at.place[0] == "gauges" and len(at.draft.rules.gauges) == 1
    delete = lists.delete_member(at, always_asks=always_asks, is_disabled=is_last_gauge)
    head = row(boxes.name(at, label), beside, lists.tools(*lists.moving(at), delete))
    about = folded(at.name, _("Explanation and short name"), boxes.about(at))
    return card(at.name, head, *body, about, label=name, place=at.place)


def gauges(at: Spot) -> list[Child]:
    return [
        hint(_("What goes up and down in a fight, such as health or mana. The first gauge is health.")),
        *map(_gauge, at.each()),
        lists.add_member(at, _("A gauge"), _("New gauge"), {}),
    ]


def _gauge(at: Spot) -> Node:
    joining = Context(is_on_joining=True)
    is_health = at.key == next(iter(at.draft.rules.gauges))
    maximum = boxes.formula(
        at["max"], _("Maximum"), joining, placeholder=_("each sheet gives its own"), style="wide"
    )
    default = boxes.number(at["default"], _("Maximum on a new sheet"), placeholder="100")
    start = boxes.formula(
        at["start"],
        _("At the start of a fight"),
        joining,
        placeholder=_("what the last fight left"),
        style="wide",
    )
    minimum = boxes.number(at["min"], _("Minimum"), placeholder="0")
    needs_default = not at["max"] or any(one.place == default.place for one in at.draft.mistakes)
    body = fields(maximum, default if needs_default else None, start, minimum)
    return named_card(
        at, _("The gauge's name"), pgettext("gauge", "is health") if is_health else None, [body]
    )


def gear(at: Spot) -> list[Child]:
    return [
        hint(
            _("What a fighter wears or holds, such as a weapon. Each slot has its own list in the catalogue.")
        ),
        *(
            named_card(one, _("The slot's name"), None, [columns(one, ROLLED)], always_asks=True)
            for one in at.each()
        ),
        lists.add_member(at, _("A slot"), _("New slot"), {}),
    ]


def columns(at: Spot, context: Context) -> Node:
    """Of a gear slot, or of an action with entries."""
    listing = catalogue.listing(at.draft, str(at.place[0]), at.key)
    return section(
        _("Columns of the list"),
        *(
            _column(one, replace(context, is_field=True) if context.move else context)
            for one in at["fields"].each()
        ),
        lists.add_member(at["fields"], _("A column"), _("New column"), {}),
        Included(template="rulesets/listing.html", shown=listing),
        place=at["fields"].place,
    )


def _column(at: Spot, context: Context) -> Node:
    kind = "effect" if at["effect"].raw else "choices" if at["choices"] else "formula"
    kinds: dict[str, tuple[str, dict[str, object]]] = {
        "formula": (_("is a number or a formula"), {}),
        "choices": (_("is one of a list"), {"choices": [""]}),
        **({"effect": (_("is an effect"), {"effect": True})} if context.move else {}),
    }
    body: list[Child]
    if kind == "effect":
        options = {"": pgettext("effect", "none"), **boxes.labels(at.draft.at("effects"))}
        body = [fields(boxes.select(at["default"], _("By default"), options, ""))]
    elif kind == "choices":
        body = _choices(at)
    else:
        label = _("By default") if context.move else _("By default, and for an empty slot")
        body = [fields(boxes.formula(at["default"], label, context, placeholder="0"))]
    return named_card(at, _("The column's name"), kind_of(at, _("Kind"), kinds, kind), body)
