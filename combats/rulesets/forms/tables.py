"""The forms of tables (X7) and of named dice (X4)."""

from collections.abc import Callable, Iterable
from functools import partial
from hashlib import sha256

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from rpgcombat.rules.custom.keys import spelling
from rpgcombat.rules.dice import MAX_SIDES
from rpgcombat.rules.formulas.values import fold

from ..drafts import Draft, RefusedEditError, Spot
from . import boxes, lists
from .figures import kind_of, named_card, texts
from .nodes import Box, Child, Node, fields, group, hint, row, section


def tables_and_dice(top: Spot) -> list[Child]:
    faces = [_("Failure"), _("Success"), _("Success")]
    return [
        section(
            _("Named dice"),
            hint(_("A die with its own faces, as forums have. Repeat a face to make it likelier.")),
            *map(_die, top["dice"].each()),
            lists.add_member(top["dice"], _("A die"), _("New die"), {"faces": faces}),
            style="step",
        ),
        section(
            _("Tables"),
            hint(_("A table gives a value for a text, for two texts, or for a number's range.")),
            *map(_table, top["tables"].each()),
            lists.add_member(top["tables"], _("A table"), _("New table"), {"rows": {"": 1}}),
            style="step",
        ),
    ]


def _usage(at: Spot, arguments: str) -> Node:
    return hint(_("In a formula: {usage}").format(usage=spelling(boxes.label_of(at), at.key) + arguments))


def _die(at: Spot) -> Node:
    faces = texts(at["faces"], _("Face"), _("A face"), at["faces"].raw[-1], MAX_SIDES)
    return named_card(at, _("The die's name"), None, [faces, _usage(at, "")], always_asks=True)


def _table(at: Spot) -> Node:
    kind = (
        "from"
        if at["from"]
        else "two"
        if any(isinstance(one.raw, dict) for one in at["rows"].each())
        else "one"
    )
    first = _next_text(at.draft, ())
    kinds: dict[str, tuple[str, dict[str, object]]] = {
        "one": (_("by a text"), {"rows": {"": 1}}),
        "two": (_("by two texts"), {"rows": {first: {first: 1}}, "default": 1}),
        "from": (_("by thresholds"), {"from": [[1, 0]]}),
    }
    body, arguments = {
        "one": (_by_one, _("(text)")),
        "two": (_by_two, _("(row; column)")),
        "from": (_by_thresholds, _("(number)")),
    }[kind]
    default = fields(boxes.number(at["default"], _("When nothing matches")))
    parts = [*body(at["from" if kind == "from" else "rows"]), default, _usage(at, arguments)]
    return named_card(at, _("The table's name"), kind_of(at, _("Kind"), kinds, kind), parts, always_asks=True)


def _delete(at: Spot, what: str = "") -> Node:
    assert at.parent is not None
    return lists.deleting(at, what, is_disabled=len(at.parent.raw) == 1)


def _by_thresholds(at: Spot) -> list[Child]:
    last, value = at.raw[-1]
    rows = [
        row(
            pgettext("a threshold", "From"),
            boxes.number(one.each()[0], _("Threshold"), required=True),
            "→",
            boxes.number(one.each()[1], _("Value"), required=True),
            lists.tools(_delete(one)),
        )
        for one in at.each()
    ]
    return [rows, lists.add_item(at, _("A threshold"), [0 if isinstance(last, str) else last + 1, value])]


def _next_text(draft: Draft, held: Iterable[str]) -> str:
    """The next choice of the list that a table seems to be about."""
    folded = {fold(one) for one in held}
    every = sorted(draft.choices().values(), key=len, reverse=True)
    near = (texts for texts in every if not folded or folded & {*texts})
    text = next((one for texts in near for one in texts if one not in folded), "")
    return draft.rules.spellings.get(text, text)


def _key(at: Spot, label: str, text: str, others: Iterable[str], rename: Callable[[str], None]) -> Box:
    def write(typed: str, final: bool) -> None:
        if fold(typed) != fold(text) and fold(typed) in map(fold, others):
            raise RefusedEditError(_("“{text}” is already in this table.").format(text=typed))
        rename(typed)

    return boxes.box(
        "text", at, label, write, name=f"{at.name}:key", value=text, place=None, is_lazy=True, style="item"
    )


def _add_row(at: Spot, blank: object) -> Node:
    def add() -> str:
        text = _next_text(at.draft, at.raw)
        at.put(at.raw | {text: at.raw.get(text, blank)})
        return at.each()[list(at.raw).index(text)].name

    return lists.adding(at, _("A row"), add)


def _by_one(at: Spot) -> list[Child]:
    rows = [
        row(
            _key(one, _("Text"), one.key, at.raw, one.rekey),
            "→",
            boxes.number(one, _("Value"), required=True),
            lists.tools(_delete(one, one.key)),
        )
        for one in at.each()
    ]
    return [rows, _add_row(at, [*at.raw.values(), 1][-2 if at.raw else -1])]


def _columns(at: Spot) -> list[str]:
    """In an order that filling a cell never changes."""
    known = [*map(fold, at.raw), *(text for texts in at.draft.choices().values() for text in texts)]
    spelt = {fold(key): key for cells in at.raw.values() for key in cells}
    order = sorted(spelt, key=lambda one: (not one, known.index(one) if one in known else len(known), one))
    return [spelt[one] for one in order]


def _in_column(line: Spot, column: str) -> Spot:
    key = next((key for key in line.raw or () if fold(key) == fold(column)), column)
    return line.member(key, "c" + sha256(fold(column).encode()).hexdigest()[:8])


def _cell(line: Spot, column: str, default: str) -> Box:
    def write(typed: str, final: bool) -> None:
        if typed or final:  # or its column might vanish while it is retyped
            cell.put(boxes.as_figure(typed) if typed else None)

    cell = _in_column(line, column)
    return boxes.box("text", cell, f"{line.key} → {column}", write, placeholder=default, style="short")


def _by_two(at: Spot) -> list[Child]:
    assert at.parent is not None
    columns, lines, default = _columns(at), at.each(), at.parent["default"]

    def rename(column: str, text: str) -> None:
        for cell in filter(None, (_in_column(line, column) for line in lines)):
            cell.rekey(text)

    def delete(column: str, insists: bool) -> None:
        for line in lines:
            _in_column(line, column).put(None)

    def add_column() -> str:
        column = _next_text(at.draft, columns)
        _in_column(lines[0], column).put(default.raw if default else 1)
        return _in_column(at, column).name

    heads = [_in_column(at, one) for one in columns]
    top = [
        _key(head, _("Column"), one, columns, partial(rename, one))
        for head, one in zip(heads, columns, strict=True)
    ]
    foot = [lists.deleting(head, one, partial(delete, one)) for head, one in zip(heads, columns, strict=True)]
    body = [
        group(
            "line",
            _key(line, _("Row"), line.key, at.raw, line.rekey),
            (_cell(line, one, boxes.shown(default)) for one in columns),
            _delete(line, line.key),
        )
        for line in lines
    ]
    for key in (*top, *(line.children[0] for line in body)):
        assert isinstance(key, Box)
        key.is_told = False  # each cell's label has both its keys
    grid = group("grid", group("line", " ", top), body, group("line", " ", foot), place=at.place)
    return [grid, row(_add_row(at, {}), lists.adding(at["columns"], _("A column"), add_column))]
