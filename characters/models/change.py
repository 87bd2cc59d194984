"""An entry in a sheet's history."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from rpgcombat.columns import JSONText

from .character import Character

MAX_REASON = 500
REASON_ALONE = models.Q(differences=[])
"""The entries of a history that changed nothing."""


class Cause(models.TextChoices):
    EDIT = "edit", pgettext_lazy("cause of a change", "Edit")
    ADMIN = "admin", pgettext_lazy("cause of a change", "Edit in the admin")
    IMPORT = "import", pgettext_lazy("cause of a change", "Import")
    COMBAT = "combat", pgettext_lazy("cause of a change", "Combat")
    REST = "rest", pgettext_lazy("cause of a change", "Rest")
    LOADOUT = "loadout", pgettext_lazy("cause of a change", "Loadout")
    APPROVAL = "approval", pgettext_lazy("cause of a change", "Approval")
    REFUSAL = "refusal", pgettext_lazy("cause of a change", "Refusal")
    RETIREMENT = "retirement", pgettext_lazy("cause of a change", "Retirement")
    COPY = "copy", pgettext_lazy("cause of a change", "Copy")


class Change(models.Model):
    character = models.ForeignKey(Character, models.CASCADE, related_name="changes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)
    cause = models.CharField(max_length=20, choices=Cause)
    detail = models.TextField(blank=True)
    reason = models.TextField(blank=True, default="")
    """In its author's words."""
    format = models.PositiveSmallIntegerField(default=1)
    differences = JSONText()
    """A list of `facts.Difference`."""

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.cause} {self.pk}"
