"""What the rows of every system's catalogue have in common."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, TypeVar

from django import forms
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.validators import BaseValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.text import capfirst, slugify
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.community.names import FoldedColumn, NameField, fold

OWN_PREFIX = "own-"
"""No shipped key starts with it, so no upgrade can mistake a forum's row for one of ours."""


def between(low: int, high: int) -> list[BaseValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def numbered(stem: str, first: int = 1) -> Iterator[str]:
    return (f"{stem}-{number}" if number > 1 else stem for number in count(first))


class NameColumn(models.CharField):
    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        return super().formfield(*args, **{**kwargs, "form_class": NameField})


class ParagraphColumn(NameColumn):
    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        return super().formfield(*args, **{**kwargs, "widget": forms.Textarea({"rows": 3, "cols": 70})})


class CatalogueRow(models.Model):
    """Combats refer to it by `key`, which never changes. Only an unused invention is ever deleted."""

    key = models.SlugField(_("key"), max_length=80, unique=True, editable=False)
    name = NameColumn(_("name"), max_length=60)
    folded_name = FoldedColumn(of="name")
    retired = models.BooleanField(
        _("retired"),
        default=False,
        help_text=_("No longer offered on sheets. Those that already have it keep it."),
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self.key:
            self.key = self._free_key()
        if "name" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "folded_name"}
        super().save(*args, **kwargs)

    @property
    def choice_label(self) -> str:
        return str(self)

    @property
    def heading(self) -> str:
        """What it is listed under in a form, if anything."""
        return ""

    @property
    def noun(self) -> str:
        """What kind of thing it is, where several of the admin's lists share a table."""
        return ""

    @property
    def summary(self) -> str:
        """What it does, in one line, for bags and lists."""
        return ""

    @property
    def key_stem(self) -> str:
        return OWN_PREFIX + (slugify(fold(self.name))[:60] or "row")

    def _free_key(self) -> str:
        stem = self.key_stem
        taken = set(type(self)._base_manager.filter(key__startswith=stem).values_list("key", flat=True))
        return next(key for key in numbered(stem) if key not in taken)

    def clean(self) -> None:
        """Players name spells and items in their posts, so a name must point at one row."""
        namesakes = list(type(self)._base_manager.filter(folded_name=fold(self.name)))
        if namesakes and all(other.pk != self.pk for other in namesakes):
            raise ValidationError({"name": namesakes[0].name_taken()})

    def promises_a_bonus(self, name: str) -> bool:
        """As "Excalibur +5" does. A row that already has such a name may keep it."""
        rows = type(self)._base_manager
        return bool(re.search(r"\+ ?\d", name)) and not rows.filter(pk=self.pk, name=name).exists()

    def name_taken(self) -> str:
        notes = ", ".join(filter(None, [self.noun, str(_("retired")) if self.retired else ""]))
        message = _("“{name}” is already in the catalogue{notes}. Choose another name.")
        return message.format(name=self.name, notes=f" ({notes})" if notes else "")


class HeldRow(CatalogueRow):
    """What a sheet can have: a spell, an item or a state. A school or a skill only sorts those."""

    description = ParagraphColumn(
        pgettext_lazy("catalogue", "description"),
        max_length=1000,
        blank=True,
        default="",
        help_text=_("A paragraph for the catalogue and for sheets. The rules do not read it."),
    )
    secret = models.BooleanField(
        pgettext_lazy("catalogue", "secret"),
        default=False,
        help_text=_("Left out of the public catalogue and the rules. Only a GM can put it on a sheet."),
    )
    invented = models.BooleanField(default=False, editable=False)
    """It was made from a monster's sheet, so GMs may still edit it once it is published."""

    class Meta:
        abstract = True

    @property
    def choice_label(self) -> str:
        return _("{name} (secret)").format(name=self) if self.secret else str(self)

    def rows_named(self) -> "list[HeldRow]":
        """Those that its summary tells of, such as a spell's state."""
        related = (getattr(self, field.name) for field in self._meta.fields if _leads_to_held_rows(field))
        return [row for row in related if row]

    def rows_naming_it(self) -> "list[HeldRow]":
        links = (link for link in self._meta.related_objects if self.pk and _leads_to_held_rows(link))
        return by_name(row for link in links for row in getattr(self, str(link.get_accessor_name())).all())

    def clean(self) -> None:
        """A public row would give away a secret one that it names."""
        super().clean()
        if self.secret:
            message = _("“{name}” is public and uses this, so this cannot be secret.")
            others = [row for row in self.rows_naming_it() if not row.secret]
        else:
            message = _("This uses “{name}”, which is secret. Publish that first, or keep this secret too.")
            others = [row for row in self.rows_named() if row.secret]
        if others:
            raise ValidationError({"secret": message.format(name=others[0])})


class FreeKeys:
    """The keys that saving many new rows would give them, with one query for all."""

    def __init__(self, model: type[CatalogueRow]) -> None:
        self._taken = set(model._base_manager.values_list("key", flat=True))
        self._next: dict[str, int] = {}

    def take(self, row: CatalogueRow) -> str:
        stem = row.key_stem
        keys = enumerate(numbered(stem, self._next.get(stem, 1)), self._next.get(stem, 1) + 1)
        self._next[stem], key = next(one for one in keys if one[1] not in self._taken)
        self._taken.add(key)
        return key


def _leads_to_held_rows(field: Any) -> bool:
    return bool(field.is_relation) and issubclass(field.related_model, HeldRow)


CatalogueRowT = TypeVar("CatalogueRowT", bound=CatalogueRow)
PUBLIC = models.Q(retired=False, secret=False)
"""The `HeldRow`s that public pages list."""


def by_name(rows: Iterable[CatalogueRowT]) -> list[CatalogueRowT]:
    """Sorted here, since SQLite puts "Épée" after "Wakizashi"."""
    return sorted(rows, key=lambda row: fold(str(row)))


def tables_of(system: str) -> list[models.QuerySet[Any]]:
    """A system's whole catalogue: the rows of each model of its package."""
    own = (model for model in apps.get_models() if model.__module__.startswith(f"equipment.{system}."))
    return [model._base_manager.all() for model in own if not model._meta.proxy]


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def line(parts: Iterable[str]) -> str:
    """A one-line summary."""
    return capfirst(" · ".join(parts))
