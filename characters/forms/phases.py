"""One phase: the form that sheets, combats and encounters share, and a sheet's own."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from equipment.choices import RowsField
from equipment.rows import by_name
from equipment.rulebooks import Rulebook
from equipment.rulesets import RulesetVersion
from rpgcombat.community.names import fold
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.searching import Picker, SearchedSelect
from rpgcombat.community.sorting import Folded
from rpgcombat.community.styled.field import StyledField

from ..models import Character, Phase
from ..models.phases import MAX_ROUND, MAX_SUMMONED, MAX_TEXT, PhaseFields, When
from ..registry import SYSTEMS

SUMMONS_ROWS = 3
_NUMBERS = {When.HP: "percent", When.ROUND: "round"}
_EFFECTS = ("put_on", "take_off")
_ON_ITS_FIGHTER = ("becomes", "refill", *_EFFECTS)


class _EffectsField(RowsField):
    """A phase stores their keys."""

    def clean(self, value: Any) -> Any:
        return [row.key for row in by_name(super().clean(value))]


class PhaseForm(forms.Form):
    """A subclass says whose phase it is, and whom it brings in."""

    template_name = "characters/phase_fields.html"

    when = forms.ChoiceField(label=_("It begins"), choices=When.choices, widget=forms.RadioSelect)
    percent = NumberField(
        label=_("Share of its health, in percent"), required=False, min_value=1, max_value=99
    )
    round = NumberField(label=_("Round"), required=False, min_value=1, max_value=MAX_ROUND)
    text = StyledField(label=_("Text told to everyone"), required=False, max_length=MAX_TEXT, rows=3)
    becomes = Picker(
        label=_("It turns into"),
        queryset=Character.objects.none(),
        required=False,
        empty_label="—",
        widget=SearchedSelect,
        help_text=_("It takes that monster's name, portrait, figures and phases. It stays the same target."),
    )
    refill = forms.BooleanField(label=_("Refill its health"), required=False)
    put_on = forms.MultipleChoiceField(
        label=_("Effects to put on"), required=False, widget=forms.CheckboxSelectMultiple
    )
    take_off = forms.MultipleChoiceField(
        label=_("Effects to lift"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(
        self,
        data: QueryDict | None,
        rulebook: Rulebook,
        phase: PhaseFields | None,
        version: RulesetVersion | None = None,
    ) -> None:
        initial: dict[str, Any] = {"when": When.HP, "percent": 50}
        if phase:
            initial = phase.common_fields() | {"becomes": phase.becomes_id}
            initial[_NUMBERS.get(When(phase.when), "")] = phase.number
        super().__init__(data, initial=initial, label_suffix="")
        self.rulebook = rulebook
        self.offer_monsters("becomes")
        self._offer_effects(version or rulebook.version)

    def _offer_effects(self, version: RulesetVersion | None) -> None:
        system = SYSTEMS[self.rulebook.system]
        if (rows := system.effect_rows) is not None:
            self.fields |= {name: _EffectsField(rows, label=self.fields[name].label) for name in _EFFECTS}
            return
        names = ((one, effect.name) for one, effect in system.effects(version).items())
        choices = sorted(names, key=lambda pair: fold(pair[1]))
        for name in _EFFECTS:
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def offer_monsters(self, name: str) -> None:
        """Those in play, and the one that the field already has."""
        monsters = Character.objects.filter(
            system=self.rulebook.system, ruleset=self.rulebook.ruleset, is_monster=True
        )
        offered: QuerySet[Character] = monsters.filter(retired=False) | monsters.filter(
            pk=self.initial.get(name) or 0
        )
        self.fields[name].queryset = offered.order_by(Folded("name"))  # type: ignore[attr-defined]

    @property
    def effect_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _EFFECTS if self.fields[name].choices]  # type: ignore[attr-defined]

    def has_fighter(self) -> bool:
        """False for a phase of the whole fight."""
        return True

    def calls_anyone(self) -> bool:
        raise NotImplementedError

    def clean(self) -> None:
        given = self.cleaned_data
        for when, name in _NUMBERS.items():
            if given.get("when") != when:
                self.errors.pop(name, None)  # it is hidden
            elif name not in self.errors and not given.get(name):
                self.add_error(name, self.fields[name].error_messages["required"])
        if not self.has_fighter():
            self._need_no_fighter()
        elif given.get("when") == When.FALL and given.get("becomes") and not given.get("refill"):
            self.add_error("refill", gettext("It would turn while lying on the ground. Refill its health."))
        if set(given.get("put_on", ())) & set(given.get("take_off", ())):
            self.add_error("take_off", gettext("An effect cannot be both put on and lifted."))
        if not (self.errors or self.calls_anyone() or any(map(given.get, ("text", *_ON_ITS_FIGHTER)))):
            self.add_error("text", gettext("This phase would do nothing. Give it a text or a consequence."))

    def _need_no_fighter(self) -> None:
        given = self.cleaned_data
        names = [name for name in _ON_ITS_FIGHTER if given.get(name)]
        for name in names + ["when"] * (given.get("when") in (When.HP, When.FALL)):
            self.add_error(name, gettext("This needs a fighter. Choose whose phase it is."))

    def common_fields(self) -> dict[str, Any]:
        """Those of `PhaseFields`."""
        given = self.cleaned_data
        number = given.get(_NUMBERS.get(given["when"], ""), 0)
        # A text that was written as plain text stays so until it is edited.
        styled = given["text"] != self.initial.get("text", "") or self.initial.get("styled", False)
        fields = {name: given[name] for name in ("when", "text", *_ON_ITS_FIGHTER)}
        return {"number": number, "styled": styled, **fields}


class SheetPhaseForm(PhaseForm):
    def __init__(self, data: QueryDict | None, monster: Character, phase: Phase | None) -> None:
        super().__init__(data, monster.rulebook, phase)
        self.monster = monster
        stored = list(phase.summons.all()) if phase else []
        for row in range(SUMMONS_ROWS):
            self.fields[f"calls_{row}"] = Picker(
                Character.objects.none(),
                label=_("Monster"),
                required=False,
                empty_label="—",
                widget=SearchedSelect,
            )
            self.fields[f"count_{row}"] = NumberField(
                label=_("How many"), required=False, min_value=1, max_value=MAX_SUMMONED
            )
            self.initial[f"calls_{row}"] = stored[row].monster_id if row < len(stored) else None
            self.initial[f"count_{row}"] = stored[row].count if row < len(stored) else 1
            self.offer_monsters(f"calls_{row}")

    @property
    def summons_rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"calls_{row}"], self[f"count_{row}"]) for row in range(SUMMONS_ROWS)]

    def clean_becomes(self) -> Character | None:
        becomes: Character | None = self.cleaned_data["becomes"]
        if becomes == self.monster:
            raise forms.ValidationError(gettext("A monster cannot turn into itself."))
        return becomes

    def summons(self) -> list[tuple[Character, int]]:
        given = self.cleaned_data
        rows = ((given.get(f"calls_{row}"), given.get(f"count_{row}")) for row in range(SUMMONS_ROWS))
        return [(monster, count or 1) for monster, count in rows if monster]

    def calls_anyone(self) -> bool:
        return bool(self.summons())
