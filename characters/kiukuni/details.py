"""What the page of a Kiùkuni sheet shows. The rules work out action potential (K1, K3)."""

from django.utils.formats import number_format
from django.utils.translation import pgettext

from equipment.kinds import Kind
from equipment.kiukuni.summaries import describe_weapon, kilograms
from equipment.rows import by_name
from rpgcombat.community.models import Forum
from rpgcombat.community.names import fold
from rpgcombat.rules.kiukuni.potential import action_potential

from ..details import Details, SpellEntry, WorkedScore
from ..models.character import Character
from .profiles import FIGURES, inventory_of, profile_of

WORN = (Kind.WEAPON, Kind.ARMOUR, Kind.SHIELD, Kind.EXTRA)


def details(character: Character) -> Details:
    sheet, inventory, profile = character.kiukuni, inventory_of(character.kiukuni), profile_of(character)
    potential = action_potential(profile)
    ratings = sorted(sheet.ratings.select_related("skill"), key=lambda one: fold(str(one.skill)))
    skills = [WorkedScore(str(rating.skill), rating.value) for rating in ratings]
    scores = [WorkedScore(pgettext("sheet", "Action potential"), number_format(potential.value)), *skills]
    known = by_name(sheet.spells.select_related("skill"))
    spells = [
        SpellEntry(str(spell), spell.summary, spell.price, spell.heading, description=spell.description)
        for spell in known
    ]
    own = {
        "options": Forum.current().default_options(character.system),
        "potential": potential,
        "carried": kilograms(potential.carried),
        "loads": [(load.name, kilograms(load.weight)) for load in potential.loads],
        "ratings": ratings,
        "unarmed": None if inventory.one_in(Kind.WEAPON) else describe_weapon(profile.weapon),
        "worn": [held for kind in WORN for held in inventory.pieces_in(kind)],
        "bag": inventory.bag,
    }
    return Details(scores=scores, figures=sheet.labelled(FIGURES), spells=spells, own=own)
