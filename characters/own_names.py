"""A piece of gear may have its own name on one sheet: "Crève-Cœur", which is a long sword."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from rpgcombat.community.names import NameField

MAX_LENGTH = 60


def with_own_name(own_name: str, item: str) -> str:
    return f"{own_name} ({item})" if own_name else item


def check_own_name(name: str) -> None:
    """Sheets and spreadsheets use brackets and quotation marks to tell it from the item."""
    if len(name) > MAX_LENGTH:
        raise ValidationError(_("An own name has at most {limit} characters.").format(limit=MAX_LENGTH))
    if re.search(r"[()\[\]«»“”\"]", name):
        raise ValidationError(_("Write the name alone, without brackets or quotation marks."))
    if re.search(r"\+ ?\d", name):
        raise ValidationError(_("A bonus in an own name would not be rolled. Leave it out."))


def own_name_field(piece: object, name: str) -> NameField:
    label = _("{piece}: own name").format(piece=piece)
    field = NameField(label=label, initial=name, required=False, validators=[check_own_name])
    field.widget.attrs["placeholder"] = _("Optional")
    return field
