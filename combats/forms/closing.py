"""The closing screen's rewards: XP, levels, money and loot."""

from dataclasses import dataclass

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from characters.forms.own_fields import LootLinesField
from characters.models.own_fields import MAX_NUMBER, OwnField
from characters.rewards import LootForm, Reward, loot_form
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules.state import Fighter

from ..audiences.scene import Scene
from ..services.ending import MAX_LEVELS, MAX_LOOT, MAX_XP, Prize, fighters_with_sheets

_MONEY = "money_"


def _for_all(purse: OwnField) -> str:
    return f"{_MONEY}all_{purse.pk}"


@dataclass(frozen=True)
class Share:
    """One character's part of the form."""

    name: str
    fields: list[forms.BoundField]
    loot: list[LootForm]
    other_loot: forms.BoundField
    filled: bool
    removed: bool


class ClosingForm(forms.Form):
    """Each character's loot has one more row than is filled, so previewing makes room for the next."""

    def __init__(self, data: QueryDict | None, scene: Scene) -> None:
        super().__init__(data, label_suffix="")
        self.system, self.state, self._posted = scene.system, scene.state, data
        self.rulebook = scene.history.combat.rulebook
        self.fighters = [fighter for fighter, _sheet in fighters_with_sheets(scene.history, scene.state)]
        self.loot = {fighter.id: self._loot_forms(fighter) for fighter in self.fighters}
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

    def _loot_forms(self, fighter: Fighter) -> list[LootForm]:
        prefixes = [f"loot_{fighter.id}_{row}" for row in range(MAX_LOOT)]
        filled = [prefix for prefix in prefixes if self._is_filled(prefix)]
        spare = [prefix for prefix in prefixes if prefix not in filled][:1]
        return [
            loot_form(self.rulebook, self._posted if one in filled else None, one) for one in filled + spare
        ]

    def _is_filled(self, prefix: str) -> bool:
        """An untouched row still sends a quantity and a tier of 1."""
        typed = {
            name: self.data.get(f"{prefix}-{name}", "") for name in ("item", "enchantment", "count", "tier")
        }
        return bool(typed["item"] or typed["enchantment"] or {typed["count"], typed["tier"]} - {"", "1"})

    def is_valid(self) -> bool:
        for row in (row for rows in self.loot.values() for row in rows):
            if row.is_valid() and not row.loot():
                row.add_error("item", _("Choose the item."))
        return super().is_valid() and not any(row.errors for rows in self.loot.values() for row in rows)

    def common_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in sorted(self.common, key=lambda name: name.startswith(_MONEY))]

    def shares(self) -> list[Share]:
        shares = []
        for fighter in self.fighters:
            numbers = (self._own_xp(fighter), f"levels_{fighter.id}", *self._money_names(fighter).values())
            names = [name for name in numbers if name not in self.common]
            loot, other = self.loot[fighter.id], self[f"other_loot_{fighter.id}"]
            filled = any(self.data.get(name) for name in (*names, other.name)) or loot[0].is_bound
            fields = [self[name] for name in names]
            shares.append(Share(fighter.name, fields, loot, other, filled, fighter.removed))
        return shares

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
