"""Names as people type or paste them."""

import unicodedata
from functools import lru_cache
from typing import Any

from django import forms
from django.db import models

from rpgcombat.rules.text_files import composed

_JOINER = "\u200d"  # holds some emoji together
_LONGEST_REMEMBERED = 200


def tidy(name: str) -> str:
    """One line, single spaces, composed accents, and nothing invisible."""
    spaced = " ".join(composed(name).split())
    visible = (
        char for char in spaced if char == _JOINER or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(visible).split()).strip(_JOINER + " ")


def fold(name: str) -> str:
    """The same for names that differ only by case, accents, apostrophes or spacing."""
    # The catalogue's names come back for every form and every imported row. A long paste is not kept.
    return _remembered_fold(name) if len(name) <= _LONGEST_REMEMBERED else _fold(name)


def _fold(name: str) -> str:
    letters = unicodedata.normalize(
        "NFKD", tidy(name).casefold().replace("’", "'").replace("œ", "oe").replace("æ", "ae")
    )
    return "".join(char for char in letters if not unicodedata.combining(char) and char != _JOINER)


_remembered_fold = lru_cache(maxsize=32_768)(_fold)


class NameField(forms.CharField):
    def to_python(self, value: object) -> str:
        return tidy(super().to_python(value) or "")


class FoldedColumn(models.TextField):
    """The column `of`, folded and indexed, to look a name up.

    `save` and `bulk_create` fill it in. An `update` of the name, or its `update_fields`, must include it.
    """

    def __init__(self, *, of: str) -> None:
        self.of = of
        super().__init__(default="", editable=False, db_index=True)

    def deconstruct(self) -> Any:
        return *super().deconstruct()[:3], {"of": self.of}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        setattr(model_instance, self.attname, folded := fold(getattr(model_instance, self.of)))
        return folded
