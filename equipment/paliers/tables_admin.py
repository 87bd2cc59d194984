"""A kind's ten tiers on one page, with only the columns that count for it."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from rpgcombat.rules.paliers.figures import TABLES

from ..staff_admin import ForStaff, StaffAdmin
from .damage_chart import ArmourForm, chart
from .tables import Family, PaliersKind, PaliersTier

KIND_COLUMNS: dict[str, list[str]] = {
    Family.WEAPON: ["hands", "strikes_again_on", "projectile"],
    Family.ARMOUR: [],
    Family.SHIELD: ["hands", "projectile_dice", "projectile_number"],
    Family.GRIMOIRE: ["hands"],
    Family.TROPHY: ["hands"],
}
TIER_COLUMNS: dict[str, dict[str, object]] = {
    Family.WEAPON: {"dice": _("Damage")},
    Family.ARMOUR: {
        "dice": _("Damage stopped"),
        "to_hit": _("Wearer's roll to hit"),
        "concentration": _("Concentration"),
    },
    Family.SHIELD: {"to_hit": _("Attacker's roll to hit")},
    Family.GRIMOIRE: {"spells": _("Spells held"), "concentration": _("Concentration")},
    Family.TROPHY: {"bonus": _("Damage bonus")},
}
DOUBTS = {
    "slow_ranged": _(
        "The original rules give slow ranged weapons 10d10 at every tier, so they never improve. "
        "1d10 per tier was probably meant. The table is as printed: change it if your forum agrees."
    ),
    "staff": _(
        "In the original rules, a tier 4 staff (2d4) strikes less hard than a tier 3 one (2d6), "
        "which is probably a slip. The table is as printed: change it if your forum agrees."
    ),
}
"""P12's two doubtful rows."""


def doubt_about(kind: PaliersKind) -> str:
    """The warning stays until staff change one of the table's dice."""
    if kind.key not in DOUBTS:
        return ""
    as_printed = all(tier.as_rule().dice == TABLES[kind.key][tier.number].dice for tier in kind.tiers.all())
    return str(DOUBTS[kind.key]) if as_printed else ""


def _tier_columns(kind: PaliersKind) -> dict[str, object]:
    staff = kind.family == Family.WEAPON and kind.one_school
    return TIER_COLUMNS[kind.family] | ({"bonus": _("Bonus to its school's spells")} if staff else {})


class TierForm(forms.ModelForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "dice" in self.fields:
            self.fields["dice"].required = True


class TierInline(ForStaff, admin.TabularInline):  # type: ignore[type-arg]
    model = PaliersTier
    form = TierForm
    readonly_fields = ["number"]
    classes = ["tiers"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("number", *_tier_columns(obj))

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        return super().get_formset(request, obj, labels=_tier_columns(obj), **kwargs)


class KindAdmin(StaffAdmin):
    list_display = ["name", "family", "to_check"]
    list_filter = ["family"]
    search_fields = ["name"]
    inlines = [TierInline]
    change_form_template = "systems/paliers/admin_tier_table.html"
    change_list_template = "systems/paliers/admin_tier_tables.html"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return ("name", *KIND_COLUMNS[obj.family])

    @admin.display(description=_("To check"))
    def to_check(self, kind: PaliersKind) -> str:
        return doubt_about(kind)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        kind = context["original"]
        context = {**context, "doubt": doubt_about(kind)}
        if kind.family in (Family.WEAPON, Family.ARMOUR):
            context["chart"] = chart(ArmourForm({"armour": kind.pk} if kind.family == Family.ARMOUR else {}))
        return super().render_change_form(request, context, *args, **kwargs)

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, object] | None = None
    ) -> HttpResponse:
        return super().changelist_view(request, {**(extra_context or {}), "chart": chart(ArmourForm({}))})

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.chart_view)
        return [path("chart/", view, name="equipment_palierskind_chart"), *super().get_urls()]

    def chart_view(self, request: HttpRequest) -> HttpResponse:
        context = self.admin_site.each_context(request) | {"opts": self.opts, "title": _("Damage by tier")}
        context["chart"] = chart(ArmourForm(request.GET))
        return TemplateResponse(request, "systems/paliers/admin_chart_page.html", context)


class EnchantmentAdmin(StaffAdmin):
    list_display = ["bonus", "rarity"]
    list_display_links = ["bonus", "rarity"]
    fields = ["bonus", "rarity"]
    readonly_fields = ["bonus"]
