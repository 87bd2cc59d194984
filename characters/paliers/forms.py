"""One form for a whole Paliers sheet. The rules' `Loadout` checks hands and grimoires (P4, P12)."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from equipment.choices import RowField, RowsField
from equipment.paliers.items import PaliersItem
from equipment.paliers.spells import PaliersSchool, PaliersSpell
from equipment.paliers.starter_items import CLOTHES
from equipment.paliers.tables import Family
from rpgcombat.community.searching import Menu
from rpgcombat.rules.paliers.loadout import Loadout, LoadoutError

from ..forms.sheet import FixedSheetForm
from ..forms.worn_names import name_field_of
from ..models.character import Character
from .levels import one_level_later
from .loot import enchantment_field, tier_field
from .models import OFFERED_IN, PaliersPossession, PaliersSheet, Slot
from .profiles import consumables, explain, loadout_of, worn
from .spares import Spares


class GearSelect(Menu):
    """Marks each option with its family, so that the style sheet can show a grimoire's spells."""

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        if value:
            option["attrs"]["data-family"] = value.instance.kind.family
        return option


def _names_of(slot: Slot) -> tuple[str, str, str]:
    return slot.value, f"{slot}_tier", f"{slot}_enchantment"


class PaliersForm(FixedSheetForm):
    class Meta:
        model = PaliersSheet
        fields = (
            *("level", "hp", "max_hp", "mp", "max_mp", "school", "effects", "immune"),
            *("resists", "weak_to", "spells"),
            *("natural_dice", "natural_name", "natural_element", "natural_inflicts", "natural_inflicts_on"),
        )

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(character, data)
        saved = character.pk is not None
        pieces = {piece.slot: piece for piece in worn(self.instance)} if saved else {}
        for slot in OFFERED_IN:
            self._add_slot(slot, pieces.get(slot))
        self._add_magic(pieces.get(Slot.OFF_HAND))
        counts = {held.item_id: held.count for held in consumables(self.instance)} if saved else {}
        self.add_bag(PaliersItem.objects.filter(kind=None), counts)
        self.spares = Spares(self)
        if not saved and not character.is_monster:
            self.initial[Slot.ARMOUR] = CLOTHES

    def _add_slot(self, slot: Slot, piece: PaliersPossession | None) -> None:
        items = PaliersItem.objects.filter(kind__family__in=OFFERED_IN[slot]).select_related("kind")
        if piece:  # even if staff have since moved it to another kind: the error then says so
            items |= PaliersItem.objects.filter(pk=piece.item_id)
        self.fields[slot] = RowField(
            self.offered(items, [piece.item_id] if piece else []),
            label=slot.label,
            empty_label="—",
            widget=GearSelect,
        )
        self.fields[f"{slot}_tier"] = tier_field()
        self.fields[f"{slot}_enchantment"] = enchantment_field()
        self.worn_names.add(slot, slot, piece)
        if piece:
            self.initial = {
                **self.initial,
                slot: piece.item.key,
                f"{slot}_tier": piece.tier,
                f"{slot}_enchantment": piece.enchantment_id,
            }

    def _add_magic(self, off_hand: PaliersPossession | None) -> None:
        school = self.instance.school
        schools = self.offered(PaliersSchool.objects.all(), [self.instance.school_id])
        self.fields["school"] = RowField(schools, label=capfirst(_("school")), empty_label="—")
        written = list(off_hand.spells.all()) if off_hand else []
        self.initial = {**self.initial, "school": school and school.key, "grimoire_spells": written}
        spells = PaliersSpell.objects.select_related("school")
        self.offer("spells", spells)
        self.fields["grimoire_spells"] = RowsField(
            self.offered(spells, [spell.pk for spell in written]), label=capfirst(_("spells in the grimoire"))
        )

    @property
    def together(self) -> list[tuple[str, ...]]:
        return [
            (*_names_of(slot), name_field_of(slot), *["grimoire_spells"] * (slot == Slot.OFF_HAND))
            for slot in OFFERED_IN
        ]

    def slot_fields(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in (*_names_of(slot), name_field_of(slot))] for slot in OFFERED_IN]

    def assist(self, request: str) -> dict[str, int]:
        return one_level_later(self) if request == "level_up" else {}

    def clean(self) -> None:
        super().clean()
        self.spares.clean()
        for slot in OFFERED_IN:
            self._take_as_in_bag(slot)
        typed = self.cleaned_data
        off_hand = typed.get(Slot.OFF_HAND)
        if typed.get("grimoire_spells") and not (off_hand and off_hand.kind.family == Family.GRIMOIRE):
            self.add_error("grimoire_spells", _("The off hand holds no grimoire: untick these spells."))
        needed = ["school", "grimoire_spells", *(name for slot in OFFERED_IN for name in _names_of(slot))]
        if all(name in typed for name in needed):
            self._check_loadout()

    def _take_as_in_bag(self, slot: Slot) -> None:
        """A piece picked from the bag keeps its figures, name and spells, unless others were typed."""
        typed, (item, tier, enchantment) = self.cleaned_data, _names_of(slot)
        if item not in self.changed_data or not (piles := self.spares.piles_of(typed.get(item))):
            return

        def figures(pile: PaliersPossession) -> dict[str, object]:
            written = {"grimoire_spells": set(pile.spells.all())} if slot == Slot.OFF_HAND else {}
            return {
                tier: pile.tier,
                enchantment: pile.enchantment,
                name_field_of(slot): pile.own_name,
                **written,
            }

        def resemblance(pile: PaliersPossession) -> tuple[int, int]:
            """What the user changed counts first: the rest was that of the piece held until now."""
            shown = typed | {"grimoire_spells": set(typed.get("grimoire_spells", ()))}
            same = {name for name, value in figures(pile).items() if value == shown.get(name)}
            return len(same.intersection(self.changed_data)), len(same)

        pile = max(piles, key=resemblance)
        self.picked[slot] = pile.likeness
        typed.update({name: value for name, value in figures(pile).items() if name not in self.changed_data})

    def _check_loadout(self) -> None:
        typed = self.cleaned_data
        gear = {}
        for slot in OFFERED_IN:
            item, tier, enchantment = (typed[name] for name in _names_of(slot))
            if item:
                gear[slot.value] = item.as_gear(
                    tier, enchantment.bonus if enchantment else 0, self._spells_in(slot)
                )
        draft = PaliersSheet(school=typed["school"], natural_dice=typed.get("natural_dice", ""))
        loadout = loadout_of(draft, gear)
        try:
            loadout.check()
        except LoadoutError as error:
            self.add_error(_cause(error, loadout), explain(error, loadout))

    def _spells_in(self, slot: Slot) -> list[PaliersSpell]:
        return list(self.cleaned_data["grimoire_spells"]) if slot == Slot.OFF_HAND else []

    def store_possessions(self) -> None:
        super().store_possessions()
        self.spares.store()
        typed, possessions = self.cleaned_data, self.instance.possessions
        for slot in OFFERED_IN:
            item, tier, enchantment = (typed[name] for name in _names_of(slot))
            if item:
                columns = {"item": item, "tier": tier, "enchantment": enchantment}
                piece, _new = possessions.update_or_create(slot=slot, defaults=columns)
                piece.spells.set(self._spells_in(slot))
            else:
                possessions.filter(slot=slot).delete()


def _cause(error: LoadoutError, loadout: Loadout) -> str:
    """The field to correct."""
    if error.fault == "not_enchantable":
        return f"{error.place}_enchantment"
    fits_bearer = loadout.off_hand and loadout.off_hand.school == loadout.school
    if error.fault == "too_many_spells" or (error.fault == "school" and fits_bearer):
        return "grimoire_spells"
    return error.place
