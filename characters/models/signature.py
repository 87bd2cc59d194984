"""A character's image for a forum's signatures and profiles."""

import secrets

from django.db import models

from .character import Character


def new_token() -> str:
    return secrets.token_hex(16)


class Signature(models.Model):
    """The image is on for as long as this row exists. Its address holds only the token."""

    character = models.OneToOneField(Character, models.CASCADE, primary_key=True, related_name="signature")
    token = models.CharField(max_length=32, unique=True, default=new_token)

    def __str__(self) -> str:
        return str(self.character)
