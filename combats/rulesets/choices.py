"""Renaming a choice, or a named die's face. Formulas and tables follow. Rows and sheets hold its id.

Lists that share two texts or more, such as a fighter's element and a technique's, are renamed together.
"""

from typing import Any

from django.utils.translation import gettext as _

from equipment.custom.mistakes import place_name
from rpgcombat.rules.custom import ids, mentions
from rpgcombat.rules.formulas.mistakes import Place
from rpgcombat.rules.formulas.tokens import tokens
from rpgcombat.rules.formulas.values import fold

from .drafts import Draft, RefusedEditError, Spot


def _with_text(formula: str, old: str, new: str) -> str:
    texts = (one for one in tokens(formula) if one.kind == "text" and one.meaning == old)
    return mentions.rewritten(formula, {(one.start, one.end): mentions.quoted(new) for one in texts})


def _is(raw: object, folded: str) -> bool:
    return isinstance(raw, str) and fold(raw) == folded


def rename_choice(item: Spot, text: str) -> None:
    """`item` is one of a list of `choices` or of `faces`."""
    draft, owner, every = item.draft, item.place[:-2], item.draft.choices()
    old = fold(item.raw) if isinstance(item.raw, str) else ""
    own, is_die = every.get(owner, []), owner[0] == "dice"
    if is_die and (own.count(old) != 1 or fold(text) in set(own) - {old}):
        item.put(text)  # only the odds change
        return
    family = [owner]
    family += [
        at for at in every if at != owner and old in every[at] and len({*every[at]} & {*own} - {""}) > 1
    ]
    if fold(text) != old and any(fold(text) in every.get(one, ()) for one in (family if old else [owner])):
        raise RefusedEditError(_("“{text}” is already one of the choices.").format(text=text))
    if not old:
        item.put(text)
        return
    if others := [place_name(draft.rules, one) for one in family[1:]]:
        message = _("“{old}” has also become “{new}” in: {places}.")
        draft.remarks.append(message.format(old=item.raw, new=text, places=", ".join(others)))
    is_only_theirs = all(old not in texts for place, texts in every.items() if place not in family)
    _follow(draft, family, old, text, is_only_theirs=is_only_theirs)
    for table in draft.at("tables").each():
        if is_only_theirs or len(_texts_in(table.raw) & {*own}) > 1:
            table.put(table.raw | {key: _retold(table[key].raw, old, text) for key in _TABLE if table[key]})


_TABLE = ("rows", "from", "default")


def _follow(draft: Draft, family: list[Place], old: str, new: str, *, is_only_theirs: bool) -> None:
    theirs = [one for one in draft.mentions if one.subject in family]
    formulas = [*draft.formulas] if is_only_theirs else _readers(draft, set(family))
    cells = [draft.at(*one.place) for one in theirs if one.is_key]
    for owner in (draft.at(*one) for one in family):
        cells += [owner["default"], *owner["choices"].each(), *owner["faces"].each()]
        draft.ids = ids.choice_moved(draft.ids, owner.place, old, new)
    for formula in (draft.at(*place) for place in formulas):
        if isinstance(formula.raw, str):
            formula.put(_with_text(formula.raw, old, new))
    for cell in (one for one in cells if _is(one.raw, old)):
        cell.put(new)


def _readers(draft: Draft, subjects: set[Place]) -> set[Place]:
    """The formulas that read them, at first hand or through a value."""
    while True:
        readers = {one.place for one in draft.mentions if one.span and one.subject in subjects}
        if readers <= subjects:
            return readers
        subjects = subjects | readers


def _texts_in(raw: Any) -> set[str]:
    if isinstance(raw, dict | list):
        parts = [*raw, *raw.values()] if isinstance(raw, dict) else raw
        return {text for part in parts for text in _texts_in(part)}
    return {fold(raw)} if isinstance(raw, str) else set()


def _retold(raw: Any, old: str, new: str) -> Any:
    """A key stays as it is where the new one is already there."""
    if isinstance(raw, dict):
        is_free = fold(new) == old or fold(new) not in map(fold, raw)
        return {new if is_free and _is(key, old) else key: _retold(raw[key], old, new) for key in raw}
    if isinstance(raw, list):
        return [_retold(one, old, new) for one in raw]
    return new if _is(raw, old) else raw
