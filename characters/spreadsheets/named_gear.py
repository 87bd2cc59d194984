"""A piece of gear with its own name, in a cell: "Crève-Cœur (Épée longue +2)"."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from equipment.spreadsheets.cells import holds_nothing
from equipment.spreadsheets.vocabulary import UnknownNameError, Vocabulary
from rpgcombat.community.names import tidy

from ..own_names import check_own_name, with_own_name

Thing = TypeVar("Thing")

HINT = gettext_lazy("A piece may have its own name: “Crève-Cœur (Épée longue)”.")
_QUOTED = re.compile(r"(?:\b(?:dite?|nommée?|appelée?|named|called) )?[«“\"]([^«»“”\"]+)[»”\"]")
_OPENING = re.compile(r"[(\[]")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
_DASH = re.compile(r" ?[:=] ?| [-–—] ")
_IN_A_LIST = re.compile(r"[,;|]")
_MARKS = " ,:=-–—"


class Named(NamedTuple):
    item: Any
    own_name: str = ""


def read_named(
    text: str, read: Callable[[str], Thing], items: Vocabulary[Any], *, listed: bool = False
) -> tuple[Thing, str]:
    """What `read` makes of the item, and its own name if any. In a list, a comma ends an unquoted name."""
    try:
        return read(text), ""
    except ValidationError as error:
        failures = [error]
    for name, rest in _readings(tidy(text[:300]), items, listed):
        try:
            thing = read(_unbracketed(rest))
        except ValidationError as error:
            failures.append(error)
        else:
            check_own_name(name)
            return thing, name
    raise _most_telling(*failures)


def _most_telling(first: ValidationError, *others: ValidationError) -> ValidationError:
    """What is wrong with a known item, or else a name for which there is a guess."""
    errors = (first, *others)
    if known := [one for one in errors if not isinstance(one, UnknownNameError)]:
        return known[0]
    return next((one for one in reversed(others) if isinstance(one, UnknownNameError) and one.guess()), first)


def only_gear(item: object) -> ValidationError:
    return ValidationError(_("“{name}” is not gear, and cannot have its own name.").format(name=item))


def show_named(own_name: str, item: str, items: Vocabulary[Any]) -> str:
    """In quotation marks if it would not be read back otherwise."""
    text = with_own_name(own_name, item)
    if own_name and (not _is_plain(own_name, items, listed=True) or items.find(text)):
        return with_own_name(f"« {own_name} »", item)
    return text


def _readings(text: str, items: Vocabulary[Any], listed: bool) -> Iterator[tuple[str, str]]:
    """Each is a name, and the rest of the text."""
    if (quoted := _QUOTED.search(text)) and (name := quoted[1].strip()):
        yield name, _without(quoted)
    for name, rest in (*_names_first(text, listed), *_names_last(text)):
        if _is_plain(name := name.strip(_MARKS), items, listed):
            yield name, rest


def _names_first(text: str, listed: bool) -> Iterator[tuple[str, str]]:
    if opening := _OPENING.search(text):
        yield text[: opening.start()], text[opening.start() :]
    for mark in (_DASH.search(text), None if listed else re.search(",", text)):
        if mark:
            yield text[: mark.start()], text[mark.end() :]


def _names_last(text: str) -> list[tuple[str, str]]:
    """With a capital and no figure, unlike "Dague (cassée)" and "Dague (X2)"."""
    found = [(match[1].strip(), _without(match)) for match in _BRACKETED.finditer(text)]
    if dash := _DASH.search(text):
        found.append((text[dash.end() :], text[: dash.start()]))
    return [(name, rest) for name, rest in found if name[:1].isupper() and not re.search(r"\d", name)]


def _is_plain(name: str, items: Vocabulary[Any], listed: bool) -> bool:
    """Whether it is a name even without quotation marks: not a count, nor a second item."""
    if not name[:1].isalpha() or name != name.strip(_MARKS) or (listed and _IN_A_LIST.search(name)):
        return False
    return not (holds_nothing(name) or items.find(name))


def _without(match: re.Match[str]) -> str:
    rest = f"{match.string[: match.start()]} {match.string[match.end() :]}"
    return tidy(re.sub(r"[(\[] *[)\]]", "", rest))


def _unbracketed(text: str) -> str:
    """Without the first pair of brackets, in "(Épée longue +2) (palier 3)"."""
    text, depth = text.strip(_MARKS), 0
    for place, char in enumerate(text if _OPENING.match(text) else ""):
        depth += (char in "([") - (char in ")]")
        if not depth:
            return tidy(text[1:place] + text[place + 1 :])
    return text
