"""One form for a whole Memtis sheet."""

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from equipment.memtis.items import MemtisFamily, MemtisItem
from equipment.memtis.labels import CHARACTERISTICS, SCORE_NAMES
from equipment.memtis.spells import MemtisSpell
from equipment.memtis.states import MemtisState
from rpgcombat.rules.memtis.profile import MAX_FIGURE, SCORES

from ..forms.loot import LootForm
from ..forms.sheet import optional_number
from ..forms.slots import SlotsForm
from ..models.character import Character
from .models import SLOTS, MemtisSheet

FIGURES = (*CHARACTERISTICS, "actions", "survival", "search")


class MemtisLootForm(LootForm):
    catalogue = MemtisItem.objects.select_related("family")


class MemtisForm(SlotsForm):
    single_slots = SLOTS

    class Meta:
        model = MemtisSheet
        fields = (
            *("level", "hp", "max_hp", "dead", "stance", "states", *FIGURES),
            *(f"{prefix}_{score}" for score in SCORES for prefix in ("passive", "override")),
            *("natural_name", "natural_dice", "spells"),
        )

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(character, data)
        self.offer("spells", MemtisSpell.objects.select_related("state"))
        borne = [state.pk for state in self.initial.get("states", [])]
        self.offer("states", MemtisState.objects.filter(Q(lasting=True) | Q(pk__in=borne)))
        for score, name in SCORE_NAMES.items():
            self.fields[f"passive_{score}"].label = capfirst(_("{score}: passives").format(score=name))
            self.fields[f"override_{score}"].label = capfirst(_("{score}: set value").format(score=name))
        held = dict(self.instance.masteries.values_list("family_id", "bonus")) if character.pk else {}

        def fields_of(family: MemtisFamily) -> dict[str, forms.Field]:
            return {f"mastery_{family.key}": optional_number(family.name, held.get(family.pk), 0, MAX_FIGURE)}

        label, rows = _("Weapon masteries"), MemtisFamily.objects.all()
        families = self.number_rows("long_masteries", label, rows, held, ["mastery_"], fields_of)
        self._families = {f"mastery_{family.key}": family for family in families}

    def catalogue(self) -> QuerySet[MemtisItem]:
        return MemtisItem.objects.select_related("family")

    def figure_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FIGURES]

    def mastery_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._families]

    def score_rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (str(name), [self[f"passive_{score}"], self[f"override_{score}"]])
            for score, name in SCORE_NAMES.items()
        ]

    def store_possessions(self) -> None:
        super().store_possessions()
        for name, family in self._families.items():
            if bonus := self.cleaned_data[name]:
                self.instance.masteries.update_or_create(family=family, defaults={"bonus": bonus})
            else:
                self.instance.masteries.filter(family=family).delete()
