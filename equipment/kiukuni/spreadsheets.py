"""The columns of the Kiùkuni catalogue."""

import re
from functools import cache
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.community.names import tidy

from .. import staging
from ..spreadsheets.catalogue import CatalogueKind
from ..spreadsheets.columns import Column, field_column
from ..spreadsheets.grids import brief
from ..spreadsheets.kind import SpreadsheetKind, Values
from ..spreadsheets.vocabulary import read_list
from . import items
from .labels import DAMAGE_TYPES
from .rows_admin import Strikes, StrikesInline
from .skills import KiukuniSkill
from .spells import KiukuniSpell

_STRIKE = re.compile(
    r"(?P<name>.+?)[\s:(]+(?P<dice>\d*d\d+(?: ?[+−-] ?\d+)?|\d+)[\s(]+(?P<type>[^\W\d]+)\)?", re.I
)
_ANOTHER_STRIKE = re.compile(r"\b\d*d\d+\b|\d[ (]+[^\W\d]+[ )]*[,;|/]", re.I)
"""In a name, it means that two ways to strike were read as one."""
_STRIKES_HINT = _(
    "For each way to strike, a name, dice and a damage type: Taille 2d6+2 slashing; Estoc 2d6 piercing"
)


def _strikes_column() -> Column:
    dice, damage_type = (field_column(items.KiukuniStrike, name) for name in ("dice", "type"))

    def read(text: str) -> dict[str, str]:
        match = _STRIKE.fullmatch(tidy(text)) if len(text) < 120 else None
        if not match or _ANOTHER_STRIKE.search(match["name"]):
            unread = _("“{text}” cannot be read.").format(text=brief(text))
            raise ValidationError(f"{unread} {_STRIKES_HINT}")
        return {
            "name": match["name"],
            "dice": dice.read(match["dice"]),
            "type": damage_type.read(match["type"]),
        }

    def show(weapon: items.KiukuniItem) -> str:
        return "; ".join(f"{one.name} {one.dice} {DAMAGE_TYPES[one.type]}" for one in weapon.strikes.all())

    label = pgettext_lazy("spreadsheet", "ways to strike")
    synonyms = ("attaques", "coups", "dégâts", "attacks", "damage")
    return Column("strikes", label, lambda text: read_list(text, read), show, synonyms, _STRIKES_HINT)


@cache
def _strikes_formset() -> Any:
    return forms.inlineformset_factory(
        items.KiukuniItem,
        items.KiukuniStrike,
        formset=Strikes,
        fields=["name", "type", "dice"],
        max_num=StrikesInline.max_num,
        validate_max=True,
    )


def _checked_strikes(strikes: list[dict[str, str]], new_name: str) -> list[items.KiukuniStrike]:
    """By the admin's own formset (K8)."""
    typed = {f"strikes-{place}-{key}": text for place, one in enumerate(strikes) for key, text in one.items()}
    typed |= {"strikes-TOTAL_FORMS": str(len(strikes)), "strikes-INITIAL_FORMS": "0"}
    bound = _strikes_formset()(typed, instance=items.KiukuniItem(name=new_name))
    if len(strikes) > bound.max_num:
        raise ValidationError(
            {"strikes": _("A weapon has at most {limit} ways to strike.").format(limit=bound.max_num)}
        )
    if not bound.is_valid():
        errors = [error for form in bound for field in form.errors.values() for error in field]
        raise ValidationError({"strikes": [*bound.non_form_errors(), *errors]})
    return [form.instance for form in bound]


class Weapons(CatalogueKind):
    def columns(self) -> list[Column]:
        columns = super().columns()
        columns.insert(-len(self.last), _strikes_column())
        return columns

    def stage(self, row: Model | None, values: Values) -> Model:
        weapon = super().stage(row, values)
        if "strikes" in values or not row:
            strikes = _checked_strikes(values.get("strikes", []), "" if row else values["name"])
            for strike in strikes:
                strike.weapon = weapon  # type: ignore[assignment]
            staging.hold(weapon, "strikes", map(staging.new, strikes))
        return weapon


KINDS: list[SpreadsheetKind] = [
    Weapons(
        "kiukuni",
        "weapons",
        pgettext_lazy("spreadsheet", "weapons"),
        items.KiukuniWeapon,
        skill=(),
        weight=(),
        pierce=(),
    ),
    CatalogueKind(
        "kiukuni",
        "armours",
        pgettext_lazy("spreadsheet", "armours"),
        items.KiukuniArmour,
        weight=(),
        **dict.fromkeys(DAMAGE_TYPES, ()),
        pierce_guard=(),
    ),
    CatalogueKind(
        "kiukuni", "shields", pgettext_lazy("spreadsheet", "shields"), items.KiukuniShield, weight=()
    ),
    CatalogueKind(
        "kiukuni", "extras", pgettext_lazy("spreadsheet", "worn extras"), items.KiukuniExtra, weight=()
    ),
    CatalogueKind(
        "kiukuni",
        "items",
        pgettext_lazy("spreadsheet", "items"),
        items.KiukuniConsumable,
        heal=(),
        energy=("énergie",),
    ),
    CatalogueKind(
        "kiukuni",
        "spells",
        pgettext_lazy("spreadsheet", "spells"),
        KiukuniSpell,
        skill=(),
        cost=("énergie", "energy"),
        damage=(),
        heal=(),
        restrains=(),
        cast_on=("cible", "target"),
    ),
    CatalogueKind("kiukuni", "skills", pgettext_lazy("spreadsheet", "skills"), KiukuniSkill),
]
