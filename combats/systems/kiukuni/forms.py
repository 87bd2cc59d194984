from django import forms
from django.utils.translation import gettext_lazy as _

from equipment.kiukuni.labels import skill_name
from equipment.kiukuni.skills import RULES_SKILLS
from rpgcombat.community.names import NameField, fold
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.styled.field import StyledField
from rpgcombat.rules.commands import Command
from rpgcombat.rules.kiukuni import actions
from rpgcombat.rules.kiukuni.commands import (
    RESTRAINED,
    SETTABLE,
    Begin,
    NarrateFumbles,
    RollCheck,
    SetEffect,
    SetGuard,
)
from rpgcombat.rules.kiukuni.profile import DEAD
from rpgcombat.rules.kiukuni.state import Ambush, Fighter, State, Surprise
from rpgcombat.rules.kiukuni.turns import MAX_PENALTY

from ...forms import ruling, tools
from ...forms.fields import retarget_field
from ...models import MAX_PROSE
from ...narration.writing import as_percent, percent

MAX_MODIFIER = 100


def modifier_field() -> NumberField:
    field = NumberField(
        label=_("Modifier to the rate (optional)"),
        required=False,
        min_value=-MAX_MODIFIER,
        max_value=MAX_MODIFIER,
    )
    field.widget.attrs["placeholder"] = "−20, +10…"
    return field


class OptionsForm(forms.Form):
    retarget = retarget_field()
    critical_rate = NumberField(
        label=_("Critical success rate, in percent (K10)"), min_value=0, max_value=100
    )
    fumble_rate = NumberField(label=_("Critical failure rate, in percent (K10)"), min_value=0, max_value=100)
    lethal_criticals = forms.BooleanField(
        label=_("A critical success kills, instead of doubling the damage (K13)"), required=False
    )


class OpeningForm(tools.ToolForm):
    """K5 and K6."""

    title = _("How does the combat start?")
    submit = _("Open the round")
    template_name = "systems/kiukuni/opening.html"

    opening = forms.ChoiceField(
        label=_("First round"),
        required=False,
        initial="ordinary",
        widget=forms.RadioSelect({"data-switch": "opening"}),
        choices=[
            ("ordinary", _("Ordinary: everyone acts, highest AP first")),
            ("ambush", _("Ambush: one side may get a free round")),
            ("surprise", _("Mutual surprise: only those who roll above the mean act")),
        ],
    )
    side = forms.ChoiceField(label=_("Who lies in wait"), required=False, widget=forms.RadioSelect)
    outcome = forms.ChoiceField(
        label=_("Do the victims notice?"),
        required=False,
        initial="rolled",
        widget=forms.RadioSelect,
        choices=[
            ("rolled", _("Roll their observation: one success spoils the ambush")),
            ("unseen", _("No, without rolling")),
            ("spoiled", _("Yes, without rolling")),
        ],
    )

    def prepare_fields(self) -> None:
        self.offer("side", {one.side: one.side for one in self.state.standing()}.items())

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("opening") == "ambush" and not given.get("side") and "side" not in self.errors:
            self.add_error("side" if "side" in self.fields else None, _("Choose the side that lies in wait."))

    def command(self) -> Command:
        given = self.cleaned_data
        if given["opening"] == "ambush":
            return Begin(Ambush(given["side"], given["outcome"] or "rolled"))
        return Begin(Surprise() if given["opening"] == "surprise" else None)


class AdjustForm(tools.AdjustForm):
    state: State
    fighter: Fighter
    put_on = forms.MultipleChoiceField(
        label=_("Mark as"), required=False, widget=forms.CheckboxSelectMultiple
    )
    take_off = forms.MultipleChoiceField(
        label=_("Take off"), required=False, widget=forms.CheckboxSelectMultiple
    )
    ward = forms.TypedChoiceField(label=_("Guards"), required=False, coerce=int, empty_value=None)

    def prepare_fields(self) -> None:
        super().prepare_fields()
        fighter = self.fighter
        marks = {DEAD: fighter.dead} | ({RESTRAINED: fighter.restrained} if fighter.stands else {})
        names = {key: self.words.effect_name(self.state, key) for key in marks}
        self.offer("put_on", [(key, names[key]) for key, on in marks.items() if not on])
        self.offer("take_off", [(key, names[key]) for key, on in marks.items() if on])
        wards: list[tuple[int | str, str]] = [(0, str(_("Nobody any more")))] if fighter.ward else []
        wards += [(one.id, one.name) for one in self.state.allies(fighter) if one.id != fighter.ward]
        self.offer("ward", [("", "—"), *wards] if wards and fighter.stands else [])

    def commands(self) -> list[Command]:
        """A death comes last, since it ends the rest."""
        chosen, fighter_id = self.cleaned_data, self.fighter.id
        commands: list[Command] = [SetEffect(fighter_id, key, on=False) for key in chosen.get("take_off", ())]
        commands += super().commands()
        if chosen.get("ward") is not None:
            commands.append(SetGuard(fighter_id, chosen["ward"]))
        put_on = [key for key in (RESTRAINED, DEAD) if key in chosen.get("put_on", ())]
        return commands + [SetEffect(fighter_id, key) for key in put_on]


