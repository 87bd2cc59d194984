"""Logos and banners among the uploads. A file never changes, and belongs to one row, which holds its name."""

import secrets

from django.core.files.base import ContentFile
from django.db import models, transaction
from django.urls import reverse

from .. import pictures

PATTERN = "[0-9a-f]{32}"
LOGO_SIZE = (480, 128)
BANNER_SIZE = (1920, 1280)


def path_of(name: str) -> str:
    """Among the uploads. Like `url_of`, it is empty for no picture."""
    return name and f"look/{name}.webp"


def url_of(name: str) -> str:
    return name and reverse("community:look_picture", args=[name])


def read(name: str) -> bytes | None:
    return pictures.stored(path_of(name)) if name else None


def replace(row: models.Model, field: str, picture: bytes | None) -> None:
    """The row must be locked, and the caller saves it. The former file goes once that has committed."""
    former, name = getattr(row, field), secrets.token_hex(16) if picture else ""
    if picture:
        pictures.storage.save(path_of(name), ContentFile(picture))
    setattr(row, field, name)
    if former:
        transaction.on_commit(lambda: pictures.storage.delete(path_of(former)), robust=True)
