"""The part of a sheet's form that every system shares."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils.html import escape
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from equipment.choices import RowsField, offered
from equipment.rows import CatalogueRow, CatalogueRowT
from rpgcombat.community.merging import CONFLICT
from rpgcombat.community.models import Member
from rpgcombat.community.names import NameField
from rpgcombat.community.numbers import NumberField
from rpgcombat.community.searching import Picker

from ..models.character import MAX_XP, NAME_LENGTH, Character
from ..models.possessions import MAX_COUNT, set_count
from .figures import FiguresForm
from .numbered import FieldsOf, add_numbered, filled_keys
from .own_fields import LootLinesField, WithOwnFields
from .reasons import reason_field
from .swaps import swapping_with_bag
from .worn_names import WornNames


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


class SheetForm(WithOwnFields, forms.ModelForm):  # type: ignore[type-arg]
    """A whole sheet. A system's subclass names its statistics model in `Meta`, and adds its possessions."""

    name = NameField(label=_("Name"), max_length=NAME_LENGTH)
    owner = Picker(
        Member.objects.none(), search_in=["username"], label=_("Played by"), required=False, empty_label="—"
    )

    def __init__(self, character: Character, data: QueryDict | None = None) -> None:
        self.character = character
        self.picked: dict[str, str] = {}
        """See `swapping_with_bag`."""
        self.worn_names = WornNames(self)
        initial = {"name": character.name, "owner": character.owner_id}
        statistics = character.figures if character.pk else None
        super().__init__(data, instance=statistics, initial=initial, label_suffix="")
        if character.is_monster:
            del self.fields["owner"]
        else:
            members = Member.objects.filter(Q(is_active=True) | Q(pk=character.owner_id))
            self.fields["owner"].queryset = members  # type: ignore[attr-defined]
            self.fields["xp"] = optional_number(pgettext("sheet", "XP"), character.xp, 0, MAX_XP)
            self.fields["other_loot"] = LootLinesField(
                initial=character.other_loot, help_text=_("Free text, one thing a line.")
            )
        if character.pk:
            self.fields["reason"] = reason_field()

    @property
    def together(self) -> Sequence[Sequence[str]]:
        """Groups of fields that describe one thing: see `keep_newer_work`."""
        return self.worn_names.groups()

    def slot_fields(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in names] for names in self.worn_names.groups()]

    def clean(self) -> None:
        super().clean()
        self.worn_names.clean()

    @property
    def offers_secrets(self) -> bool:
        """Only GMs get the form of a sheet that is approved."""
        return self.character.is_monster or self.character.approved

    def offered(
        self, rows: QuerySet[CatalogueRowT], held: Iterable[int | None] = ()
    ) -> QuerySet[CatalogueRowT]:
        return offered(rows, held, secrets=self.offers_secrets)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        self.character.check_name(name)
        return name

    def assist(self, request: str) -> dict[str, int]:
        """New values for some fields, when one of the system's `assist` buttons is pressed."""
        return {}

    def retype(self, changes: dict[str, int]) -> None:
        """Make it an unsent form that holds what was typed, with `changes`."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for name, value in changes.items():
            self.data[name] = str(value)
        self.errors.clear()

    def store(self) -> None:
        """Write what was typed. `services.sheets.save_sheet` has checked that it may be."""
        character = self.character
        character.name = self.cleaned_data["name"]
        character.owner = self.cleaned_data.get("owner", character.owner)
        if "xp" in self.fields and "xp" in self.data:
            character.xp = self.cleaned_data["xp"] or 0
        if "other_loot" in self.fields and "other_loot" in self.data:
            character.other_loot = self.cleaned_data["other_loot"]
        character.save()
        self.instance.character = character
        self.save()
        before = list(self.instance.possessions.select_related("item").order_by("pk"))
        with swapping_with_bag(self.instance, self.picked):
            self.store_possessions()
            self.worn_names.store(before)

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
        self._retired_since: list[CatalogueRow] = []
        self._full_if_empty = {} if character.pk or character.is_monster else self.instance.GAUGES
        for gauge in self._full_if_empty:
            field = self.fields[gauge]
            field.required, field.initial = False, None
            field.widget.attrs["placeholder"] = _("At the maximum")
            self.initial = {**self.initial, gauge: None}

    def offer(self, name: str, rows: QuerySet[CatalogueRow]) -> None:
        """Show a many-to-many column as boxes to tick."""
        held = [row.pk for row in self.initial.get(name, [])]
        self.fields[name] = RowsField(self.offered(rows, held), label=self.fields[name].label)

    def number_rows(
        self,
        name: str,
        label: str,
        rows: QuerySet[CatalogueRowT],
        held: Collection[int],
        prefixes: Sequence[str],
        fields_of: FieldsOf,
    ) -> list[CatalogueRowT]:
        """See `add_numbered`. A figure typed for a row that is no longer offered is refused, not dropped."""
        in_play, filled = self.offered(rows, held), filled_keys(self, *prefixes)
        kept = in_play.filter(Q(pk__in=held) | Q(key__in=filled))
        shown = add_numbered(self, name, label, in_play, kept, fields_of)
        typed = {
            key
            for key in filled
            for prefix in prefixes
            if self.data.get(prefix + key, "") not in ("", "0", self.data.get(f"initial-{prefix}{key}"))
        }
        gone = rows.filter(key__in=typed - {row.key for row in shown})
        self._retired_since += (
            row for row in gone if self.offers_secrets or not getattr(row, "secret", False)
        )
        return shown

    def add_bag(self, consumables: QuerySet[Any], counts: dict[int, int]) -> None:
        def fields_of(item: CatalogueRow) -> dict[str, forms.Field]:
            field = optional_number(item.choice_label, counts.get(item.pk), 0, MAX_COUNT, item.summary)
            return {f"count_{item.key}": field}

        items = self.number_rows("long_bag", gettext("Bag"), consumables, counts, ["count_"], fields_of)
        self._bag = {f"count_{item.key}": item for item in items}

    def bag_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self._bag]

    def clean(self) -> None:
        typed = self.cleaned_data
        for gauge, maximum in self._full_if_empty.items():
            if gauge in typed and typed[gauge] is None:
                typed[gauge] = typed.get(maximum, 0)
        super().clean()
        message = _("“{name}” has been retired from the catalogue. Save again to go on without it.")
        for row in self._retired_since:
            self.add_error(None, forms.ValidationError(message.format(name=row), CONFLICT))
        # A monster that takes a weapon keeps its dice for later. Dice typed meanwhile would not be rolled.
        if typed.get("natural_dice") and typed.get("weapon") and "natural_dice" in self.changed_data:
            self.add_error("natural_dice", _("Give a monster free dice or a weapon, not both."))
        elif typed.get("natural_name") and typed.get("natural_dice") == "":
            self.add_error("natural_dice", _("Give this attack its dice, or erase its name."))

    def store_possessions(self) -> None:
        for name, item in self._bag.items():
            if name in self.changed_data:
                set_count(self.instance, item, self.cleaned_data[name] or 0)
