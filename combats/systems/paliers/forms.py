from django import forms
from django.utils.translation import gettext_lazy as _

from equipment.paliers.labels import EFFECT_NAMES
from rpgcombat.community.names import fold
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules.commands import Command
from rpgcombat.rules.paliers.commands import SETTABLE, SetEffect
from rpgcombat.rules.paliers.state import Fighter

from ...forms import ruling, tools
from ...forms.fields import retarget_field


class OptionsForm(forms.Form):
    retarget = retarget_field()
    armour_stops_spells = forms.BooleanField(label=_("Armour also stops spells (P11)"), required=False)
    critical_after_armour = forms.BooleanField(
        label=_("A critical doubles the damage after armour, not before (P7)"), required=False
    )
    weapon_enchantment = forms.ChoiceField(
        label=_("A weapon enchanted +X adds (P14)"),
        choices=[
            ("per_die", _("X for each die")),
            ("per_die_plus_one", _("X for each die, and X once more")),
        ],
    )
    concentration_percent = NumberField(
        label=_("Concentration bonus and penalty, in percent (P17)"), min_value=0, max_value=100
    )
    guarding = forms.BooleanField(label=_("A fighter may guard an ally (P28)"), required=False)
    changing_weapon = forms.BooleanField(
        label=_("A fighter may change to a spare weapon (P29)"), required=False
    )


class AdjustForm(tools.AdjustForm):
    fighter: Fighter
    put_on = forms.ChoiceField(label=_("Put on an effect"), required=False)
    duration = NumberField(label=_("Duration, if not the usual"), required=False, min_value=1, max_value=99)
    take_off = forms.MultipleChoiceField(
        label=_("Take off"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def prepare_fields(self) -> None:
        super().prepare_fields()
        names = sorted(((key, str(EFFECT_NAMES[key])) for key in SETTABLE), key=lambda pair: fold(pair[1]))
        self.offer("put_on", [("", "—"), *names])
        self.offer("take_off", [pair for pair in names if pair[0] in self.fighter.effects])

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("duration") and not self.cleaned_data.get("put_on"):
            self.add_error("put_on", _("Choose the effect that this duration is for."))

    def commands(self) -> list[Command]:
        chosen, commands = self.cleaned_data, super().commands()
        commands += [SetEffect(self.fighter.id, key, on=False) for key in chosen.get("take_off", ())]
        if chosen["put_on"]:
            commands.append(SetEffect(self.fighter.id, chosen["put_on"], duration=chosen["duration"] or 0))
        return commands


class RulingForm(ruling.RulingForm[Fighter]):
    def effects(self) -> dict[str, str]:
        return {key: str(EFFECT_NAMES[key]) for key in SETTABLE}

    def borne_by(self, fighter: Fighter) -> dict[str, str]:
        return {key: str(EFFECT_NAMES[key]) for key in fighter.effects}

    def set_effect(self, fighter: int, key: str, *, on: bool, duration: int = 0) -> Command:
        return SetEffect(fighter, key, on, duration)
