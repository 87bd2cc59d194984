"""What the page of a Kiùkuni sheet shows. The rules work out action potential (K1, K3)."""

from typing import Any

from django.utils.formats import number_format
from django.utils.translation import pgettext

from equipment.kinds import Kind
from equipment.kiukuni.summaries import describe_weapon, kilograms
from equipment.rows import by_name
from rpgcombat.community.names import fold
from rpgcombat.rules.kiukuni.potential import action_potential

from ..models.character import Character
from ..scores import WorkedScore
from .models import KiukuniSheet
from .profiles import FIGURES, outfit_of, profile_of

WORN = (Kind.WEAPON, Kind.ARMOUR, Kind.SHIELD, Kind.EXTRA)


def details(character: Character) -> dict[str, Any]:
    sheet, outfit, profile = character.kiukuni, outfit_of(character.kiukuni), profile_of(character)
    potential = action_potential(profile)
    ratings = sorted(sheet.ratings.select_related("skill"), key=lambda one: fold(str(one.skill)))
    skills = [WorkedScore(str(rating.skill), rating.value) for rating in ratings]
    return {
        "scores": [
            WorkedScore(pgettext("sheet", "Action potential"), number_format(potential.value)),
            *skills,
        ],
        "sheet": sheet,
        "figures": [(KiukuniSheet._meta.get_field(name), getattr(sheet, name)) for name in FIGURES],
        "potential": potential,
        "carried": kilograms(potential.carried),
        "loads": [(load.name, kilograms(load.weight)) for load in potential.loads],
        "ratings": ratings,
        "unarmed": None if outfit.one_in(Kind.WEAPON) else describe_weapon(profile.weapon),
        "worn": [item for kind in WORN for item in outfit.all_in(kind)],
        "spells": by_name(sheet.spells.select_related("skill")),
        "bag": outfit.bag,
    }
