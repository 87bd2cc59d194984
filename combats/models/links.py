"""The private link that serves a character in all its combats."""

from django.db import models
from django.urls import reverse

from characters.models import Character

from .combat import new_token


class PlayerLink(models.Model):
    character = models.OneToOneField(Character, models.CASCADE, related_name="player_link")
    token = models.CharField(max_length=32, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Link of {self.character}"

    def get_absolute_url(self) -> str:
        return reverse("combats:player_home", args=[self.token])
