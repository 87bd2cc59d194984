"""Uploaded pictures: decoded, shrunk and encoded again, so that only their pixels are ever served."""

import subprocess
import threading
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from .. import children
from . import shrinking
from .shrinking import FORMATS, Refusal

MAX_MEGABYTES = 8
MAX_SECONDS = 15


class _WholeFiles(FileSystemStorage):
    def _save(self, name: str, content: object) -> str:
        """Half a file would keep what little room the disk has left."""
        try:
            saved: str = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            with suppress(OSError):
                self.delete(name)
            raise
        return saved


storage = _WholeFiles()
_one_at_a_time = threading.Lock()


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
        return _shrunk_apart(upload.read(), self.size)


def _shrunk_apart(content: bytes, size: tuple[int, int]) -> bytes:
    pipe = subprocess.PIPE
    with _one_at_a_time, children.start(shrinking.__name__, *size, stdout=pipe, stderr=pipe) as child:
        try:
            shrunk, _errors = child.communicate(content, timeout=MAX_SECONDS)
        except subprocess.TimeoutExpired:
            message = _("This picture takes more than {seconds} seconds to read. Make it smaller first.")
            raise ValidationError(message.format(seconds=MAX_SECONDS)) from None
        finally:
            child.kill()
    if child.returncode:
        raise ValidationError(_reason(child.returncode))
    return shrunk


def _reason(status: int) -> str:
    match status:
        case Refusal.NOT_A_PICTURE:
            return str(_("This is not a JPEG, PNG, WebP, AVIF or GIF picture, or it is damaged."))
        case Refusal.TOO_MANY_PIXELS:
            return _(
                "This picture has too many pixels: the limit is {most} million, or {jpeg} million for a "
                "JPEG. Make it smaller first."
            ).format(most=shrinking.MAX_MEGAPIXELS, jpeg=shrinking.MAX_JPEG_MEGAPIXELS)
        case Refusal.LARGE_PROGRESSIVE_JPEG:
            return _(
                "This JPEG is progressive, and has more than {most} million pixels. "
                "Make it smaller, or save it again without the “progressive” option."
            ).format(most=shrinking.MAX_PROGRESSIVE_MEGAPIXELS)
    # Decoders report a lack of memory as they do a broken file.
    return _(
        "This picture is damaged, or takes more than {size} MB of memory to read. Save it again, smaller."
    ).format(size=shrinking.MAX_MEMORY_MB)
