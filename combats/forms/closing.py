"""The closing screen's rewards: XP, levels, money and loot."""

import re
from dataclasses import dataclass
from itertools import filterfalse, islice
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from characters.forms.own_fields import LootLinesField
from characters.models.own_fields import MAX_NUMBER, OwnField
from characters.rewards import LootForm, Reward, loot_form
from equipment.rulebooks import Rulebook
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules.state import Fighter

from ..audiences.scene import Scene
from ..services.ending import MAX_LEVELS, MAX_LOOT, MAX_XP, Prize, fighters_with_sheets

CROWD = 12
"""With more characters, each one's fields are drawn only when they are opened or filled in."""
_MONEY = "money_"


def loot_forms_searched(rulebook: Rulebook, asked: QueryDict) -> list[LootForm]:
    """For `answer_search`. The row may be one that only a preview has drawn."""
    rows = (re.fullmatch(r"find-(loot_[0-9]+_[0-9]+)-item", name) for name in asked)
    return [loot_form(rulebook, None, row[1]) for row in islice(filter(None, rows), 1)]


def _for_all(purse: OwnField) -> str:
    return f"{_MONEY}all_{purse.pk}"


def _loot_prefixes(fighter: Fighter) -> list[str]:
    return [f"loot_{fighter.id}_{row}" for row in range(MAX_LOOT)]


@dataclass(frozen=True)
class Share:
    """One character's part of the form."""

    id: int
    name: str
    fields: list[forms.BoundField]
    loot: list[LootForm]
    other_loot: forms.BoundField
    filled: bool
    removed: bool
    drawn: bool