class NarrateForm(tools.NarrateForm):
    state: State
    fumbles = forms.TypedMultipleChoiceField(
        label=_("This tells the critical failure of"),
        required=False,
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )

    def prepare_fields(self) -> None:
        fumblers = {one.id: one.name for one in self.state.fumblers()}
        self.offer("fumbles", fumblers.items())
        self.initial["fumbles"] = list(fumblers)

    def command(self) -> Command:
        return NarrateFumbles(
            self.cleaned_data["text"], tuple(self.cleaned_data.get("fumbles", ())), styled=True
        )


class CheckForm(tools.ToolForm):
    """K16."""

    state: State
    title = _("Free check")
    submit = _("Roll")
    fighter = forms.TypedChoiceField(label=_("Who tries"), coerce=int)
    skill = forms.ChoiceField(
        label=_("Skill"), required=False, help_text=_("A d100 at or under 50 + the skill + your modifier.")
    )
    modifier = modifier_field()
    reason = NameField(label=_("What for (optional)"), max_length=120, required=False)

    def prepare_fields(self) -> None:
        fighters = self.state.present()
        self.offer("fighter", [(one.id, one.name) for one in fighters])
        keys = {*RULES_SKILLS, *(key for one in fighters for key in one.profile.skills)}
        skills = sorted(((key, skill_name(key)) for key in keys), key=lambda pair: fold(pair[1]))
        self.offer("skill", [("", "—"), *skills])
        if self.state.turn:
            self.initial["fighter"] = self.state.turn.fighter

    def command(self) -> Command:
        given = self.cleaned_data
        name = skill_name(given["skill"]) if given["skill"] else ""
        return RollCheck(given["fighter"], given["skill"], given["modifier"] or 0, given["reason"], name)


class PenaltyField(NumberField):
    """A penalty of −20 can only mean 20."""

    def to_python(self, value: object) -> int | None:
        number = super().to_python(value)
        return None if number is None else abs(number)


class PenaltyForm(ruling.AnswerForm):
    """K15, before the roll."""

    state: State
    number = PenaltyField(label=_("Penalty, taken off the rate to hit"), min_value=0, max_value=MAX_PENALTY)

    def prepare_fields(self) -> None:
        turn = self.state.turn
        if turn and turn.aimed:
            attacker, target = self.state.fighter(turn.fighter), self.state.fighter(turn.target)
            if (chance := actions.chance_to_hit(self.state, attacker, turn.aimed, target)) is not None:
                words = _("Without a penalty: {chance} to hit. If it hits, you will be asked for the effect.")
                self.fields["number"].help_text = words.format(chance=as_percent(percent(chance)))


class RulingForm(ruling.RulingForm[Fighter]):
    def prepare_fields(self) -> None:
        super().prepare_fields()
        del self.fields["duration"]

    def effects(self) -> dict[str, str]:
        return {key: self.words.effect_name(self.state, key) for key in SETTABLE}

    def borne_by(self, fighter: Fighter) -> dict[str, str]:
        marks = {RESTRAINED: fighter.restrained, DEAD: fighter.dead}
        return {key: name for key, name in self.effects().items() if marks[key]}

    def set_effect(self, fighter: int, key: str, *, on: bool, duration: int = 0) -> Command:
        return SetEffect(fighter, key, on)


class EffectForm(RulingForm):
    """K15, after a hit."""

    text = StyledField(
        label=_("Effect of the aimed blow (optional)"), max_length=MAX_PROSE, required=False, rows=3
    )
