"""Gear, consumables, spells and schools in the admin."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from ..staff_admin import CatalogueAdmin
from .items import PaliersConsumable, PaliersGear


class GearForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["kind"].required = True

    def clean_name(self) -> str:
        """P14. A row that already has such a name may keep it."""
        name: str = self.cleaned_data["name"]
        if self.instance.promises_a_bonus(name):
            message = _(
                "A bonus in the name would not be rolled. Leave it out: "
                "a weapon’s or an armour’s enchantment is chosen on each sheet."
            )
            raise ValidationError(message)
        if name != self.instance.name and re.search(r"\b(palier|tier) ?\d", name, re.IGNORECASE):
            raise ValidationError(
                _("A tier in the name would not count. Leave it out: the tier is chosen on each sheet.")
            )
        return name


class RemedyForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("drain") and self.cleaned_data.get("damage") == "":
            self.add_error("damage", _("A spell that drains needs damage."))
        deeds = ("damage", "inflicts", "heal", "mp", "revive", "cures")
        if not any(self.cleaned_data.get(name) or name in self.errors for name in deeds):
            raise ValidationError(_("This would do nothing. Give it some dice, or tick an effect."))


class GearAdmin(CatalogueAdmin):
    form = GearForm
    list_display = ["name", "kind", "school", "spell", "in_play"]
    list_filter = ["retired", "kind__family", "kind", "school"]
    list_select_related = ["kind", "school", "spell"]
    search_fields = ["name", "kind__name"]
    ordering = ["kind", "name"]
    fieldsets = [
        (None, {"fields": ["name", "kind", "retired"]}),
        (_("Special cases"), {"fields": ["hands", "school", "spell", "removes_dice"]}),
        (_("A weapon's element and effects"), {"fields": ["element", "inflicts", "inflicts_on"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PaliersGear]:
        return super().get_queryset(request).exclude(kind=None)


class ConsumableAdmin(CatalogueAdmin):
    form = RemedyForm
    list_display = ["name", "what_it_does", "in_play"]
    list_filter = ["retired"]
    fields = ["name", "heal", "mp", "revive", "cures", "retired"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PaliersConsumable]:
        return super().get_queryset(request).filter(kind=None)


class SpellAdmin(CatalogueAdmin):
    form = RemedyForm
    list_display = ["name", "school", "cost", "what_it_does", "in_play"]
    list_filter = ["retired", "school", "area", "weapon"]
    list_select_related = ["school"]
    search_fields = ["name", "school__name"]
    fieldsets = [
        (None, {"fields": ["name", "school", "cost", "area", "weapon", "retired"]}),
        (_("Damage and healing"), {"fields": ["damage", "element", "drain", "heal", "revive"]}),
        (_("Effects"), {"fields": ["inflicts", "sure", "cures"]}),
    ]


class SchoolAdmin(CatalogueAdmin):
    list_display = ["name", "in_play"]
    list_filter = ["retired"]
