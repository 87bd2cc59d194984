"""A column: its headers, how a cell is read, and how a row is shown in it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.db import models
from django.utils.text import capfirst
from django.utils.translation import pgettext

from rpgcombat.columns import JSONText
from rpgcombat.community.names import tidy

from ..dice_fields import DiceField, read_dice
from ..rows import by_name
from . import cells
from .grids import Shown
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class LeftAlone:
    """What a cell reads as when it changes nothing."""

    warning: str = ""
    advice: str = ""
    """Given once, however many cells have a warning."""


@dataclass(frozen=True)
class Column:
    key: str
    label: object
    """Lazy, since a header is recognised in every language."""
    read: Callable[[str], Any]
    """Raises `ValidationError`."""
    show: Callable[[Any], Shown] | None
    """None for a column that is accepted but not exported."""
    synonyms: tuple[str, ...] = ()
    hint: object = ""
    after: tuple[str, ...] = ()
    """Just after one of these columns, one of the `short` headers is enough: "Weapon", then "Tier"."""
    short: tuple[str, ...] = ()
    out_of: tuple[str, ...] = ()
    """What may follow a slash in its header: "HP / maximum HP"."""
    once_blank: object = ""
    """What an export writes where that of an earlier version left a blank."""
    takes_formulas: bool = False
    """Whether "=2d6+force" is its value, though a spreadsheet fails to work that out."""

    @property
    def header(self) -> str:
        return str(capfirst(str(self.label)))


SYNONYMS = {
    "name": ("nom", "intitulé"),
    "retired": ("retiré", "retirée", "archivé", "archived"),
    "level": ("niv", "nv", "lvl", "lv"),
    "spells": ("sorts", "sortilèges", "spells"),
    "school": ("école de magie", "school of magic"),
    "cost": ("coût",),
    "damage": ("dégâts", "dommages", "dés", "dice"),
    "dice": ("dégâts", "dommages", "dés", "damage"),
    "heal": ("soins", "PV", "PV rendus", "HP"),
    "weight": ("poids", "kg", "poids kg"),
    "strength": ("for", "str"),
    "agility": ("agi",),
}
"""For the columns of that key, in any kind. The key itself is a header too."""

Reading = tuple[Callable[[str], object], Callable[[Any], Shown]]


def field_column(
    model: type[models.Model], name: str, *synonyms: str, of: str = "", label: object = ""
) -> Column:
    """The column of a model's field. `of` leads from a row to that model."""
    field: Any = model._meta.get_field(name)
    read, show = _reading(field)
    value = attrgetter(f"{of}.{name}" if of else name)
    return Column(
        name, label or field.verbose_name, read, lambda row: show(value(row)), synonyms, _hint(field)
    )


def field_columns(model: type[models.Model], *names: str) -> list[Column]:
    return [field_column(model, name) for name in names]


def _hint(field: Any) -> object:
    if field.choices:
        return ", ".join(str(label) for _value, label in field.choices)
    if isinstance(field, models.BooleanField):
        return f"{_yes_or_no(True)}, {_yes_or_no(False)}"
    return field.help_text


def _reading(field: Any) -> Reading:
    if field.is_relation:
        return _rows(field)
    if field.choices:
        return _choice(field)
    if isinstance(field, JSONText):
        return _choices(field.formfield().choices)  # type: ignore[union-attr]
    if isinstance(field, models.BooleanField):
        return cells.yes_or_no, _yes_or_no
    if isinstance(field, DiceField):
        return _dice, str
    if isinstance(field, models.DecimalField):
        return amount(cells.number), lambda value: Decimal(f"{Decimal(value).normalize():f}")
    if isinstance(field, models.IntegerField):
        return optional(cells.whole_number, None) if field.null else amount(cells.whole_number), _or_blank
    return tidy, str


def optional(read: Callable[[str], object], blank: LeftAlone | None = LeftAlone()) -> Callable[[str], object]:
    return lambda text: blank if cells.is_nothing(text) else read(text)


def amount(read: Callable[[str], object]) -> Callable[[str], object]:
    """A blank leaves it alone, and "none" is zero."""
    return lambda text: optional(read)("0" if cells.says_none(text) else text)


def _or_blank(value: int | None) -> Shown:
    return "" if value is None else value


def _yes_or_no(value: bool) -> str:
    return pgettext("cell", "yes") if value else pgettext("cell", "no")


def _dice(text: str) -> str:
    if cells.is_nothing(text):
        return ""
    return str(read_dice(text if "d" in text.lower() else str(cells.whole_number(text))))


def _rows(field: Any) -> Reading:
    rows = Vocabulary.of_rows(field.related_model._default_manager)
    if field.many_to_many:
        return rows.get_all, lambda held: rows.join(map(str, by_name(held.all())))
    return rows.get_or_none, lambda row: str(row or "")


def _words(choices: Iterable[tuple[str, object]]) -> Vocabulary[str]:
    return Vocabulary([(name, key) for key, label in choices for name in (label, key)])


def _choice(field: Any) -> Reading:
    labels = dict(field.choices)
    words, blank = _words(field.choices), "" if field.blank else LeftAlone()
    return lambda text: words.get_or_none(text) or blank, lambda key: str(labels.get(key, key))


def _choices(choices: list[tuple[str, object]]) -> Reading:
    labels = dict(choices)
    return _words(choices).get_all, lambda keys: ", ".join(str(labels.get(key, key)) for key in keys)
