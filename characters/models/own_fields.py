"""Fields that staff add to every sheet, such as a class, money or a link."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from .character import Character

MAX_FIELDS = 12
MAX_FIELD_NAME = 40
MAX_NUMBER = 999_999_999
MAX_TEXT = 300


class OwnField(models.Model):
    class Kind(models.TextChoices):
        TEXT = "text", pgettext_lazy("kind of field", "Text")
        NUMBER = "number", pgettext_lazy("kind of field", "Whole number")
        LINK = "link", pgettext_lazy("kind of field", "Link")

    class Editors(models.TextChoices):
        GMS = "gms", _("Game masters only")
        DRAFT = "draft", _("Its player too, until the sheet is approved")
        PLAYER = "player", _("Its player too, at any time")

    name = models.CharField(max_length=MAX_FIELD_NAME)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TEXT)
    editors = models.CharField(max_length=10, choices=Editors, default=Editors.GMS)
    removed = models.BooleanField(default=False)
    """It is shown nowhere, but sheets keep its values in case it is brought back."""

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def in_use(cls) -> "models.QuerySet[OwnField]":
        return cls.objects.filter(removed=False)


class OwnValue(models.Model):
    """An empty field has no row."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="own_values")
    field = models.ForeignKey(OwnField, models.PROTECT, related_name="values")
    text = models.CharField(max_length=MAX_TEXT)

    class Meta:
        ordering = ["field_id"]
        constraints = [models.UniqueConstraint(fields=["character", "field"], name="one_value_a_field")]

    def __str__(self) -> str:
        return self.text

    @property
    def value(self) -> int | str:
        return int(self.text) if self.field.kind == OwnField.Kind.NUMBER else self.text

    @property
    def is_link(self) -> bool:
        return self.field.kind == OwnField.Kind.LINK

    @classmethod
    def shown_on(cls, character: Character) -> "list[OwnValue]":
        if character.pk is None:
            return []
        return list(character.own_values.filter(field__removed=False).select_related("field"))
