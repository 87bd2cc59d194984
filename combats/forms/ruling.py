"""The GM's written answers to what a round asks."""

from collections.abc import Mapping
from typing import Any, Generic

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _
from msgspec.structs import replace

from equipment.dice_fields import DiceFormField, dice_or_none
from rpgcombat.community.names import fold
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.styled.field import StyledField
from rpgcombat.rules.commands import Command, execute
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.formulas import free_rolls
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.rulings import Outcome
from rpgcombat.rules.state import Answer, F, Fighter, State

from ..models import MAX_PROSE
from .tools import CombatForm, FreeRollField


class AnswerForm(CombatForm):
    """Its fields are among those of `Answer`."""

    def answer(self) -> Answer:
        return Answer(**self.cleaned_data, styled=True)


class RulingForm(AnswerForm, Generic[F]):
    """C9. A system's own says which effects there are. With `roll` in its data, only the dice are read."""

    state: State[F]
    template_name = "combats/dialogs/ruling_fields.html"

    dice = FreeRollField(
        label=_("Roll first (optional)"),
        required=False,
        help_text=escape(_("For example 1d20 or 1d100 <= 65. Every roll goes in the log.")),
    )
    targets = forms.TypedMultipleChoiceField(
        label=_("On whom"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    damage = DiceFormField(label=_("Damage"), required=False)
    protection = forms.ChoiceField(label=_("Reduced by"), required=False)
    healing = DiceFormField(label=_("Healing"), required=False)
    put_on = forms.ChoiceField(label=_("Put on an effect"), required=False)
    duration = NumberField(label=_("Duration, if not the usual"), required=False, min_value=1, max_value=99)
    take_off = forms.ChoiceField(label=_("Take off"), required=False)
    text = StyledField(label=_("What comes of it (required)"), max_length=MAX_PROSE, rows=3)

    def effects(self) -> Mapping[str, str]:
        """The names of those that can be put on, by key."""
        return {}

    def borne_by(self, fighter: F) -> Mapping[str, str]:
        """The names of those that can be taken off it."""
        return {}

    def set_effect(self, fighter: int, key: str, *, on: bool, duration: int = 0) -> Command:
        raise NotImplementedError

    def prepare_fields(self) -> None:
        state, fighters = self.state, self.state.present()
        self.offer("targets", [(one.id, self._target_name(one)) for one in fighters])
        kinds = [
            (key, self.words.protection_name(state, key)) for key in self.words.system.protections(state)
        ]
        self.offer("protection", [*kinds, ("", _("nothing: it all goes through"))] if kinds else [])
        borne = {key: name for one in fighters for key, name in self.borne_by(one).items()}
        self.offer_effects()
        self._offer_by_name("take_off", borne)
        if "put_on" not in self.fields:
            del self.fields["duration"]
        for field in ("damage", "healing"):
            self.fields[field].widget.attrs["placeholder"] = "12, 2d6+1…"
        self.initial["protection"] = kinds[0][0] if kinds else ""
        if self.only_rolls:
            self.fields["dice"].required = True
            self.fields["dice"].error_messages["required"] = _("Type the dice to roll, such as 1d20.")

    def offer_effects(self) -> None:
        """Fits the field `put_on`, or drops it."""
        self._offer_by_name("put_on", self.effects())

    def _offer_by_name(self, field: str, names: Mapping[str, str]) -> None:
        ordered = sorted(names.items(), key=lambda pair: fold(pair[1]))
        self.offer(field, [("", "—"), *ordered] if names else [])

    def _target_name(self, one: Fighter) -> str:
        return one.name if one.stands else f"{one.name} · {self.words.status_name(self.state, one)}"

    @property
    def rolls_a_verdict(self) -> bool:
        """Whether the dice in the box answer a question, on which the rest of the ruling depends."""
        dice = self.cleaned_data["dice"]
        return bool(dice) and isinstance(dice, str) and free_rolls.is_a_verdict(dice)

    @property
    def only_rolls(self) -> bool:
        return "roll" in self.data

    def full_clean(self) -> None:
        super().full_clean()
        for name in set(self.errors) - {"dice"} if self.only_rolls else ():
            del self.errors[name]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("damage") and given.get("healing"):
            self.add_error("healing", _("Give damage or healing, not both."))
        if given.get("duration") and not given.get("put_on"):
            self.add_error("put_on", _("Choose the effect that this duration is for."))
        targets = [self.state.fighter(one) for one in given.get("targets", ())]
        if not targets:
            if any(map(given.get, ("damage", "healing", "put_on", "take_off"))) and "targets" in given:
                self.add_error("targets", _("Tick at least one fighter."))
        elif (key := given.get("take_off")) and not any(key in self.borne_by(one) for one in targets):
            self.add_error("take_off", _("None of the fighters ticked is under this effect."))
        elif not self.errors:
            self._try_each_part()

    def _try_each_part(self) -> None:
        """With the least of any healing and none of the damage, so that a refusal shows beside its cause."""
        given = self.cleaned_data
        healed = Outcome(targets=tuple(given["targets"]), healing=Dice.fixed(1) if given["healing"] else None)
        parts = {name: replace(healed, effects=tuple(one)) for name, one in self.effect_commands().items()}
        if given["damage"]:
            parts["targets"] = replace(healed, damage=Dice.fixed(0))
        for name, part in parts.items():
            try:
                execute(self.words.system, self.state, part, QuickRoller(0))
            except RefusedError as error:
                self.add_error(name, self.words.refusal_text(error.refusal))

    def effect_commands(self) -> dict[str, list[Command]]:
        """By field."""
        given: dict[str, Any] = self.cleaned_data
        off, on, targets = given.get("take_off"), given.get("put_on"), given["targets"]
        bearers = [one for one in targets if off in self.borne_by(self.state.fighter(one))]
        turns = given.get("duration") or 0
        return {
            "take_off": [self.set_effect(one, off, on=False) for one in bearers] if off else [],
            "put_on": [self.set_effect(one, on, on=True, duration=turns) for one in targets] if on else [],
        }

    def answer(self) -> Answer:
        given = self.cleaned_data
        outcome = Outcome(
            formula=str(given["dice"]),
            targets=tuple(given["targets"]),
            damage=dice_or_none(given["damage"]),
            protection=given.get("protection", ""),
            healing=dice_or_none(given["healing"]),
            effects=tuple(one for commands in self.effect_commands().values() for one in commands),
        )
        return Answer(text=given["text"], styled=True, outcome=outcome)
