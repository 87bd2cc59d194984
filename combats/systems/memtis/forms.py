from django import forms
from django.utils.translation import gettext_lazy as _

from equipment.choices import RowField
from equipment.memtis.states import MemtisState
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules.commands import Command, Several
from rpgcombat.rules.memtis import scores
from rpgcombat.rules.memtis.commands import Place, Search, SetState
from rpgcombat.rules.memtis.profile import MAX_FIGURE
from rpgcombat.rules.memtis.state import Fighter, State

from ...forms import ruling, tools
from ...narration.writing import as_percent, figure


class OptionsForm(forms.Form):
    parry_percent = NumberField(
        label=_("Share of a blow that a parry stops, in percent (M10)"), min_value=0, max_value=100
    )


def _position_field(label: str, fighter: Fighter) -> NumberField:
    field = NumberField(label=label, required=False, min_value=-MAX_FIGURE, max_value=MAX_FIGURE)
    field.widget.attrs["placeholder"] = figure(fighter.position)
    return field


def _placed(fighter: Fighter, position: int | None) -> list[Command]:
    return [] if position is None or position == fighter.position else [Place(fighter.id, position)]


def _states_field() -> RowField:
    return RowField(MemtisState.objects.filter(retired=False), label=_("Put on a state"), empty_label="—")


def _put_on(fighter: int, state: MemtisState, rounds: int) -> Command:
    return SetState(fighter, state.key, effect=state.as_rule(), rounds=rounds)


class AdjustForm(tools.AdjustForm):
    fighter: Fighter
    put_on = _states_field()
    duration = NumberField(label=_("Duration, if not the usual"), required=False, min_value=1, max_value=99)
    take_off = forms.MultipleChoiceField(
        label=_("Take off"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def prepare_fields(self) -> None:
        super().prepare_fields()
        self.offer("take_off", [(borne.key, borne.effect.name) for borne in self.fighter.states])
        self.fields["position"] = _position_field(str(_("Move to position")), self.fighter)

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("duration") and not self.cleaned_data.get("put_on"):
            self.add_error("put_on", _("Choose the state that this duration is for."))

    def commands(self) -> list[Command]:
        chosen, fighter = self.cleaned_data, self.fighter
        # First, since HP set low enough would take the states off by themselves (M4).
        commands: list[Command] = [SetState(fighter.id, key, on=False) for key in chosen.get("take_off", ())]
        commands += super().commands()
        if state := chosen["put_on"]:
            commands.append(_put_on(fighter.id, state, chosen["duration"] or 0))
        return commands + _placed(fighter, chosen["position"])


class RulingForm(ruling.RulingForm[Fighter]):
    def offer_effects(self) -> None:
        if MemtisState.objects.filter(retired=False).exists():
            self.fields["put_on"] = _states_field()
        else:
            super().offer_effects()

    def borne_by(self, fighter: Fighter) -> dict[str, str]:
        return {borne.key: borne.effect.name for borne in fighter.states}

    def set_effect(self, fighter: int, key: str, *, on: bool, duration: int = 0) -> Command:
        return (
            _put_on(fighter, self.cleaned_data["put_on"], duration)
            if on
            else SetState(fighter, key, on=False)
        )


class PlaceForm(tools.ToolForm):
    """M7. A field left empty moves nobody."""

    state: State
    title = _("Place fighters")
    template_name = "systems/memtis/place.html"

    def prepare_fields(self) -> None:
        for fighter in self.state.present():
            self.fields[f"position_{fighter.id}"] = _position_field(fighter.name, fighter)

    def command(self) -> Command:
        moves = (_placed(one, self.cleaned_data[f"position_{one.id}"]) for one in self.state.present())
        return Several(tuple(place for move in moves for place in move))


class SearchForm(tools.ToolForm):
    state: State
    title = _("Search the bodies")
    submit = _("Roll")
    fighters = forms.TypedMultipleChoiceField(
        label=_("Who searches"),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        help_text=_(
            "Each rolls a d100 under Search, and you decide the loot. Roll before ending the combat."
        ),
        error_messages={"required": _("Tick at least one character.")},
    )

    def prepare_fields(self) -> None:
        living = (one for one in self.state.present() if not one.dead and one.id not in self.beaten)
        self.offer(
            "fighters",
            [(one.id, f"{one.name} · {as_percent(scores.percent(one.profile.search))}") for one in living],
        )

    def command(self) -> Command:
        return Search(tuple(self.cleaned_data["fighters"]))
