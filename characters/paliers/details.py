"""What the page of a Paliers sheet shows."""

from collections.abc import Iterable
from typing import Any

from equipment.paliers.labels import EFFECT_HELP, EFFECT_NAMES
from equipment.paliers.summaries import describe_gear
from rpgcombat.community.names import fold

from ..models.character import Character
from .models import PaliersPossession, Slot
from .profiles import gear_of, loadout_of, worn
from .scores import scores_of


def details(character: Character) -> dict[str, Any]:
    sheet = character.paliers
    pieces = sorted(worn(sheet), key=lambda piece: Slot.values.index(piece.slot))
    armed = any(piece.slot == Slot.WEAPON for piece in pieces)
    spells = [(spell, None) for spell in sheet.spells.select_related("school")]
    granted = [(spell, piece.item) for piece in pieces for spell in _granted_by(piece)]
    gear = {piece.slot: gear_of(piece) for piece in pieces}
    book = sorted([*spells, *granted], key=lambda entry: fold(entry[0].name))
    bag = sheet.possessions.filter(slot=Slot.BAG).select_related("item__kind", "enchantment")
    return {
        "scores": list(scores_of(loadout_of(sheet, gear))),
        "sheet": sheet,
        "effects": _explained(["ko"] * (not sheet.hp) + sheet.effects),
        "immunities": _explained(sheet.immune),
        "unarmed": None if armed else describe_gear(loadout_of(sheet, {}).weapon),
        "pieces": [(piece, describe_gear(gear[piece.slot])) for piece in pieces],
        "spells": [
            (spell, source, _explained(spell.inflicts), _explained(spell.cures)) for spell, source in book
        ],
        "bag": sorted(bag, key=lambda held: fold(held.item.name)),
    }


def _granted_by(piece: PaliersPossession) -> Iterable[Any]:
    return [piece.item.spell] if piece.item.spell else piece.spells.select_related("school")


def _explained(effects: Iterable[str]) -> list[tuple[str, str]]:
    return [(str(EFFECT_NAMES[key]), str(EFFECT_HELP[key])) for key in effects]
