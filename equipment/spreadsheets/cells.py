"""Numbers and yes or no, as people type them."""

import re
import unicodedata
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from rpgcombat.community.names import fold

from .grids import brief

_YES = {"oui", "o", "yes", "y", "vrai", "true", "1", "x", "✓", "✔", "☑"}
_NO = {"non", "n", "no", "faux", "false", "0", "☐"}
_NOTHING = {"", "-", "–", "—", "/", "aucun", "aucune", "rien", "neant", "none", "n/a"}
_DATE = re.compile(r"\d{1,4}[/-]\d{1,2}[/-]\d{1,4}( .*)?|\d{1,2}-[^\W\d]{3,5}\.?|[^\W\d]{3,5}\.?-\d{2}")
_SCIENTIFIC = re.compile(r"[+-]?\d([.,]\d{1,15})?e[+-]?\d\d?", re.ASCII)
_UNIT = re.compile(r"^(?:niveau|niv|nv|level|lvl|lv)\.? ?(?=\d)|(?<=\d) ?(?:pv|pm|pe|pa|xp|hp|mp)$")
_GROUPED = r"[1-9]\d{0,2}(?P<group>[ ',.])\d{3}(?:(?P=group)\d{3})*"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<whole>{_GROUPED}|\d*)(?:(?!(?P=group))[.,](?P<part>\d+))?(?: ?(?:%|kg))?",
    re.ASCII,
)


def is_nothing(text: str) -> bool:
    return len(text) < 10 and fold(text) in _NOTHING


def made_a_date() -> str:
    return _(
        "This is a date: spreadsheets make one of “3/4”. "
        "Give the column the Text format, and type the value again."
    )


def refuse_date(text: str) -> None:
    if _DATE.fullmatch(text):
        raise ValidationError(made_a_date())


def number(text: str) -> Decimal:
    refuse_date(text)
    plain = fold(unicodedata.normalize("NFKC", text[:50])).replace("−", "-").replace("–", "-")
    plain = _UNIT.sub("", plain)
    if _SCIENTIFIC.fullmatch(plain):
        return Decimal(f"{Decimal(plain.replace(',', '.')).normalize():f}")
    match = _NUMBER.fullmatch(plain)
    if not match or not (match["whole"] or match["part"]) or len(text) > 30:
        raise ValidationError(_("“{text}” is not a number.").format(text=brief(text)))
    whole, group = match["whole"], match["group"]
    if group in (",", ".") and whole.count(group) == 1 and not match["part"]:
        message = _(
            "“{text}” is ambiguous: “{mark}” may separate thousands or decimals. Write {large} or {small}."
        )
        small = whole.rstrip("0").rstrip(group)
        raise ValidationError(
            message.format(
                text=brief(text),
                mark=group,
                large=whole.replace(group, ""),
                small=small + "0" * (small == whole),
            )
        )
    digits = re.sub(r"\D", "", whole)
    return Decimal(f"{match['sign']}{digits or 0}.{(match['part'] or '').rstrip('0')}")


def whole_number(text: str) -> int:
    value = number(text)
    if value != int(value):
        raise ValidationError(_("“{text}” is not a whole number.").format(text=brief(text)))
    return int(value)


def yes_or_no(text: str) -> bool:
    word = fold(text)
    if word not in _YES | _NO | _NOTHING:
        raise ValidationError(_("Write yes or no, not “{text}”.").format(text=brief(text)))
    return word in _YES
