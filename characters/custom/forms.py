"""One form for a whole sheet, with the fields that its ruleset's newest version gives.

Fields are named by id, so a form that was opened before a publication still fits. Only what was changed is
checked and written: a value may stay outside newer bounds, and those that the rules have removed stay too.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from decimal import Decimal
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.html import escape
from django.utils.translation import gettext as _

from equipment.custom.labels import maximum_label
from rpgcombat.community.merging import CONFLICT
from rpgcombat.community.numbers import NumberField, read_number
from rpgcombat.rules.custom.definitions import ASK, NEVER, Gauge, Stat

from ..forms.sheet import SheetForm, optional_number
from ..models.character import Character
from . import figures
from .models import CustomSheet
from .possession_fields import PossessionFields
from .profiles import shown_profile

_PREFIXES = ("stat_", "max_", "gauge_", "effect_", "gear_", "known_", "count_", "stance")


class StatField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        if not (text := super().to_python(value)):
            return None
        if (number := read_number(text)) is None:
            raise ValidationError(_("Write a number, such as 12 or 1.5."))
        return number

    def has_changed(self, initial: Any, data: Any) -> bool:
        with suppress(ValidationError):
            return bool(self.to_python(initial) != self.to_python(data))
        return True


class CustomForm(SheetForm):
    instance: CustomSheet

    class Meta:
        model = CustomSheet
        fields = ("level",)

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(character, data)
        self.instance.character, self._sent = character, data or QueryDict()
        self.ids, self.rules = self.instance.ids, self.instance.ids.rules
        self._writers: dict[str, Callable[[CustomSheet, Any], None]] = {}
        self._carried: dict[str, Gauge] = {}
        for gauge in self.instance.gauges():
            self._add_gauge(
                self.rules.gauges[gauge.key], None if gauge.value == gauge.maximum else gauge.value
            )
        for stat in self.rules.stats.values():
            if not stat.formula:
                self._add_stat(stat)
        self._add_effects()
        self._add_stance()
        self.possessions = PossessionFields(self, self.instance, self._sent)

    def _add(self, name: str, field: forms.Field, write: Callable[[CustomSheet, Any], None]) -> None:
        self.fields[name], self._writers[name] = field, write

    def _add_gauge(self, gauge: Gauge, value: int | None) -> None:
        lasting_id = self.ids.id_of("gauges", gauge.key)
        if not gauge.start and not self.character.is_monster:
            self._carried[f"gauge_{lasting_id}"] = gauge
            self.fields[f"gauge_{lasting_id}"] = NumberField(
                label=gauge.label,
                help_text=escape(gauge.help),
                initial=value,
                required=False,
                widget=forms.TextInput({"placeholder": _("At the maximum")}),
            )
        if not gauge.maximum:
            given = self.instance.given_maximum(gauge.key)
            field = NumberField(label=maximum_label(gauge.label), initial=given, required=False)
            field.widget.attrs["placeholder"] = gauge.default
            self._add(f"max_{lasting_id}", field, partial(_write_maximum, gauge))

    def _add_stat(self, stat: Stat) -> None:
        value, field = self.instance.stat(stat.key), forms.Field()
        hint = escape(f"{stat.help} {figures.bounds_in_words(self.rules, stat)}".strip())
        if isinstance(value, str):
            field = forms.ChoiceField(choices=list(stat.choices.items()), initial=value)
        else:
            default = figures.as_typed(figures.first_value(stat))
            field = StatField(initial=figures.as_typed(value) if self.character.pk else default)
            unsigned = stat.minimum is not None and stat.minimum >= 0  # a phone's keypad has no minus sign
            field.widget.attrs |= {"placeholder": default, "inputmode": "decimal" if unsigned else "text"}
        field.label, field.help_text, field.required = stat.label, hint, False
        self._add(f"stat_{self.ids.id_of('stats', stat.key)}", field, partial(_write_stat, stat))

    def _add_effects(self) -> None:
        for key, effect in self.rules.effects.items():
            if not effect.lasting:
                continue
            held, most = self.instance.stacks(key), figures.most_stacks(effect)
            field = optional_number(effect.label, held, 0, max(most, held), effect.help)
            if most == 1:
                field = forms.BooleanField(
                    label=effect.label, help_text=escape(effect.help), initial=bool(held), required=False
                )
            self._add(f"effect_{self.ids.id_of('effects', key)}", field, partial(_write_stacks, key))

    def _add_stance(self) -> None:
        if not self.rules.defences:
            return
        stored = {NEVER: NEVER, ASK: ASK} | {
            key: self.ids.id_of("defences", key) for key in self.rules.defences
        }
        field = forms.ChoiceField(
            label=_("Defence"),
            help_text=figures.stance_help(is_monster=self.character.is_monster),
            choices=[(one, figures.stance_name(self.rules, key)) for key, one in stored.items()],
            initial=stored[self.instance.stance_in(self.ids)],
            required=False,
        )
        self._add("stance", field, lambda sheet, stance: setattr(sheet, "stance", stance or NEVER))

    def _named(self, *prefixes: str) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(prefixes)]

    def gauge_fields(self) -> list[forms.BoundField]:
        return self._named("gauge_", "max_")

    def stat_fields(self) -> list[forms.BoundField]:
        return self._named("stat_")

    def effect_fields(self) -> list[forms.BoundField]:
        return self._named("effect_")

    def worked_out(self) -> str:
        """The figures that have no field."""
        maxima = [maximum_label(one.label) for one in self.rules.gauges.values() if one.maximum]
        return ", ".join([*maxima, *(one.label for one in self.rules.stats.values() if one.formula)])

    def _to_write(self, names: dict[str, Any]) -> list[str]:
        """A new sheet takes every field, so that it keeps what its form showed."""
        wanted = names if not self.character.pk else self.changed_data
        return [name for name in names if name in wanted and name in self.cleaned_data]

    def clean(self) -> None:
        super().clean()
        sheet = self._typed = copy(self.instance)
        sheet.stats, sheet.maxima, sheet.level = (
            {**sheet.stats},
            {**sheet.maxima},
            self.cleaned_data.get("level", 1),
        )
        for name in self._to_write(self._writers):
            self._try(name, partial(self._writers[name], sheet, self.cleaned_data[name]))
        if not self.errors:
            maxima = shown_profile(sheet, self.possessions.worn()).maxima
            for name in self._to_write(self._carried):
                gauge, value = self._carried[name], self.cleaned_data[name]
                if value is not None:
                    self._try(name, partial(figures.check_between, value, gauge.minimum, maxima[gauge.key]))
        self._refuse_what_is_gone()

    def _try(self, name: str, step: Callable[[], None]) -> None:
        try:
            step()
        except ValidationError as error:
            self.add_error(name, error)

    def _refuse_what_is_gone(self) -> None:
        def is_filled_in(name: str) -> bool:
            typed = {"True" if text == "on" else text for text in self._sent.getlist(name)}
            return bool(typed - {"", "0", *self._sent.getlist(f"initial-{name}")})

        gone = (name for name in self._sent if name.startswith(_PREFIXES) and name not in self.fields)
        if any(map(is_filled_in, gone)):
            message = _(
                "The rules or the catalogue have changed since you opened the page, and no longer have "
                "something that you filled in. Check the form, then save again."
            )
            self.add_error(None, ValidationError(message, CONFLICT))

    def store(self) -> None:
        sheet, typed = self.instance, self._typed
        sheet.stats, sheet.maxima, sheet.effects, sheet.stance = (
            typed.stats,
            typed.maxima,
            typed.effects,
            typed.stance,
        )
        super().store()
        for name in self._to_write(self._carried):  # last, since a maximum may depend on the gear
            sheet.set_gauge(self._carried[name].key, self.cleaned_data[name])
        sheet.save()

    def store_possessions(self) -> None:
        self.possessions.store()


def _write_stat(stat: Stat, sheet: CustomSheet, typed: Decimal | str | None) -> None:
    if isinstance(typed, Decimal):
        figures.check_stat(stat, typed)
        sheet.set_stat(stat.key, f"{typed:f}")
    else:
        sheet.set_stat(stat.key, typed or stat.default if stat.choices else figures.first_value(stat))


def _write_maximum(gauge: Gauge, sheet: CustomSheet, typed: int | None) -> None:
    maximum = gauge.default if typed is None else typed
    figures.check_maximum(gauge, maximum)
    sheet.set_maximum(gauge.key, maximum)


def _write_stacks(key: str, sheet: CustomSheet, typed: int | None) -> None:
    sheet.set_stacks(key, int(typed or 0))
