"""The columns of the forum's own fields, and that of other loot."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from equipment.spreadsheets import cells
from equipment.spreadsheets.columns import Column, amount
from equipment.spreadsheets.grids import Shown

from ..models.character import Character
from ..models.own_fields import OwnField
from ..own_fields import as_loot_lines, as_stored


class OwnCell(NamedTuple):
    field: OwnField
    text: str


def key_of(field: OwnField) -> str:
    return f"own_field_{field.pk}"


def own_column(field: OwnField) -> Column:
    def show(row: Character) -> Shown:
        return next((one.value for one in row.own_values.all() if one.field_id == field.pk), "")

    def read_number(text: str) -> OwnCell:
        return OwnCell(field, as_stored(field, cells.whole_number(text)))

    def read_text(text: str) -> OwnCell:
        no_link = field.kind == OwnField.Kind.LINK and cells.is_nothing(text)
        return OwnCell(field, "" if no_link else as_stored(field, text))

    read = amount(read_number) if field.kind == OwnField.Kind.NUMBER else read_text
    return Column(key_of(field), field.name, read, show, hint=field.get_kind_display())


def other_loot_column() -> Column:
    hint = _("Free text, one thing a line.")
    return Column(
        "other_loot", gettext_lazy("other loot"), as_loot_lines, lambda row: row.other_loot, hint=hint
    )
