"""Portraits: decoded, shrunk and encoded again, so that nothing of an upload is served but its pixels."""

import secrets
from io import BytesIO
from typing import IO

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from PIL import Image, ImageOps

from .models.character import Character

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
MAX_MEGABYTES = 8
MAX_PIXELS = 10_000_000
"""Once decoded, where each takes four bytes however small the file."""
SIZE = (400, 640)

storage = FileSystemStorage()


def path_of(name: str) -> str:
    return f"portraits/{name}.webp"


class PortraitForm(forms.Form):
    picture = forms.FileField(
        label=_("Picture"),
        help_text=format_lazy(
            _("JPEG, PNG, WebP or GIF, up to {size} MB. Anyone who has its address will be able to see it."),
            size=MAX_MEGABYTES,
        ),
        widget=forms.FileInput(attrs={"accept": ",".join(f"image/{name.lower()}" for name in FORMATS)}),
    )

    def clean_picture(self) -> bytes:
        upload = self.cleaned_data["picture"]
        if upload.size > MAX_MEGABYTES * 1024 * 1024:
            raise ValidationError(_("This file is larger than {size} MB.").format(size=MAX_MEGABYTES))
        try:
            return _shrunk(upload)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            raise ValidationError(_("This picture has too many pixels. Make it smaller first.")) from None
        except Exception:  # Pillow's decoders raise many kinds, as Django's own ImageField notes
            raise ValidationError(
                _("This is not a JPEG, PNG, WebP or GIF picture, or it is damaged.")
            ) from None


def _shrunk(upload: IO[bytes]) -> bytes:
    with Image.open(upload, formats=FORMATS) as source:
        source.draft("RGB", (max(SIZE), max(SIZE)))  # a large JPEG is decoded at a fraction of its size
        if source.width * source.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        # Shrunk first, since each later step makes a copy. Palettes and colour keys cannot be resampled.
        smooth = source.mode in ("RGB", "RGBA", "L", "LA", "CMYK") and "transparency" not in source.info
        picture = source if smooth else source.convert("RGBA")
        picture.thumbnail((max(SIZE), max(SIZE)), Image.Resampling.LANCZOS)
        picture = ImageOps.exif_transpose(picture).convert("RGBA")
    picture.thumbnail(SIZE, Image.Resampling.LANCZOS)
    picture.info.clear()
    picture.save(encoded := BytesIO(), "WEBP", quality=85)
    return encoded.getvalue()


def set_portrait(character: Character, picture: bytes | None) -> None:
    """For `services.sheets.change_portrait`. Each picture gets a new address, so browsers may keep it."""
    character.refresh_from_db(fields=["portrait"])
    former, character.portrait = character.portrait, secrets.token_hex(16) if picture else ""
    if picture:
        storage.save(path_of(character.portrait), ContentFile(picture))
    character.save(update_fields=["portrait"])
    if former and not Character.objects.filter(portrait=former).exists():  # a monster's copies share it
        transaction.on_commit(lambda: storage.delete(path_of(former)), robust=True)
