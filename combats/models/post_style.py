"""How the forum's staff want our posts to look."""

from dataclasses import replace
from typing import Any

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rpgcombat.community.markup.formats import MARKUPS, Markup
from rpgcombat.community.markup.formats.base import COLOURS
from rpgcombat.community.models import Forum

MAX_FRAME = 5000
"""Of the header, and of the footer."""
_A_COLOUR = RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Give a colour such as #d9434a."))


def _colour(label: Any, default: str) -> "models.CharField[str, str]":
    return models.CharField(label, max_length=7, default=default, validators=[_A_COLOUR])


class PostStyle(models.Model):
    """There is at most one row: read it with `PostStyle.current()`."""

    ENGINES = [(one.lower(), one) for one in ("phpBB", "MyBB", "XenForo", "Discord", "Discourse")]

    class Gauges(models.TextChoices):
        """A label is also the pattern of the bar: its length, and the characters at its two ends."""

        BLOCKS = "blocks", "███████░░░"
        SQUARES = "squares", "■■■■■■■□□□"
        DOTS = "dots", "●●●●●●●○○○"
        HEARTS = "hearts", "♥♥♥♥♥♥♥♡♡♡"
        EMOJI = "emoji", "🟩🟩🟩🟩⬛"
        FIGURES = "figures", _("Figures only")

    header = models.TextField(pgettext_lazy("post", "Header"), blank=True, max_length=MAX_FRAME)
    footer = models.TextField(pgettext_lazy("post", "Footer"), blank=True, max_length=MAX_FRAME)
    # The forum's format when the header and the footer were saved.
    written_in = models.CharField(max_length=20, default=Forum.PostFormat.BBCODE)

    harm = _colour(pgettext_lazy("colour of", "Damage"), COLOURS["harm"])
    heal = _colour(pgettext_lazy("colour of", "Healing"), COLOURS["heal"])
    magic = _colour(pgettext_lazy("colour of", "Magic"), COLOURS["magic"])
    notable = _colour(pgettext_lazy("colour of", "Effects"), COLOURS["notable"])
    faint = _colour(pgettext_lazy("colour of", "Dice"), COLOURS["faint"])
    heading = _colour(pgettext_lazy("colour of", "Titles"), "#c8661a")
    colours_headings = models.BooleanField(_("Colour the titles too"), default=False)

    gauges = models.CharField(
        pgettext_lazy("post", "Gauges"), max_length=10, choices=Gauges, default=Gauges.BLOCKS
    )
    has_image = models.BooleanField(_("Include the round's image"), default=False)
    engine = models.CharField(
        _("The forum's software"),
        max_length=10,
        blank=True,
        choices=ENGINES,
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_post_style")]

    def __str__(self) -> str:
        return "The style of posts"

    def save(self, **kwargs: Any) -> None:
        self.pk = 1
        super().save(**kwargs)

    @classmethod
    def current(cls) -> "PostStyle":
        return cls.objects.first() or cls()

    @property
    def colours(self) -> dict[str, str]:
        """By the style of a run."""
        return {name: getattr(self, name) for name in [*COLOURS, *["heading"] * self.colours_headings]}

    def markup(self, format: str) -> Markup:
        return replace(MARKUPS[format], colours=self.colours, engine=self.engine)

    def frames(self, format: str) -> bool:
        """Whether there is a header or a footer for this format. Another would show their tags."""
        return bool(self.header or self.footer) and MARKUPS[format].syntax == MARKUPS[self.written_in].syntax
