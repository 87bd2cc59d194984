"""Why a sheet is edited, refused or retired."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rpgcombat.community.names import NameField

from ..models.change import MAX_REASON


def reason_field(*, required: bool = False) -> forms.Field:
    return NameField(
        label=_("Reason") if required else _("Reason (optional)"),
        help_text=_("It goes in the sheet's history, where only its player and game masters read it."),
        max_length=MAX_REASON,
        required=required,
    )


class ReasonForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, required: bool = False) -> None:
        super().__init__(data, label_suffix="")
        self.fields["reason"] = reason_field(required=required)
        self.fields["reason"].widget = forms.Textarea({"rows": 3})
