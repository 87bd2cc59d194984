"""What the page of a Memtis sheet shows. The rules work out the scores (M2)."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from msgspec.structs import replace

from equipment.kinds import Kind
from equipment.memtis.labels import CHARACTERISTICS, SCORE_NAMES
from equipment.memtis.spells import MemtisSpell
from equipment.memtis.summaries import describe_weapon
from equipment.rows import by_name, signed
from rpgcombat.community.names import fold
from rpgcombat.rules.memtis import scores
from rpgcombat.rules.memtis.profile import SCORES, Profile, Score
from rpgcombat.rules.memtis.state import Fighter
from rpgcombat.rules.memtis.system import SYSTEM

from ..details import Details, SpellEntry, WorkedScore
from ..models.character import Character
from .forms import FIGURES
from .profiles import inventory_of, profile_of


def details(character: Character) -> Details:
    sheet, inventory = character.memtis, inventory_of(character.memtis)
    fighter = SYSTEM.enlist(1, character.name, "", profile_of(character))
    own = {
        "masteries": sorted(sheet.masteries.select_related("family"), key=lambda one: fold(one.family.name)),
        "states": by_name(sheet.states.all()),
        "unarmed": None if inventory.one_in(Kind.WEAPON) else describe_weapon(fighter.in_hand),
        "worn": [*inventory.pieces_in(Kind.WEAPON), *inventory.pieces_in(Kind.ARMOUR)],
        "bag": inventory.bag,
    }
    return Details(
        scores=[_worked(fighter, score) for score in SCORES],
        figures=sheet.labelled(FIGURES),
        spells=[_entry(spell) for spell in by_name(sheet.spells.select_related("state"))],
        own=own,
    )


def _entry(spell: MemtisSpell) -> SpellEntry:
    inflicts = [(str(spell.state), spell.state.summary)] if spell.state else []
    return SpellEntry(
        str(spell), spell.summary, spell.price, spell.heading, inflicts, description=spell.description
    )


def _worked(fighter: Fighter, score: Score) -> WorkedScore:
    """As the next combat will start: with the weapon in hand, and any lasting state."""
    profile = fighter.profile
    weapon = fighter.in_hand if score == "physical_precision" else None
    working = scores.of(fighter, score, weapon)
    derived = scores.total(scores.on_sheet(replace(profile, overrides={}), score, weapon))
    terms = (f"{signed(term.amount)} ({_cause(term.cause, profile, derived)})" for term in working)
    return WorkedScore(str(SCORE_NAMES[score]), scores.total(working), " ".join(terms).removeprefix("+"))


def _cause(cause: str, profile: Profile, derived: int) -> str:
    if cause in CHARACTERISTICS:
        return f"{CHARACTERISTICS[cause]} {getattr(profile, cause)}"
    causes = {
        "armour": pgettext("working", "equipment"),
        "weapon": pgettext("working", "weapon"),
        "mastery": pgettext("working", "mastery"),
        "passive": pgettext("working", "passives"),
        "override": _("set on the sheet, in place of {derived}").format(derived=derived),
    }
    return causes.get(cause) or cause.removeprefix(scores.STATE_CAUSE)
