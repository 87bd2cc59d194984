"""Portraits: decoded, shrunk and encoded again, so that nothing of an upload is served but its pixels."""

import secrets
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from PIL import Image, ImageFile, ImageOps

from .models.character import PORTRAIT_ID_LENGTH, Character

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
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
            _(
                "JPEG, PNG, WebP, AVIF or GIF, up to {size} MB. "
                "Anyone who has its address will be able to see it."
            ),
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
                _("This is not a JPEG, PNG, WebP, AVIF or GIF picture, or it is damaged.")
            ) from None


def _shrunk(upload: IO[bytes]) -> bytes:
    with Image.open(upload, formats=FORMATS) as source:
        source.draft("RGB", (max(SIZE), max(SIZE)))  # a large JPEG is decoded at a fraction of its size
        if source.width * source.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        picture = _resamplable(source)
        # Shrunk first, since each later step makes a copy.
        picture.thumbnail((max(SIZE), max(SIZE)), Image.Resampling.LANCZOS)
        picture = ImageOps.exif_transpose(picture).convert("RGBA")
    picture.thumbnail(SIZE, Image.Resampling.LANCZOS)
    picture.info.clear()
    picture.save(encoded := BytesIO(), "WEBP", quality=85)
    return encoded.getvalue()


def _resamplable(source: ImageFile.ImageFile) -> Image.Image:
    """In 8 bits a channel, with no palette and no colour key."""
    if source.mode == "I;16":
        return _from_deep_grey(source)
    if source.format == "PNG" and "transparency" in source.info:
        _scale_colour_key(source)
    smooth = source.mode in ("RGB", "RGBA", "L", "LA", "CMYK") and "transparency" not in source.info
    return source if smooth else source.convert("RGBA")


def _scale_colour_key(png: ImageFile.ImageFile) -> None:
    """Pillow brings the pixels to 8 bits, but leaves the transparent colour at the file's depth."""
    key, stored_as = png.info["transparency"], str(png.tile[0].args)
    if stored_as == "RGB;16B":
        png.info["transparency"] = tuple(level >> 8 for level in key)
    elif white := {"L;2": 3, "L;4": 15}.get(stored_as):
        png.info["transparency"] = (key & white) * 255 // white


def _from_deep_grey(source: Image.Image) -> Image.Image:
    """Pillow's own conversion does not scale: it makes white of every level above 255."""
    deep, levels = source.convert("I"), range(2**16)
    grey = deep.point([level >> 8 for level in levels], "L")
    if (key := grey.info.pop("transparency", None)) is not None:
        grey.putalpha(deep.point([0 if level == key else 255 for level in levels], "L"))
    return grey


def stored_picture(name: str) -> bytes | None:
    try:
        with storage.open(path_of(name)) as file:
            content: bytes = file.read()
    except FileNotFoundError:
        return None
    return content


def name_at(url: str) -> str:
    """Of the picture at a `Character.portrait_url`, which may be empty."""
    return PurePosixPath(url).stem


def current_name(name: str) -> str | None:
    """The name of the picture that now stands for this id, or for any of its versions."""
    sheets = Character.objects.filter(portrait__startswith=name[:PORTRAIT_ID_LENGTH])
    return sheets.values_list("portrait", flat=True).first()


def set_portrait(character: Character, picture: bytes | None) -> None:
    """For the services. A new picture keeps the id of the one that it replaces."""
    character.refresh_from_db(fields=["portrait"])
    is_own = character.has_own_portrait  # a shared id stays with the sheets that still show its picture
    former, character.portrait = character.portrait, ""
    if picture:
        lasting = former[:PORTRAIT_ID_LENGTH] if is_own else secrets.token_hex(PORTRAIT_ID_LENGTH // 2)
        character.portrait = lasting + secrets.token_hex(4)
        storage.save(path_of(character.portrait), ContentFile(picture))
    character.save(update_fields=["portrait"])
    if is_own:
        transaction.on_commit(lambda: storage.delete(path_of(former)), robust=True)
