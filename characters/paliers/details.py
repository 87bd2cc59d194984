"""What the page of a Paliers sheet shows."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from equipment.paliers.items import PaliersItem
from equipment.paliers.labels import EFFECT_HELP, EFFECT_NAMES, element_name
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.summaries import describe_gear
from rpgcombat.community.names import fold

from ..details import Details, SpellEntry
from ..models.character import Character
from .models import PaliersPossession, Slot
from .profiles import gear_of, loadout_of, worn
from .scores import scores_of


def details(character: Character) -> Details:
    sheet = character.paliers
    pieces = sorted(worn(sheet), key=lambda piece: Slot.values.index(piece.slot))
    armed = any(piece.slot == Slot.WEAPON for piece in pieces)
    spells: list[tuple[PaliersSpell, PaliersItem | None]] = [
        (spell, None) for spell in sheet.spells.select_related("school")
    ]
    granted = [(spell, piece.named_item) for piece in pieces for spell in _granted_by(piece)]
    gear = {piece.slot: gear_of(piece) for piece in pieces}
    book = sorted([*spells, *granted], key=lambda entry: fold(entry[0].name))
    bag = sheet.possessions.filter(slot=Slot.BAG).select_related("item__kind", "enchantment")
    own = {
        "effects": _explained(["ko"] * (not sheet.hp) + sheet.effects),
        "immunities": _explained(sheet.immune),
        "resistances": [element_name(key) for key in sheet.resists],
        "weaknesses": [element_name(key) for key in sheet.weak_to],
        "unarmed": None if armed else describe_gear(loadout_of(sheet, {}).weapon),
        "pieces": [(piece, describe_gear(gear[piece.slot])) for piece in pieces],
        "bag": sorted(bag, key=lambda held: fold(held.item.name)),
    }
    scores = list(scores_of(loadout_of(sheet, gear)))
    return Details(scores=scores, spells=[_entry(spell, source) for spell, source in book], own=own)


def attack_of(character: Character) -> str:
    sheet = character.paliers
    held = worn(sheet).filter(slot=Slot.WEAPON).first()
    weapon = gear_of(held) if held else loadout_of(sheet, {}).weapon
    return " · ".join(filter(None, (weapon.name, describe_gear(weapon))))


def _entry(spell: PaliersSpell, source: PaliersItem | None) -> SpellEntry:
    return SpellEntry(
        str(spell),
        spell.summary,
        _("Once per combat, for no MP") if source and source.spell_id else spell.price,
        heading=str(source or ""),
        inflicts=_explained(spell.inflicts),
        lifts=_explained(spell.cures),
        is_known=source is None,
        description=spell.description,
    )


def _granted_by(piece: PaliersPossession) -> Iterable[PaliersSpell]:
    return [piece.item.spell] if piece.item.spell else piece.spells.select_related("school")


def _explained(effects: Iterable[str]) -> list[tuple[str, str]]:
    return [(str(EFFECT_NAMES[key]), str(EFFECT_HELP[key])) for key in effects]
