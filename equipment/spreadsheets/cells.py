"""Numbers and yes or no, as people type them."""

import re
from decimal import Decimal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from rpgcombat.community.names import fold
from rpgcombat.community.numbers import read_number

from .grids import brief

_YES = {"oui", "o", "yes", "y", "vrai", "true", "1", "x", "✓", "✔", "☑"}
_NO = {"non", "n", "no", "faux", "false", "0", "☐"}
_NONE = {"aucun", "aucune", "rien", "neant", "none"}
_NOTHING = {"", "-", "–", "—", "/", "n/a", *_NONE}
_BARE = re.compile(
    r"sans|non?|vide|empty|(a )?mains? nues?|bare hands|unarmed|(sans |aucune? |pas de |pas d'|no )"
    r"(arme|armure|bouclier|accessoire|objet|sort|weapon|armou?r|shield|item|spell)s?"
)
_DATE = re.compile(r"\d{1,4}[/-]\d{1,2}[/-]\d{1,4}( .*)?|\d{1,2}-[^\W\d]{3,5}\.?|[^\W\d]{3,5}\.?-\d{2}")


def is_nothing(text: str) -> bool:
    return len(text) < 10 and fold(text) in _NOTHING


def says_none(text: str) -> bool:
    """In a word, unlike a blank or a dash, which may only mean that the figure is not given."""
    return is_nothing(text) and fold(text) in _NONE


def says_bare(text: str) -> bool:
    """That a slot or a list is empty: "Sans armure", "Mains nues"."""
    return len(text) < 30 and bool(_BARE.fullmatch(fold(text)))


def holds_nothing(text: str) -> bool:
    """For a slot or a list: it is blank, or says that it is empty."""
    return is_nothing(text) or says_bare(text)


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
    if (value := read_number(text)) is None:
        raise ValidationError(_("“{text}” is not a number.").format(text=brief(text)))
    return value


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
