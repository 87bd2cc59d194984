"""The columns of a Kiùkuni sheet."""

import re

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.kinds import Kind
from equipment.kiukuni.items import KiukuniItem
from equipment.kiukuni.skills import KiukuniSkill
from equipment.spreadsheets.columns import Column
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Vocabulary, read_list
from rpgcombat.community.names import fold

from ..models.character import Character
from ..spreadsheets.entries import once_each, read_rating, stage_ratings
from ..spreadsheets.sheets import HP
from ..spreadsheets.slots import SlotColumns
from .models import KiukuniRating, KiukuniSheet

_CRITICAL = re.compile(r"\(?\bcrit[a-z]*\.? ?\+?(\d{1,9})\)?$", re.IGNORECASE)


def _skills_column() -> Column:
    skills = Vocabulary.of_rows(KiukuniSkill.objects)

    def read_one(text: str) -> KiukuniRating:
        critical = _CRITICAL.search(text)
        skill, value = read_rating(text[: critical.start()] if critical else text, skills)
        return KiukuniRating(skill=skill, value=value, critical_bonus=int(critical[1]) if critical else 0)

    def show(character: Character) -> str:
        ratings = character.kiukuni.ratings.all()
        texts = (f"{one} (crit {one.critical_bonus})" if one.critical_bonus else str(one) for one in ratings)
        return skills.join(sorted(texts, key=fold))

    label, hint = pgettext_lazy("spreadsheet", "skills"), _("Such as: Épées 10 (crit 2), Dagues 5")
    return Column(
        "skills", label, lambda text: once_each(read_list(text, read_one), "skill"), show, hint=hint
    )


class KiukuniColumns(SlotColumns[KiukuniSheet]):
    model, items = KiukuniSheet, KiukuniItem
    gauges = {"hp": HP, "energy": ("PE", "points d’énergie")}
    slots = (Kind.WEAPON, Kind.ARMOUR, Kind.SHIELD, Kind.EXTRA)
    shown_with = ("possessions__item", "ratings__skill", "spells")

    def own_columns(self) -> list[Column]:
        return [
            *([self.figure("natural_type")] if self.monsters else []),
            *map(self.figure, ("strength", "agility", "composure")),
            self.figure("initiative_bonus", "initiative", "init"),
            self.slot_column(Kind.WEAPON, "arme principale"),
            self.slot_column(Kind.ARMOUR),
            self.slot_column(Kind.SHIELD),
            self.slot_column(Kind.EXTRA, "accessoires", several=_("Worn extras")),
            self.bag_column(),
            _skills_column(),
            *map(self.figure, ("spells", "colossal")),
            *([] if self.monsters else [self.figure("dead", "mort", "décès")]),
        ]

    def stage_possessions(self, sheet: KiukuniSheet, values: Values, is_new: bool) -> None:
        super().stage_possessions(sheet, values, is_new)
        if "skills" in values:
            rated = (one for one in values["skills"] if one.value or one.critical_bonus)
            stage_ratings(sheet, "ratings", rated)
