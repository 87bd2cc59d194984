"""The Memtis catalogue in the admin."""

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis.profile import SCORES

from ..staff_admin import CatalogueAdmin, KindAdmin


class WeaponForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        if self.errors or typed["precision"] or Dice.parse(typed["dice"]).bonus:
            return
        if self.instance.promises_a_bonus(typed["name"]):
            message = _(
                "A bonus in the name would not be rolled. "
                "Add it to the damage, as in 1d6+1, or to the precision bonus."
            )
            self.add_error("name", message)


class WeaponAdmin(KindAdmin):
    form = WeaponForm
    list_display = ["name", "family", "what_it_does", "in_play"]
    list_filter = ["retired", "family"]
    list_select_related = ["family"]
    search_fields = ["name", "family__name"]
    fields = ["name", "dice", "precision", "family", "reach", "retired"]
    required = ("dice",)


class ArmourAdmin(KindAdmin):
    fields = ["name", "armour", "retired"]


class ConsumableAdmin(KindAdmin):
    fields = ["name", "heal", "retired"]


class FamilyAdmin(CatalogueAdmin):
    list_display = ["name", "in_play"]
    list_filter = ["retired"]


class SpellForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        deeds = ("physical", "magic", "heal", "state", "defence")
        if not any(self.cleaned_data.get(name) or name in self.errors for name in deeds):
            raise ValidationError(_("This would do nothing. Give it some dice, a state or a defence."))


class SpellAdmin(CatalogueAdmin):
    form = SpellForm
    list_display = ["name", "actions", "what_it_does", "in_play"]
    list_filter = ["retired", "defence", "state"]
    list_select_related = ["state"]
    search_fields = ["name", "state__name"]
    fieldsets = [
        (None, {"fields": ["name", "actions", "reach", "retired"]}),
        (_("Effects"), {"fields": ["physical", "magic", "heal", "state"]}),
        (_("Defence spell"), {"fields": ["defence", "bonus", "state_on"]}),
    ]


class StateAdmin(CatalogueAdmin):
    list_display = ["name", "what_it_does", "in_play"]
    list_filter = ["retired", "lasting"]
    fieldsets = [
        (None, {"fields": ["name", "rounds", "lasting", "retired"]}),
        (_("Damage and healing"), {"fields": ["damage", "heal"]}),
        (_("Added to the bearer's scores"), {"fields": SCORES}),
    ]
