"""The staff's form for the look."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ..forms import Plain
from ..merging import keep_newer_work
from ..models import Forum
from ..pictures import PictureField
from . import files, palette

_NOT_A_COLOUR = _("Write a colour as # and six digits or letters from a to f, such as #3a7bd5.")


class ColourField(forms.CharField):
    """It takes "3A7BD5" and "#38d" too."""

    def to_python(self, value: Any) -> str:
        if not (text := (super().to_python(value) or "").lower()):
            return ""
        digits = text.removeprefix("#")
        colour = "#" + ("".join(digit * 2 for digit in digits) if len(digits) == 3 else digits)
        if not re.fullmatch(palette.PATTERN, colour):
            raise forms.ValidationError(_NOT_A_COLOUR)
        return colour


def adjustments(accent: str) -> list[str]:
    """What staff are told when their colour is not shown as it is."""
    sentences: dict[palette.Shade, str] = {
        "light": gettext("On light pages, this colour is darkened to {colour} so that it can be read."),
        "dark": gettext("On dark pages, this colour is lightened to {colour} so that it can be read."),
    }
    shown = {shade: palette.colours(accent, shade)["accent"] for shade in sentences}
    return [sentences[shade].format(colour=one) for shade, one in shown.items() if accent and one != accent]


class ColoursForm(Plain, forms.ModelForm):  # type: ignore[type-arg]
    accent = ColourField(
        label=_("Accent colour"),
        required=False,
        help_text=_("For links and buttons, and for the banner if it has no picture. Empty: the site's own."),
        widget=forms.TextInput(attrs={"placeholder": "#f0a35c", "spellcheck": "false"}),
    )

    class Meta:
        model = Forum
        fields = ["accent", "scheme"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        keep_newer_work(self)


class PicturesForm(Plain, forms.Form):
    """A picture that is neither chosen nor removed stays as it is stored."""

    logo = PictureField(files.LOGO_SIZE, label=_("Logo"), required=False)
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    banner = PictureField(files.BANNER_SIZE, label=_("Banner"), required=False)
    remove_banner = forms.BooleanField(label=_("Remove the banner"), required=False)

    def changes(self) -> dict[str, bytes | None]:
        sent = self.cleaned_data
        return {name: sent[name] for name in ("logo", "banner") if sent[name] or sent[f"remove_{name}"]}

    def ask_again(self) -> None:
        """When the page comes back refused. A browser does not keep the files that were chosen."""
        for name in ("logo", "banner"):
            if name not in self.errors and self.cleaned_data[name]:
                self.add_error(name, gettext("Nothing was saved. Choose this picture again."))
