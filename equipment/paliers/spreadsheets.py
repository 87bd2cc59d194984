"""The columns of the Paliers catalogue."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from .. import staging
from ..installing import ModelT
from ..spreadsheets.catalogue import AdminKind, CatalogueKind, broken_sheets, checked
from ..spreadsheets.columns import Column, field_column, field_columns
from ..spreadsheets.kind import SpreadsheetKind, Values
from ..spreadsheets.vocabulary import Vocabulary
from .items import PaliersConsumable, PaliersGear
from .spells import PaliersSchool, PaliersSpell
from .tables import PaliersKind, PaliersTier
from .tables_admin import KIND_COLUMNS, TierForm, TierInline

_KIND = ("type", "catégorie", "category", "table")


def _kind_column(show: Callable[[Any], str]) -> Column:
    kinds = Vocabulary((name, kind) for kind in PaliersKind.objects.all() for name in (kind.name, kind.key))
    return Column("kind", _("kind of gear"), kinds.get_or_none, show, _KIND)


def _edit(
    form_class: "type[forms.ModelForm[ModelT]]", row: ModelT, counting: Sequence[str], values: Values
) -> None:
    """Change the figures that count for this kind of gear, and refuse the others."""
    useless = [
        key for key, value in values.items() if key not in counting and value and value != getattr(row, key)
    ]
    if useless:
        raise ValidationError(
            dict.fromkeys(useless, _("This figure does not count for this kind of gear: erase it."))
        )
    checked(form_class, row, counting, values)


class Tiers(AdminKind):
    """P12, P13: one line for each tier of each kind of gear."""

    identity = ("kind", "number")
    identity_fields = ("kind__name", "number")

    def columns(self) -> list[Column]:
        return [
            _kind_column(lambda tier: str(tier.kind)),
            field_column(PaliersTier, "number", "rang"),
            field_column(PaliersTier, "dice", "protection"),
            field_column(PaliersTier, "bonus"),
            *field_columns(PaliersTier, "to_hit", "concentration", "spells"),
        ]

    def list_url(self) -> str:
        return reverse("admin:equipment_palierskind_changelist")

    def rows(self) -> QuerySet[PaliersTier]:
        return PaliersTier.objects.select_related("kind")

    def in_order(self) -> list[PaliersTier]:
        return list(self.rows())

    template_rows = in_order

    def consequences(self, changed: Sequence[PaliersTier]) -> list[str]:
        staged = {tier.pk: tier for tier in changed}
        kinds = {tier.kind for tier in changed}
        for kind in kinds:
            staging.hold(kind, "tiers", [staged.get(tier.pk, tier) for tier in kind.tiers.all()])
        return broken_sheets(PaliersKind, kinds)

    def stage(self, row: PaliersTier | None, values: Values) -> Model:
        if not row:
            raise ValidationError({"number": _("Tiers go from 1 to 10.")})
        _number, *counting = TierInline(PaliersKind, admin.site).get_fields(HttpRequest(), row.kind)
        _edit(TierForm, row, counting, values)
        return row


class GearKinds(AdminKind):
    """The figures of a tier table that are the same at every tier."""

    identity = ("kind",)

    def columns(self) -> list[Column]:
        figures = ("hands", "strikes_again_on", "projectile", "projectile_dice", "projectile_number")
        return [
            replace(_kind_column(str), synonyms=(*_KIND, "nom", "name")),
            *field_columns(PaliersKind, *figures),
        ]

    def rows(self) -> QuerySet[PaliersKind]:
        return PaliersKind.objects.all()

    def in_order(self) -> list[PaliersKind]:
        return list(self.rows())

    template_rows = in_order

    def consequences(self, changed: Sequence[PaliersKind]) -> list[str]:
        return broken_sheets(PaliersKind, changed)

    def stage(self, row: PaliersKind, values: Values) -> Model:
        _edit(forms.ModelForm, row, KIND_COLUMNS[row.family], values)
        return row


class Gear(CatalogueKind):
    def columns(self) -> list[Column]:
        name, _kind, *others = super().columns()
        return [name, _kind_column(lambda item: str(item.kind)), *others]


KINDS: list[SpreadsheetKind] = [
    Tiers("paliers", "tiers", pgettext_lazy("spreadsheet", "tier tables")),
    GearKinds("paliers", "gear-kinds", pgettext_lazy("spreadsheet", "kinds of gear")),
    Gear(
        "paliers",
        "gear",
        pgettext_lazy("spreadsheet", "gear"),
        PaliersGear,
        kind=(),
        hands=(),
        school=(),
        spell=("sort",),
        removes_dice=(),
        element=(),
        inflicts=("effets", "effects", "inflige"),
        inflicts_on=(),
    ),
    CatalogueKind(
        "paliers",
        "items",
        pgettext_lazy("spreadsheet", "items"),
        PaliersConsumable,
        heal=(),
        mp=("PM", "mana"),
        revive=("réanimation",),
        cures=(),
    ),
    CatalogueKind(
        "paliers",
        "spells",
        pgettext_lazy("spreadsheet", "spells"),
        PaliersSpell,
        school=(),
        cost=("PM", "MP", "mana"),
        damage=(),
        element=(),
        heal=(),
        revive=("réanimation",),
        inflicts=("effets", "effects", "inflige"),
        sure=(),
        cures=(),
        area=("zone",),
        weapon=(),
        drain=("vol de vie", "life steal"),
    ),
    CatalogueKind("paliers", "schools", pgettext_lazy("spreadsheet", "schools"), PaliersSchool),
]
