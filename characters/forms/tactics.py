"""How a monster fights when the GM declares nothing for it."""

from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.merging import keep_newer_work
from rpgcombat.community.numbers import NumberField
from rpgcombat.rules.state import MAX_TURNS

from ..models.character import Character, Tactics
from ..registry import profile_of


def turns_field(*, required: bool = True) -> NumberField:
    return NumberField(
        label=_("Turns a round"), required=required, min_value=1, max_value=MAX_TURNS, initial=1
    )


class TacticsForm(forms.Form):
    turns = turns_field()
    tactics = forms.ChoiceField(
        label=_("Choice of target"), choices=Tactics.choices, widget=forms.RadioSelect
    )
    favours = forms.MultipleChoiceField(
        label=_("Favourite spells"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("It casts them in turn whenever it can. With none ticked, it does what hurts most."),
    )

    def __init__(self, data: QueryDict | None, monster: Character) -> None:
        super().__init__(
            data, initial={name: getattr(monster, name) for name in self.base_fields}, label_suffix=""
        )
        spells: dict[str, Any] = {}
        with suppress(ValidationError):  # the sheet's page says what needs correcting
            spells = getattr(profile_of(monster), "spells", {})
        if spells:
            self.fields["favours"].choices = [(key, one.name) for key, one in spells.items()]  # type: ignore[attr-defined]
            self.initial["favours"] = [key for key in monster.favours if key in spells]
        else:
            del self.fields["favours"]
        keep_newer_work(self)