class ClosingForm(forms.Form):
    """Each character's loot has one more row than is filled, so previewing makes room for the next."""

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        super().__init__(data, label_suffix="")
        self.system, self.state, self._posted = scene.system, scene.state, data
        self.rulebook = scene.history.combat.rulebook
        self.fighters = [fighter for fighter, _sheet in fighters_with_sheets(scene.history, scene.state)]
        self.loot = {fighter.id: self._filled_loot(fighter) for fighter in self.fighters}
        self.purses = list(OwnField.in_use().filter(kind=OwnField.Kind.NUMBER))
        self.common = ["xp"] if self.fighters else []
        by_level = self.system.xp_by_level
        label = _("XP that the combat is worth") if by_level else _("XP for each character")
        hint = _("Each gets more or less by level, whatever they did in the fight.") if by_level else ""
        self._number("xp", label, MAX_XP, hint)
        for purse in self.purses if self.fighters else ():
            self.common.append(name := _for_all(purse))
            self._number(name, _("To add to “{name}” for each character").format(name=purse.name), MAX_NUMBER)
        for fighter in sorted(self.fighters, key=lambda one: one.profile.level):
            name = self._own_xp(fighter)
            instead = "" if fighter.removed else _("Optional: replaces the amount above.")
            self._number(name, self._own_xp_label(fighter), MAX_XP, instead)
            if self._goes_by_level(fighter) and name not in self.common:
                self.common.append(name)
            self._number(f"levels_{fighter.id}", _("Levels gained"), MAX_LEVELS)
            for purse, name in self._money_names(fighter).items():
                self._number(name, _("To add to “{name}”").format(name=purse.name), MAX_NUMBER, instead)
            self.fields[f"other_loot_{fighter.id}"] = LootLinesField(
                help_text=_("Free text, one thing a line.")
            )

    def _money_names(self, fighter: Fighter) -> dict[OwnField, str]:
        return {purse: f"{_MONEY}{fighter.id}_{purse.pk}" for purse in self.purses}

    def clean(self) -> None:
        if any(
            text for name, text in self.data.items() if name.startswith(_MONEY) and name not in self.fields
        ):
            self.add_error(None, _("A field that you added money to is no longer offered. Preview again."))

    def _number(self, name: str, label: str, most: int, hint: str = "") -> None:
        self.fields[name] = NumberField(
            label=label, help_text=hint, min_value=0, max_value=most, required=False
        )

    def _goes_by_level(self, fighter: Fighter) -> bool:
        return self.system.xp_by_level and not fighter.removed

    def _own_xp(self, fighter: Fighter) -> str:
        return f"xp_level_{fighter.profile.level}" if self._goes_by_level(fighter) else f"xp_{fighter.id}"

    def _own_xp_label(self, fighter: Fighter) -> str:
        if self._goes_by_level(fighter):
            return _("XP for each character of level {level}").format(level=fighter.profile.level)
        return _("XP for this character")

    @cached_property
    def _items(self) -> Any:
        """The field whose list every row of loot shares."""
        return loot_form(self.rulebook, None, "").fields["item"]

    def _loot_form(self, data: QueryDict | None, prefix: str) -> LootForm:
        row = loot_form(self.rulebook, data, prefix)
        row["item"].field.share_list_of(self._items)  # type: ignore[attr-defined]
        return row

    def _filled_loot(self, fighter: Fighter) -> list[LootForm]:
        prefixes = filter(self._is_filled, _loot_prefixes(fighter)) if self.is_bound else ()
        return [self._loot_form(self._posted, one) for one in prefixes]

    def _spare_loot(self, fighter: Fighter) -> list[LootForm]:
        return [
            self._loot_form(None, one)
            for one in islice(filterfalse(self._is_filled, _loot_prefixes(fighter)), 1)
        ]

    def _is_filled(self, prefix: str) -> bool:
        """An untouched row still sends a quantity and a tier of 1."""
        typed = {
            name: self.data.get(f"{prefix}-{name}", "") for name in ("item", "enchantment", "count", "tier")
        }
        named = typed["item"] or self.data.get(f"find-{prefix}-item", "").strip()
        return bool(named or typed["enchantment"] or {typed["count"], typed["tier"]} - {"", "1"})

    def is_valid(self) -> bool:
        for row in (row for rows in self.loot.values() for row in rows):
            if row.is_valid() and not row.loot():
                row.add_error("item", _("Choose the item."))
        return super().is_valid() and not any(row.errors for rows in self.loot.values() for row in rows)

    def common_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in sorted(self.common, key=lambda name: name.startswith(_MONEY))]

    @property
    def is_crowded(self) -> bool:
        return len(self.fighters) > CROWD

    def shares(self) -> list[Share]:
        return [self.share_of(fighter, drawn=not self.is_crowded) for fighter in self.fighters]

    def share_of(self, fighter: Fighter, *, drawn: bool) -> Share:
        numbers = (self._own_xp(fighter), f"levels_{fighter.id}", *self._money_names(fighter).values())
        names = [name for name in numbers if name not in self.common]
        loot, other = self.loot[fighter.id], self[f"other_loot_{fighter.id}"]
        asked = self.data.get("preview") == f"share-{fighter.id}"
        filled = asked or bool(loot) or any(self.data.get(name) for name in (*names, other.name))
        if drawn := drawn or filled:
            loot = loot + self._spare_loot(fighter)
        fields = [self[name] for name in names]
        return Share(fighter.id, fighter.name, fields, loot, other, filled, fighter.removed, drawn)

    def prizes(self) -> dict[int, Prize]:
        return {fighter.id: self._prize(fighter) for fighter in self.fighters} if self.is_bound else {}

    def _money(self, fighter: Fighter, purse: OwnField) -> int | None:
        """As with XP, a character's own box prevails, and one who was removed has only that."""
        own: int | None = self.cleaned_data[self._money_names(fighter)[purse]]
        return self.cleaned_data[_for_all(purse)] if own is None and not fighter.removed else own

    def _prize(self, fighter: Fighter) -> Prize:
        given = self.cleaned_data
        xp = given[self._own_xp(fighter)]
        if xp is None:
            xp = 0 if fighter.removed else self.system.experience(self.state, fighter, given["xp"] or 0)
        loot, names = [], []
        for row in self.loot[fighter.id]:
            if piece := row.loot():
                name = row.cleaned_data["item"].name + (f" +{piece.enchantment}" if piece.enchantment else "")
                loot.append(piece)
                names.append(f"{piece.count} × {name}" if piece.count > 1 else name)
        other = tuple(given[f"other_loot_{fighter.id}"].splitlines())
        money = tuple((purse, amount) for purse in self.purses if (amount := self._money(fighter, purse)))
        names += [*other, *(f"{purse.name} +{amount}" for purse, amount in money)]
        reward = Reward(xp, given[f"levels_{fighter.id}"] or 0, tuple(loot), other, money)
        return Prize(reward, tuple(names))
