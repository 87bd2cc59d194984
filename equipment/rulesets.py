"""A forum's own rules, as they are stored: see "Rulesets" in docs/architecture.md."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from rpgcombat.columns import JSONText


class Ruleset(models.Model):
    """It is retired, never deleted, once it has been published."""

    system = models.CharField(max_length=20, editable=False)
    slug = models.SlugField(max_length=60, unique=True, editable=False)
    """From its first name. Addresses hold it, so it never changes."""
    name = models.CharField(_("name"), max_length=60)
    """That of its newest version."""
    retired = models.BooleanField(_("retired"), default=False)
    template = models.CharField(max_length=40, blank=True, editable=False)
    """The key of the one that it started from, if any."""
    newest = models.ForeignKey("RulesetVersion", models.RESTRICT, null=True, related_name="+", editable=False)
    """The version that sheets follow. There is always one."""
    draft = models.TextField(editable=False)
    """TOML, perhaps with mistakes. Any rows of the catalogue in it wait there until it is published."""
    draft_ids = JSONText(default=dict, editable=False)
    draft_notes = JSONText(default=dict, editable=False)
    """What the editor remembers until the draft is published, and a file has no place for."""
    sound_draft = models.TextField(editable=False)
    """The last draft that had no mistake."""
    sound_draft_ids = JSONText(default=dict, editable=False)
    revision = models.PositiveIntegerField(default=0, editable=False)
    """Raised by every write, first: that is the lock."""

    class Meta:
        ordering = ["pk"]
        verbose_name = _("ruleset")
        verbose_name_plural = _("rulesets")

    def __str__(self) -> str:
        return self.name

    @property
    def version(self) -> "RulesetVersion":
        assert self.newest
        return self.newest

    @property
    def is_published(self) -> bool:
        return self.version.number > 0


class RulesetVersion(models.Model):
    """Never changed once stored. Version 0 is where a ruleset starts from: no combat is played under it."""

    ruleset = models.ForeignKey(Ruleset, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    text = models.TextField()
    """TOML, without the catalogue."""
    ids = JSONText(default=dict)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["ruleset", "number"], name="one_version_a_number")]

    def __str__(self) -> str:
        return f"{self.ruleset_id} v{self.number}"
