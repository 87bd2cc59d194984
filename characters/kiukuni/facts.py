"""Kiùkuni possessions and skills in a sheet's history."""

from django.utils.translation import pgettext_lazy

from equipment.kiukuni.skills import KiukuniSkill

from ..facts import Facts, Subject, possession_facts
from ..models.character import Character

LABELS = {
    "skill": pgettext_lazy("column of a sheet", "Skill"),
    "critical": pgettext_lazy("column of a sheet", "Critical bonus"),
}


def facts(character: Character) -> Facts:
    sheet = character.kiukuni
    return possession_facts(sheet) | {
        Subject("rating", place, rating.skill.key, rating.skill.name): value
        for rating in sheet.related("ratings", "skill")
        for place, value in (("skill", rating.value), ("critical", rating.critical_bonus))
        if value
    }


def name_of(subject: Subject) -> str:
    """The rules' own skills are translated."""
    return str(KiukuniSkill(key=subject.key, name=subject.name)) if subject.kind == "rating" else subject.name
