"""The GM's last word (C7): each form becomes a command. A system may add its own."""

from collections.abc import Container, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.html import escape
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.names import NameField, fold
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.styled.field import StyledField
from rpgcombat.rules.commands import (
    Command,
    Narrate,
    Rename,
    RollDice,
    RollFormula,
    SetGauge,
    SetSide,
    Several,
)
from rpgcombat.rules.dice import Dice, DiceError
from rpgcombat.rules.formulas import free_rolls
from rpgcombat.rules.formulas.mistakes import FormulaError, Mistake, advise, describe
from rpgcombat.rules.state import Fighter, Gauge, State

from ..models import MAX_NAME, MAX_PROSE
from ..naming import side_named
from ..narration.words import AnyWords

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class CombatForm(forms.Form):
    """A form whose fields depend on how the combat stands. A system's form narrows the type of `state`."""

    def __init__(self, data: QueryDict | None, words: AnyWords, state: State[Fighter]) -> None:
        super().__init__(data, label_suffix="")
        self.words, self.state = words, state
        self.prepare_fields()

    def prepare_fields(self) -> None:
        """Fit the fields to the combat."""

    def offer(self, name: str, choices: Iterable[tuple[int | str, "StrOrPromise"]]) -> None:
        """Give a field its choices, or drop it if there are none."""
        field, choices = self.fields[name], list(choices)
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
        if not choices and not field.required:
            del self.fields[name]


class ToolForm(CombatForm):
    title: ClassVar["StrOrPromise"]
    submit: ClassVar["StrOrPromise"] = _("Apply")

    def __init__(
        self, data: QueryDict | None, words: AnyWords, state: State[Fighter], beaten: Container[int] = ()
    ) -> None:
        self.beaten = beaten
        super().__init__(data, words, state)

    def command(self) -> Command:
        raise NotImplementedError


class NarrateForm(ToolForm):
    title = _("Narrate")
    submit = _("Add to the log")
    text = StyledField(label=_("What happens"), max_length=MAX_PROSE, rows=8)

    def command(self) -> Command:
        return Narrate(self.cleaned_data["text"], styled=True)


class FreeRollField(forms.CharField):
    """Cleans to plain dice, or else to a formula."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, str]:
        return {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}

    def clean(self, value: object) -> Dice | str:
        if not (text := " ".join(super().clean(value).split())):
            return ""
        with suppress(DiceError):
            if (dice := Dice.parse(text)).count:
                return dice
        try:
            rolls = free_rolls.checked(text).rolls
        except FormulaError as error:
            raise forms.ValidationError(_explained(error.mistake)) from None
        if not rolls:
            raise forms.ValidationError(_("That is a fixed number: roll at least one die, such as 1d20."))
        return text


class RollForm(ToolForm):
    title = _("Roll dice")
    submit = _("Roll")
    dice = FreeRollField(
        label=_("Dice"),
        help_text=escape(
            _("For example 2d6+1, 2d6 + 1d4, 1d100 <= 65 or highest(4d6; 3). Everyone sees the result.")
        ),
    )
    reason = NameField(label=_("What for (optional)"), max_length=120, required=False)

    def command(self) -> Command:
        dice, reason = self.cleaned_data["dice"], self.cleaned_data["reason"]
        return RollDice(dice, reason) if isinstance(dice, Dice) else RollFormula(dice, reason)


def _explained(mistake: Mistake) -> str:
    unknown = _("“{word}” is neither dice nor a number. Write dice as 2d6 or 2d6+1.")
    is_a_name = mistake.code == "unknown_name" and not mistake.mends
    problem = unknown.format(word=mistake.word) if is_a_name else describe(mistake, gettext)
    return f"{problem} {advise(mistake, gettext)}".strip()


class AdjustForm(ToolForm):
    """Every field left empty changes nothing, so a form left open never puts back an old figure."""

    side = NameField(label=_("Move to another side"), max_length=MAX_NAME, required=False)
    name = NameField(label=_("Rename"), max_length=MAX_NAME, required=False)

    def __init__(
        self, data: QueryDict | None, words: AnyWords, state: State[Fighter], *, fighter: Fighter
    ) -> None:
        self.fighter = fighter
        gauges = enumerate(words.system.gauges(fighter))
        self.gauges = {self.field_name(index, gauge): gauge for index, gauge in gauges if gauge.maximum}
        super().__init__(data, words, state)

    def field_name(self, index: int, gauge: Gauge) -> str:
        return gauge.key

    def prepare_fields(self) -> None:
        figures: dict[str, forms.Field] = {}
        for key, gauge in self.gauges.items():
            unit = self.words.unit(self.state, gauge.key)
            figures[key] = NumberField(
                label=_("Set {unit} to").format(unit=unit),
                required=False,
                min_value=gauge.minimum,
                max_value=gauge.maximum,
            )
            figures[f"{key}_change"] = NumberField(
                label=_("or add ±{unit}").format(unit=unit), required=False
            )
            figures[f"{key}_change"].widget.attrs["placeholder"] = "−5, +10…"
        side, name = self.fields.pop("side"), self.fields.pop("name")
        side.widget.attrs |= {"list": "sides", "placeholder": self.fighter.side}
        name.widget.attrs |= {"autocomplete": "off", "placeholder": self.fighter.name}
        self.fields = figures | self.fields | {"side": side, "name": name}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if any(fold(one.name) == fold(name) for one in self.state.fighters if one.id != self.fighter.id):
            raise forms.ValidationError(_("{name} is another fighter's name.").format(name=name))
        return name

    def clean(self) -> None:
        for key in self.gauges:
            if self.cleaned_data.get(key) is not None and self.cleaned_data.get(f"{key}_change"):
                self.add_error(f"{key}_change", _("Give a value or a change, not both."))

    def commands(self) -> list[Command]:
        changes: list[Command] = []
        for key, gauge in self.gauges.items():
            value = self.cleaned_data[key]
            if change := self.cleaned_data[f"{key}_change"]:
                value = gauge.within(gauge.value + change)
            if value not in (None, gauge.value):
                changes.append(SetGauge(self.fighter.id, gauge.key, value))
        side = side_named(self.cleaned_data["side"], (fighter.side for fighter in self.state.fighters))
        if side not in ("", self.fighter.side):
            changes.append(SetSide(self.fighter.id, side))
        return changes

    def command(self) -> Command:
        """A new name comes first, since the step's other lines use it."""
        name = self.cleaned_data["name"]
        renaming = [] if name in ("", self.fighter.name) else [Rename(self.fighter.id, name)]
        return Several((*renaming, *self.commands()))
