"""The columns of a Paliers sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.functional import cached_property
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment import staging
from equipment.paliers.items import PaliersItem, bare_hands
from equipment.paliers.spells import PaliersSpell
from equipment.paliers.starter_items import CLOTHES
from equipment.paliers.tables import Family
from equipment.rows import by_name
from equipment.spreadsheets.columns import Column, amount, optional
from equipment.spreadsheets.kind import Values
from equipment.spreadsheets.vocabulary import Vocabulary
from rpgcombat.community.names import fold
from rpgcombat.rules.paliers.figures import TIERS
from rpgcombat.rules.paliers.loadout import Gear, LoadoutError

from ..facts import Facts
from ..models.character import Character
from ..spreadsheets.entries import BAG_SYNONYMS, counted, read_bag
from ..spreadsheets.named_gear import HINT
from ..spreadsheets.sheets import HP, FixedSheetColumns, Move
from . import rarity
from .loot import check_enchantable
from .models import PaliersPossession, PaliersSheet, Slot
from .profiles import GEAR_PATHS, explain, loadout_of
from .spreadsheet_pieces import NAKED, NoArmour, Piece, Pieces, dressed, read_tier

_SLOTS = {
    Slot.WEAPON: (
        pgettext_lazy("spreadsheet", "weapon tier"),
        pgettext_lazy("spreadsheet", "weapon enchantment"),
        ("arme principale", "main droite", "main hand"),
    ),
    Slot.OFF_HAND: (
        pgettext_lazy("spreadsheet", "off hand tier"),
        pgettext_lazy("spreadsheet", "off hand enchantment"),
        ("main gauche", "main secondaire", "arme secondaire", "bouclier", "shield", "offhand"),
    ),
    Slot.ARMOUR: (
        pgettext_lazy("spreadsheet", "armour tier"),
        pgettext_lazy("spreadsheet", "armour enchantment"),
        (),
    ),
}
_TIER = ("palier", "tier", "rang")
_ENCHANTMENT = ("enchantement", "enchantment")


def _held(character: Character, slot: Slot) -> list[PaliersPossession]:
    return [held for held in character.paliers.possessions.all() if held.slot == slot]


def _slot_columns(slot: Slot, pieces: Pieces, monsters: bool) -> list[Column]:
    tier_label, enchantment_label, synonyms = _SLOTS[slot]
    keys = item, tier, enchantment = slot.value, f"{slot}_tier", f"{slot}_enchantment"
    empty = NAKED if slot == Slot.ARMOUR and not monsters else ""

    def show(character: Character) -> str:
        return "".join(pieces.show(held) for held in _held(character, slot)) or str(empty)

    def show_tier(character: Character) -> int | str:
        return next((held.tier for held in _held(character, slot)), "")

    def beside(words: tuple[str, ...]) -> dict[str, Any]:
        return {
            "synonyms": tuple(f"{word} {name}" for word in words for name in synonyms),
            "after": keys,
            "short": words,
        }

    example = _("Such as “Épée longue +2”, or “Épée longue +2 (tier 3)”.")
    hint = format_lazy("{} {}", example, HINT) if slot == Slot.WEAPON else ""
    read = pieces.read_armour if slot == Slot.ARMOUR else pieces.read_or_none
    return [
        Column(item, slot.label, read, show, synonyms, hint, once_blank=empty),
        Column(tier, tier_label, optional(read_tier), show_tier, **beside(_TIER)),
        Column(enchantment, enchantment_label, amount(pieces.read_enchantment), None, **beside(_ENCHANTMENT)),
    ]


def _grimoire_column() -> Column:
    spells = Vocabulary.of_rows(PaliersSpell.objects.prefetch_related("school"))

    def show(character: Character) -> str:
        written = (spell for held in _held(character, Slot.OFF_HAND) for spell in held.spells.all())
        return spells.join(map(str, by_name(written)))

    return Column("grimoire_spells", _("spells in the grimoire"), spells.get_all, show)


def _pile(held: PaliersPossession) -> Piece:
    return Piece(held.item, held.tier if held.item.kind_id else None, held.enchantment_id, held.own_name)


def _bag_column(pieces: Pieces) -> Column:
    def read_one(text: str) -> Piece:
        piece = pieces.read(text, listed=True)
        if piece.enchantment:
            check_enchantable(piece.item)
        if piece.tier and not piece.item.kind:
            raise ValidationError(_("“{name}” is a consumable, and has no tier.").format(name=piece.item))
        return Piece(
            piece.item,
            (piece.tier or TIERS[0]) if piece.item.kind else None,
            piece.enchantment or None,
            piece.own_name,
        )

    def show(character: Character) -> str:
        counts: Counter[str] = Counter()
        for held in _held(character, Slot.BAG):
            counts[pieces.show(held, _pile(held).tier)] += held.count
        return pieces.items.join(counted(name, counts[name]) for name in sorted(counts, key=fold))

    hint = _("Items and spare gear, such as: Potion ×3, Dague")
    return Column(
        Slot.BAG.value, Slot.BAG.label, lambda text: read_bag(text, read_one), show, BAG_SYNONYMS, hint
    )


def _agreed(in_cell: int | None, values: Values, key: str) -> int | None:
    if in_cell is not None and values.get(key, in_cell) != in_cell:
        message = _("This column says {one}, but the item's own cell says {other}. Keep only one of them.")
        raise ValidationError({key: message.format(one=values[key], other=in_cell)})
    return values.get(key, in_cell)  # type: ignore[no-any-return]


def _in_slot(
    sheet: PaliersSheet, slot: Slot, had: list[PaliersPossession], values: Values
) -> PaliersPossession | None:
    """What the slot now holds."""
    held = next((one for one in had if one.slot == slot), None)
    piece = values.get(slot, held and Piece(held.item, own_name=held.own_name))
    if not piece:
        stray = [key for key in (f"{slot}_tier", f"{slot}_enchantment") if values.get(key)]
        if stray and not held:
            raise ValidationError(
                dict.fromkeys(stray, _("There is no item for this figure: name one, or erase it."))
            )
        return None
    if not piece.item.kind:
        raise ValidationError({slot.value: _("{item} cannot be held or worn there.").format(item=piece.item)})
    held = held or staging.new(PaliersPossession(sheet=sheet, slot=slot))
    held.item, held.tier = piece.item, _agreed(piece.tier, values, f"{slot}_tier") or held.tier
    held.own_name = piece.own_name
    enchantment = _agreed(piece.enchantment, values, f"{slot}_enchantment")
    if enchantment is not None or slot in values:
        held.enchantment_id = enchantment or None
    return held


def _stage_grimoire(held: PaliersPossession | None, values: Values) -> list[PaliersSpell]:
    """Returns the spells that are written in what the off hand holds."""
    if held and held.item.kind and held.item.kind.family == Family.GRIMOIRE:
        if "grimoire_spells" in values:
            staging.hold(held, "spells", values["grimoire_spells"])
        return list(held.spells.all())
    if values.get("grimoire_spells"):
        raise ValidationError({"grimoire_spells": _("The off hand holds no grimoire: erase these spells.")})
    if held:
        staging.hold(held, "spells", ())
    return []


def _in_bag(
    sheet: PaliersSheet, had: list[PaliersPossession], wanted: Counter[Piece]
) -> Iterator[PaliersPossession]:
    """Likewise for the bag. What stays is not made anew, so that a spare grimoire keeps its spells."""
    piles = defaultdict(list)
    for held in had:
        if held.slot == Slot.BAG:
            piles[_pile(held)].append(held)
    for piece in [*piles, *(piece for piece in wanted if piece not in piles)]:
        left = wanted[piece]
        rows = piles.get(piece) or [
            PaliersPossession(
                sheet=sheet,
                item=piece.item,
                tier=piece.tier or TIERS[0],
                enchantment_id=piece.enchantment,
                own_name=piece.own_name,
            )
        ]
        for held in rows:
            held.count = left if held is rows[-1] else min(held.count, left)
            left -= held.count
            if held.count:
                yield held if held.pk else staging.new(held)


class PaliersColumns(FixedSheetColumns[PaliersSheet]):
    model = PaliersSheet
    gauges = {"hp": HP, "mp": ("PM", "mana", "points de magie", "points de mana", "magic points")}
    shown_with = ("school", "spells", *GEAR_PATHS)

    @cached_property
    def _clothes(self) -> PaliersItem:
        return PaliersItem.objects.prefetch_related("kind__tiers").get(key=CLOTHES)

    @cached_property
    def _bare_hands(self) -> Gear:
        return bare_hands()

    def own_columns(self) -> list[Column]:
        pieces = Pieces()
        return [
            *(column for slot in _SLOTS for column in _slot_columns(slot, pieces, self.monsters)),
            *map(self.figure, ("school", "spells")),
            _grimoire_column(),
            _bag_column(pieces),
            self.figure("effects", "effets", "états", "altérations"),
            self.figure("immune"),
            self.figure("resists"),
            self.figure("weak_to", "vulnérabilités", "vulnerabilities"),
            *(self._natural_columns() if self.monsters else ()),
        ]

    def _natural_columns(self) -> list[Column]:
        return [self.figure(f"natural_{name}") for name in ("element", "inflicts", "inflicts_on")]

    def stage_possessions(self, sheet: PaliersSheet, values: Values, is_new: bool) -> None:
        had = sheet.held()
        if is_new or Slot.ARMOUR in values:
            was_naked = not is_new and all(held.slot != Slot.ARMOUR for held in had)
            armour = dressed(values.get(Slot.ARMOUR, NoArmour.BLANK), self._clothes, self.monsters, was_naked)
            values = {**values, Slot.ARMOUR.value: armour}
        worn = {slot: held for slot in _SLOTS if (held := _in_slot(sheet, slot, had, values))}
        bag: Iterator[PaliersPossession] = (held for held in had if held.slot == Slot.BAG)
        bag = _in_bag(sheet, had, values[Slot.BAG]) if Slot.BAG in values else bag
        staging.hold(sheet, "possessions", [*worn.values(), *bag])
        written = {Slot.OFF_HAND: _stage_grimoire(worn.get(Slot.OFF_HAND), values)}
        gear = {
            slot.value: held.item.as_gear(held.tier, held.enchantment_id or 0, written.get(slot, ()))
            for slot, held in worn.items()
        }
        if not sheet.natural_dice:
            gear.setdefault(Slot.WEAPON, self._bare_hands)
        loadout = loadout_of(sheet, gear)
        try:
            loadout.check()
        except LoadoutError as error:
            cause = "grimoire_spells" if error.fault == "too_many_spells" else error.place
            raise ValidationError({cause: explain(error, loadout)}) from None

    def limited(self, character: Character) -> Facts:
        return rarity.capped_facts(character)

    def over_limits(self, moves: Sequence[Move]) -> Iterator[tuple[int, ValidationError]]:
        return rarity.over_caps(moves)

    def lock_limits(self) -> None:
        rarity.lock_caps()
