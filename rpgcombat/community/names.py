"""Names as people type or paste them."""

import unicodedata

from django import forms

from rpgcombat.rules.text_files import composed

_JOINER = "\u200d"  # holds some emoji together


def tidy(name: str) -> str:
    """One line, single spaces, composed accents, and nothing invisible."""
    spaced = " ".join(composed(name).split())
    visible = (
        char for char in spaced if char == _JOINER or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(visible).split()).strip(_JOINER + " ")


def fold(name: str) -> str:
    """The same for names that differ only by case, accents, apostrophes or spacing."""
    letters = unicodedata.normalize(
        "NFKD", tidy(name).casefold().replace("’", "'").replace("œ", "oe").replace("æ", "ae")
    )
    return "".join(char for char in letters if not unicodedata.combining(char) and char != _JOINER)


class NameField(forms.CharField):
    def to_python(self, value: object) -> str:
        return tidy(super().to_python(value) or "")
