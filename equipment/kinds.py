"""Items of a few fixed kinds in one table, so that a possession can point at any of them.

Each kind has a proxy model, which gives it its own page in the admin. An item never changes kind.
"""

from typing import Any, ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from .rows import HeldRow


class Kind(models.TextChoices):
    WEAPON = "weapon", _("Weapon")
    ARMOUR = "armour", _("Armour")
    SHIELD = "shield", _("Shield")
    EXTRA = "extra", _("Worn extra")
    CONSUMABLE = "consumable", pgettext_lazy("kind of item", "Item")


class KindedItem(HeldRow):
    KIND: ClassVar[Kind]
    """Set by each proxy."""

    kind = models.CharField(max_length=10, choices=Kind, editable=False)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.kind = self.kind or self.KIND
        super().save(*args, **kwargs)

    @property
    def noun(self) -> str:
        return str(Kind(self.kind).label).lower()

    @property
    def summary(self) -> str:
        raise NotImplementedError
