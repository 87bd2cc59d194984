"""Uploaded pictures: decoded, shrunk and encoded again, so that only their pixels are ever served."""

from io import BytesIO
from typing import IO, Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from PIL import Image, ImageFile, ImageOps

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
MAX_MEGABYTES = 8
MAX_PIXELS = 10_000_000
"""Once decoded, where each takes four bytes however small the file."""

storage = FileSystemStorage()


def stored(path: str) -> bytes | None:
    try:
        with storage.open(path) as file:
            content: bytes = file.read()
    except FileNotFoundError:
        return None
    return content


class PictureField(forms.FileField):
    """Its value is a WebP file that fits in `size`, or None."""

    def __init__(self, size: tuple[int, int], **kwargs: Any) -> None:
        self.size = size
        advice = _(
            "JPEG, PNG, WebP, AVIF or GIF, up to {size} MB. "
            "Anyone who has its address will be able to see it."
        )
        super().__init__(
            help_text=format_lazy(advice, size=MAX_MEGABYTES),
            widget=forms.FileInput(attrs={"accept": ",".join(f"image/{name.lower()}" for name in FORMATS)}),
            **kwargs,
        )

    def clean(self, data: Any, initial: Any = None) -> bytes | None:
        if not (upload := super().clean(data, initial)):
            return None
        if upload.size > MAX_MEGABYTES * 1024 * 1024:
            raise ValidationError(_("This file is larger than {size} MB.").format(size=MAX_MEGABYTES))
        try:
            return _shrunk(upload, self.size)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            raise ValidationError(_("This picture has too many pixels. Make it smaller first.")) from None
        except Exception:  # Pillow's decoders raise many kinds, as Django's own ImageField notes
            raise ValidationError(
                _("This is not a JPEG, PNG, WebP, AVIF or GIF picture, or it is damaged.")
            ) from None


def _shrunk(upload: IO[bytes], size: tuple[int, int]) -> bytes:
    with Image.open(upload, formats=FORMATS) as source:
        # A large JPEG is decoded at a fraction of its size.
        share = min(max(size) / max(source.size), 1)
        source.draft("RGB", (max(int(source.width * share), 1), max(int(source.height * share), 1)))
        if source.width * source.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        picture = _resamplable(source)
        # Shrunk first, since each later step makes a copy.
        picture.thumbnail((max(size), max(size)), Image.Resampling.LANCZOS)
        picture = ImageOps.exif_transpose(picture).convert("RGBA")
    picture.thumbnail(size, Image.Resampling.LANCZOS)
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
