from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from equipment.dice_fields import DiceFormField
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules.commands import Command
from rpgcombat.rules.custom import sheets
from rpgcombat.rules.custom.commands import Recharge, SetEffect
from rpgcombat.rules.custom.definitions import Stat
from rpgcombat.rules.custom.profile import Profile
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.state import Fighter, State
from rpgcombat.rules.formulas.values import LIMIT, stored
from rpgcombat.rules.state import Gauge

from ...forms import ruling, tools
from ...forms.fields import retarget_field
from ...narration.workings import shown
from ..presenter import MAX_GAUGE


class OptionsForm(forms.Form):
    retarget = retarget_field()


class AdjustForm(tools.AdjustForm):
    state: State
    fighter: Fighter
    put_on = forms.ChoiceField(label=_("Put on an effect"), required=False)
    duration = NumberField(label=_("Duration, if not the usual"), required=False, min_value=1, max_value=99)
    take_off = forms.MultipleChoiceField(
        label=_("Take off"), required=False, widget=forms.CheckboxSelectMultiple
    )
    recharge = forms.BooleanField(label=_("End its cooldowns, and give back its uses"), required=False)

    def field_name(self, index: int, gauge: Gauge) -> str:
        """Its key may be anything, such as `name` or `revision`."""
        return f"gauge_{index}"

    def prepare_fields(self) -> None:
        super().prepare_fields()
        for key, gauge in self.gauges.items():  # in French, the usual label needs a plural
            self.fields[key].label = _("{unit}: set to").format(unit=self.words.unit(self.state, gauge.key))
        effects = [(key, effect.label) for key, effect in self.state.ruleset.effects.items()]
        self.offer("put_on", [("", "—"), *effects] if effects else [])
        self.offer("take_off", [(key, label) for key, label in effects if self.fighter.stacks(key)])
        if not effects:
            del self.fields["duration"]
        if not self.fighter.cooldowns and not self.fighter.used:
            del self.fields["recharge"]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("duration") and not self.cleaned_data.get("put_on"):
            self.add_error("put_on", _("Choose the effect that this duration is for."))

    def commands(self) -> list[Command]:
        chosen, fighter = self.cleaned_data, self.fighter.id
        # First, since going out would take the effects off by itself (X11).
        commands: list[Command] = [SetEffect(fighter, key, on=False) for key in chosen.get("take_off", ())]
        commands += super().commands()
        if key := chosen.get("put_on"):
            commands.append(SetEffect(fighter, key, turns=chosen["duration"] or 0))
        return [*commands, Recharge(fighter)] if chosen.get("recharge") else commands


class RulingForm(ruling.RulingForm[Fighter]):
    state: State

    def effects(self) -> dict[str, str]:
        return {key: effect.label for key, effect in self.state.ruleset.effects.items()}

    def borne_by(self, fighter: Fighter) -> dict[str, str]:
        return {key: name for key, name in self.effects().items() if fighter.stacks(key)}

    def set_effect(self, fighter: int, key: str, *, on: bool, duration: int = 0) -> Command:
        return SetEffect(fighter, key, on, duration)


def figure_fields(rules: Rules) -> dict[str, forms.Field]:
    """For a fighter made on the spot. Whatever is left empty follows the rules."""
    fields: dict[str, forms.Field] = {}
    for key, gauge in rules.gauges.items():
        if key == rules.health or not gauge.maximum:
            least = max(gauge.minimum, int(key == rules.health))
            field = NumberField(
                label=gauge.label, required=False, min_value=least, max_value=max(MAX_GAUGE, gauge.default)
            )
            field.widget.attrs["placeholder"] = _("as the rules say") if gauge.maximum else gauge.default
            fields[f"maximum_{key}"] = field
    if rules.weapon_field:
        slot = rules.gear[rules.weapon_field[0]]
        damage = slot.fields[rules.weapon_field[1]]
        fields["dice"] = DiceFormField(label=f"{slot.label} › {damage.label}", required=False)
        fields["dice"].widget.attrs["placeholder"] = damage.default
    return fields | {
        f"stat_{key}": _stat_field(stat) for key, stat in rules.stats.items() if not stat.formula
    }


def _stat_field(stat: Stat) -> forms.Field:
    """Its bounds are for players' sheets, so a GM may go past them."""
    if stat.choices:
        return forms.ChoiceField(label=stat.label, choices=stat.choices, initial=stat.default, required=False)
    field = NumberField(label=stat.label, required=False, min_value=-LIMIT, max_value=LIMIT)
    field.widget.attrs["placeholder"] = shown(stored(stat.default))
    return field


def improvised(rules: Rules, given: Mapping[str, Any]) -> Profile:
    def filled(prefix: str) -> dict[str, Any]:
        own = ((name, value) for name, value in given.items() if name.startswith(prefix))
        return {name.removeprefix(prefix): value for name, value in own if value not in (None, "")}

    gear = {}
    if rules.weapon_field and given["dice"]:
        slot, field = rules.weapon_field
        gear[slot] = rules.gear[slot].row("", {field: given["dice"]})
    sheet = sheets.Sheet(level=given["level"], stats=filled("stat_"), maxima=filled("maximum_"), gear=gear)
    return sheets.profile_of(rules, sheet, forgiving=True)
