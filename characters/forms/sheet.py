"""The part of a sheet's form that every system shares."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from equipment.choices import RowsField, offered
from equipment.rows import CatalogueRow, by_name
from rpgcombat.community.models import Member
from rpgcombat.community.names import NameField
from rpgcombat.community.numbers import NumberField

from ..models.character import MAX_XP, NAME_LENGTH, Character
from ..models.possessions import MAX_COUNT, set_count
from .figures import FiguresForm


def optional_number(label: str, value: int | None, low: int, high: int, help_text: str = "") -> forms.Field:
    """A number that may be left empty, for 0."""
    return NumberField(
        label=label,
        help_text=escape(help_text),
        initial=value or None,
        min_value=low,
        max_value=high,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": "0"}),
    )


class SheetForm(forms.ModelForm):  # type: ignore[type-arg]
    """A whole sheet. A system's subclass names its statistics model in `Meta`, and adds its possessions."""

    name = NameField(label=_("Name"), max_length=NAME_LENGTH)
    owner = forms.ModelChoiceField(
        Member.objects.none(), label=_("Played by"), required=False, empty_label="—"
    )
    revision = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        self.character = character
        initial = {"name": character.name, "owner": character.owner_id, "revision": character.revision}
        statistics = character.figures if character.pk else None
        super().__init__(data, instance=statistics, initial=initial, label_suffix="")
        if character.is_monster:
            del self.fields["owner"]
        else:
            members = Member.objects.filter(Q(is_active=True) | Q(pk=character.owner_id))
            self.fields["owner"].queryset = members.order_by("username")  # type: ignore[attr-defined]
            self.fields["xp"] = optional_number(pgettext("sheet", "XP"), character.xp, 0, MAX_XP)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        self.character.check_name(name)
        return name

    @property
    def is_stale(self) -> bool:
        """Whether saving would overwrite a change made since the form was opened."""
        outdated = self.character.pk and self.data.get("revision") != str(self.character.revision)
        # A double click sends what the sheet already says.
        return bool(outdated and set(self.changed_data) - {"revision"})

    def assist(self, request: str) -> dict[str, int]:
        """New values for some fields, when one of the system's `assist` buttons is pressed."""
        return {}

    def retyped(self, changes: dict[str, int]) -> "SheetForm":
        """An unsent form that holds what was typed in this one, with `changes`."""
        form = type(self)(self.character)
        form.fields = {name: field for name, field in form.fields.items() if name in self.fields}
        form.initial = {field.name: field.value() for field in self} | changes
        return form

    def store(self) -> None:
        """Write what was typed. `services.sheets.save_sheet` has checked that it may be."""
        character = self.character
        character.name = self.cleaned_data["name"]
        character.owner = self.cleaned_data.get("owner", character.owner)
        if "xp" in self.fields and "xp" in self.data:
            character.xp = self.cleaned_data["xp"] or 0
        character.save()
        self.instance.character = character
        self.save()
        self.store_possessions()

    def store_possessions(self) -> None:
        """And whatever else is not in a column of the statistics model."""


class FixedSheetForm(SheetForm, FiguresForm):
    """A whole sheet whose statistics model is a `FixedFigures`."""

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        super().__init__(character, data)
        if character.is_monster:
            for name in self.instance.not_for_monsters():
                del self.fields[name]
        else:
            self.fields = {name: one for name, one in self.fields.items() if not name.startswith("natural_")}

    def offer(self, name: str, rows: QuerySet[CatalogueRow]) -> None:
        """Show a many-to-many column as boxes to tick."""
        held = [row.pk for row in self.initial.get(name, [])]
        self.fields[name] = RowsField(offered(rows, held), label=self.fields[name].label)

    def add_bag(self, consumables: QuerySet[Any], counts: dict[int, int]) -> None:
        self._bag = {f"count_{item.key}": item for item in by_name(offered(consumables, counts))}
        for name, item in self._bag.items():
            self.fields[name] = optional_number(item.name, counts.get(item.pk), 0, MAX_COUNT, item.summary)

    def bag_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._bag]

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        if typed.get("natural_dice") and typed.get("weapon"):
            self.add_error("natural_dice", _("Give a monster free dice or a weapon, not both."))
        elif typed.get("natural_name") and typed.get("natural_dice") == "":
            self.add_error("natural_dice", _("Give this attack its dice, or erase its name."))

    def store_possessions(self) -> None:
        for name, item in self._bag.items():
            if name in self.changed_data:
                set_count(self.instance, item, self.cleaned_data[name] or 0)
