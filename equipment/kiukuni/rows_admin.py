"""The Kiùkuni catalogue in the admin."""

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.names import fold
from rpgcombat.rules.dice import Dice

from ..staff_admin import CatalogueAdmin, ForStaff, KindAdmin
from .items import KiukuniStrike, KiukuniWeapon
from .labels import DAMAGE_TYPES
from .skills import RULES_SKILLS, KiukuniSkill


class Strikes(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        """K8: a weapon has at least one way to strike, and actions tell them apart by name."""
        super().clean()
        if any(self.errors):
            return
        kept = [form for form in self.forms if form.cleaned_data and not form.cleaned_data["DELETE"]]
        if not kept:
            raise ValidationError(_("A weapon needs at least one way to strike."))
        has_bonus = any(Dice.parse(form.cleaned_data["dice"]).bonus for form in kept)
        if not has_bonus and self.instance.promises_a_bonus(self.instance.name):
            raise ValidationError(
                _("A bonus in the weapon’s name would not be rolled. Add it to the damage, as in 2d6+1.")
            )
        names = [fold(form.cleaned_data["name"]) for form in kept]
        for place, form in enumerate(kept):
            if names[place] in names[:place]:
                form.add_error("name", _("This weapon already has a way to strike of that name."))


class StrikesInline(ForStaff, admin.TabularInline):  # type: ignore[type-arg]
    model = KiukuniStrike
    formset = Strikes
    extra = 1
    max_num = 12
    classes = ["strikes"]

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_staff

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Nothing points at a way to strike: a fighter has its own copy."""
        return request.user.is_staff


class WeaponAdmin(KindAdmin):
    list_display = ["name", "skill", "what_it_does", "in_play"]
    list_filter = ["retired", ("skill", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["skill"]
    search_fields = ["name", "skill__name"]
    fields = ["name", "skill", "weight", "pierce", "retired"]
    required = ("skill",)
    inlines = [StrikesInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[KiukuniWeapon]:
        return super().get_queryset(request).prefetch_related("strikes")


class ArmourAdmin(KindAdmin):
    fieldsets = [
        (None, {"fields": ["name", "weight", "pierce_guard", "retired"]}),
        (_("Damage stopped"), {"fields": list(DAMAGE_TYPES)}),
    ]


class WeightAdmin(KindAdmin):
    list_display = ["name", "weight", "in_play"]
    fields = ["name", "weight", "retired"]


class ConsumableAdmin(KindAdmin):
    fields = ["name", "heal", "energy", "retired"]


class SpellForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        """K17: a spell is for a friend or for an enemy."""
        super().clean()
        typed = self.cleaned_data
        if any(name in self.errors for name in ("damage", "heal", "cast_on")):
            return
        hostile = typed["damage"] or typed["restrains"]
        if hostile and typed["heal"]:
            self.add_error("heal", _("A spell that heals can neither do damage nor restrain."))
        elif hostile and typed["cast_on"] == "friend":
            self.add_error("cast_on", _("A spell that does damage or restrains is cast on an enemy."))
        elif typed["heal"] and typed["cast_on"] == "enemy":
            self.add_error("cast_on", _("A spell that heals is cast on a friend."))
        elif not (hostile or typed["heal"] or typed["cast_on"]):
            self.add_error("damage", _("Give it damage or healing, or else say whom it is cast on."))


class SpellAdmin(CatalogueAdmin):
    form = SpellForm
    list_display = ["name", "skill", "cost", "what_it_does", "in_play"]
    list_filter = ["retired", ("skill", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["skill"]
    search_fields = ["name", "skill__name"]
    fields = ["name", "skill", "cost", "damage", "heal", "restrains", "cast_on", "retired"]


class SkillAdmin(CatalogueAdmin):
    list_display = ["name", "in_play"]
    list_filter = ["retired"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[KiukuniSkill]:
        return super().get_queryset(request).exclude(key__in=RULES_SKILLS)
