"""Fields that several of a combat's forms share."""

from django import forms
from django.utils.translation import gettext_lazy as _


def retarget_field() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("A blow aimed at a fallen enemy goes to the next of its side (C5)"), required=False
    )
