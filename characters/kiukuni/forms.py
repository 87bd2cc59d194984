"""One form for a whole Kiùkuni sheet."""

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from equipment.kinds import Kind
from equipment.kiukuni.items import KiukuniItem
from equipment.kiukuni.skills import KiukuniSkill
from equipment.kiukuni.spells import KiukuniSpell

from ..forms.loot import LootForm
from ..forms.sheet import optional_number
from ..forms.slots import SlotsForm
from ..models.character import Character
from .models import MAX_FIGURE, SINGLE_SLOTS, KiukuniRating, KiukuniSheet
from .profiles import FIGURES


class KiukuniLootForm(LootForm):
    catalogue = KiukuniItem.objects.select_related("skill")


class KiukuniForm(SlotsForm):
    single_slots = SINGLE_SLOTS

    class Meta:
        model = KiukuniSheet
        fields = (
            *("level", "hp", "max_hp", "energy", "max_energy", "dead", *FIGURES, "colossal"),
            *("natural_name", "natural_dice", "natural_type", "spells"),
        )

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(character, data)
        self.offer("spells", KiukuniSpell.objects.select_related("skill"))
        extras = self.catalogue().filter(kind=Kind.EXTRA)
        self.add_boxes("extras", _("Worn extras"), Kind.EXTRA, extras, self.inventory.all_in(Kind.EXTRA))
        held = {one.skill_id: one for one in self.instance.ratings.all()} if character.pk else {}
        self._skills = self.number_rows(
            "long_skills",
            pgettext("sheet", "Skills"),
            KiukuniSkill.objects.all(),
            held,
            ["skill_", "critical_"],
            lambda skill: _fields_of(skill, held.get(skill.pk, KiukuniRating())),
        )

    def catalogue(self) -> QuerySet[KiukuniItem]:
        return KiukuniItem.objects.select_related("skill").prefetch_related("strikes")

    def figure_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FIGURES]

    def skill_rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(str(skill), [self[name] for name in _names_of(skill)]) for skill in self._skills]

    def store_possessions(self) -> None:
        super().store_possessions()
        for skill in self._skills:
            value, critical = (self.cleaned_data[name] or 0 for name in _names_of(skill))
            if value or critical:
                columns = {"value": value, "critical_bonus": critical}
                self.instance.ratings.update_or_create(skill=skill, defaults=columns)
            else:
                self.instance.ratings.filter(skill=skill).delete()


def _fields_of(skill: KiukuniSkill, rating: KiukuniRating) -> dict[str, forms.Field]:
    value, critical = _names_of(skill)
    label = _("{skill}: critical bonus").format(skill=skill)
    return {
        value: optional_number(str(skill), rating.value, -MAX_FIGURE, MAX_FIGURE),
        critical: optional_number(label, rating.critical_bonus, 0, MAX_FIGURE),
    }


def _names_of(skill: KiukuniSkill) -> tuple[str, str]:
    return f"skill_{skill.key}", f"critical_{skill.key}"
