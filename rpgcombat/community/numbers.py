"""Numbers as people type them, in a form or in a spreadsheet's cell."""

import re
import unicodedata
from decimal import Decimal

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from .names import fold, tidy

_SCIENTIFIC = re.compile(r"[+-]?\d([.,]\d{1,15})?e[+-]?\d\d?", re.ASCII)
_UNIT = re.compile(r"^(?:niveau|niv|nv|level|lvl|lv)\.? ?(?=\d)|(?<=\d) ?(?:pv|pm|pe|pa|xp|hp|mp)$")
_GROUPED = r"[1-9]\d{0,2}(?P<group>[ ',.])\d{3}(?:(?P=group)\d{3})*"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<whole>{_GROUPED}|\d*)(?:(?!(?P=group))[.,](?P<part>\d+))?(?: ?(?:%|kg))?",
    re.ASCII,
)


def read_number(text: str) -> Decimal | None:
    """Reads "1 200", "−5" and "1,5". None if it is no number; "1.000", which may be two, is refused."""
    plain = fold(unicodedata.normalize("NFKC", text[:50])).replace("−", "-").replace("–", "-")
    plain = _UNIT.sub("", plain)
    if _SCIENTIFIC.fullmatch(plain):
        return Decimal(f"{Decimal(plain.replace(',', '.')).normalize():f}")
    match = _NUMBER.fullmatch(plain)
    if not match or not (match["whole"] or match["part"]) or len(text) > 30:
        return None
    whole, group = match["whole"], match["group"]
    if group in (",", ".") and whole.count(group) == 1 and not match["part"]:
        message = _(
            "“{text}” is ambiguous: “{mark}” may separate thousands or decimals. Write {large} or {small}."
        )
        small = whole.rstrip("0").rstrip(group)
        raise ValidationError(
            message.format(
                text=tidy(text),
                mark=group,
                large=whole.replace(group, ""),
                small=small + "0" * (small == whole),
            )
        )
    digits = re.sub(r"\D", "", whole)
    return Decimal(f"{match['sign']}{digits or 0}.{(match['part'] or '').rstrip('0')}")


def unambiguous(text: str) -> str:
    """So that `read_number` takes it back: "1,125" could be over a thousand, and "1,1250" cannot."""
    return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text) else text


class NumberField(forms.IntegerField):
    """A text box: a browser's number box reads "1.000" in its own way, and sends nothing for "1 000"."""

    widget = forms.TextInput

    def to_python(self, value: object) -> int | None:
        if not isinstance(value, str):
            return super().to_python(value)
        if not value.strip():
            return None
        number = read_number(value)
        if number is None or number != int(number):
            raise ValidationError(self.error_messages["invalid"], code="invalid")
        return int(number)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, str]:
        # A phone's numeric keypad has no minus sign.
        unsigned = isinstance(self.min_value, int) and self.min_value >= 0
        return {"autocomplete": "off", "inputmode": "numeric" if unsigned else "text"}


def is_id(text: str) -> bool:
    """Whether a row could have it. A database may refuse to compare anything else."""
    return text.isascii() and text.isdigit() and len(text) < 19
