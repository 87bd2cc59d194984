"""What a sheet has in every system."""

from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from equipment.number_fields import NumberColumn
from equipment.rows import NameColumn, between
from equipment.system_names import system_choices
from rpgcombat.community.names import fold

NAME_LENGTH = 60
MAX_XP = 999_999_999


class Character(models.Model):
    """A player's character or a monster. Its figures are in its system's own model."""

    name = NameColumn(_("name"), max_length=NAME_LENGTH)
    system = models.CharField(_("rule system"), max_length=20, choices=system_choices)
    is_monster = models.BooleanField(_("monster"), default=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        verbose_name=_("played by"),
        related_name="characters",
        null=True,
        blank=True,
    )
    retired = models.BooleanField(
        pgettext_lazy("sheet", "retired"),
        default=False,
        help_text=_("It no longer joins combats. Past ones keep it."),
    )
    approved = models.BooleanField(
        pgettext_lazy("sheet", "approved"),
        default=True,
        help_text=_("A player's new sheet joins no combat until a game master approves it."),
    )
    xp = NumberColumn(pgettext_lazy("sheet", "XP"), default=0, validators=between(0, MAX_XP))
    portrait = models.CharField(max_length=40, blank=True, editable=False)
    """The name of its file: see `portraits`."""
    key = models.SlugField(_("key"), max_length=80, unique=True, null=True, blank=True, editable=False)
    """Only shipped monsters and samples have one."""
    revision = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["name", "pk"]
        verbose_name = _("sheet")
        verbose_name_plural = _("sheets")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("characters:sheet", args=[self.pk])

    @property
    def figures(self) -> Any:
        """Its row in its system's statistics model."""
        return getattr(self, self.system)

    @property
    def portrait_url(self) -> str:
        return reverse("characters:picture", args=[self.portrait]) if self.portrait else ""

    def check_name(self, name: str) -> None:
        """Refuse a new name that could not be told from another sheet's in the same list."""
        peers = Character.objects.filter(system=self.system, is_monster=self.is_monster)
        if fold(name) != fold(self.name) and fold(name) in map(fold, peers.values_list("name", flat=True)):
            raise ValidationError(_("Another sheet has this name, perhaps a retired one."))

    @transaction.atomic
    def set_retired(self, retired: bool) -> None:
        self.lock()
        self.retired = retired
        self.save(update_fields=["retired"])

    def lock(self, seen: int | None = None) -> bool:
        """Open a write to the sheet, inside a transaction; False if it has changed since revision `seen`.

        Raising the revision locks the row on SQLite and PostgreSQL alike, and makes open forms stale.
        """
        row = Character.objects.filter(pk=self.pk)
        if seen is not None:
            row = row.filter(revision=seen)
        if not row.update(revision=models.F("revision") + 1):
            return False
        self.refresh_from_db(fields=["revision"])
        return True
