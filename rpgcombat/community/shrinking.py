"""Shrinks one picture, from standard input to standard output, in a process of its own.

A header does not tell all that decoding will take: an AVIF may hold a far larger frame than it announces,
and a JPEG any number of scans. Only a process can be given a limit. This one does not load Django.
"""

import math
import sys
from contextlib import suppress
from enum import IntEnum
from io import BytesIO

from PIL import AvifImagePlugin, Image, ImageFile, ImageOps, UnidentifiedImageError

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
MAX_MEMORY_MB = 256
MAX_MEGAPIXELS = 10
"""Once decoded, where each pixel takes four bytes however small the file."""
MAX_JPEG_MEGAPIXELS = 200
"""A baseline JPEG is decoded line by line, at a fraction of its size."""
MAX_PROGRESSIVE_MEGAPIXELS = 25
"""A progressive one is first held whole, at up to eight bytes a pixel."""


class Refusal(IntEnum):
    """The status with which the process ends."""

    NOT_A_PICTURE = 10
    TOO_MANY_PIXELS = 11
    LARGE_PROGRESSIVE_JPEG = 12


class RefusedPictureError(Exception):
    """Its argument is a `Refusal`."""


def main() -> None:
    _limit_memory()
    Image.MAX_IMAGE_PIXELS = MAX_JPEG_MEGAPIXELS * 1_000_000
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1  # each thread's stack counts towards the limit
    width, height = map(int, sys.argv[1:])
    try:
        sys.stdout.buffer.write(shrunk(sys.stdin.buffer.read(), (width, height)))
    except UnidentifiedImageError:
        sys.exit(Refusal.NOT_A_PICTURE)
    except Image.DecompressionBombError:
        sys.exit(Refusal.TOO_MANY_PIXELS)
    except RefusedPictureError as refused:
        sys.exit(refused.args[0])


def _limit_memory() -> None:
    if sys.platform == "linux":  # elsewhere, this limit is missing or leaves out large blocks
        import resource

        with suppress(ValueError):  # the host has set a lower one
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_MB * 2**20,) * 2)


def shrunk(content: bytes, size: tuple[int, int]) -> bytes:
    """As a WebP file that fits in `size`."""
    with Image.open(BytesIO(content), formats=FORMATS) as source:
        _plan_decoding(source, max(size))
        picture = _resamplable(source)
        # Shrunk first, since each later step makes a copy.
        picture.thumbnail((max(size), max(size)), Image.Resampling.LANCZOS)
        picture = ImageOps.exif_transpose(picture).convert("RGBA")
    picture.thumbnail(size, Image.Resampling.LANCZOS)
    picture.info.clear()
    picture.save(encoded := BytesIO(), "WEBP", quality=85)
    return encoded.getvalue()


def _plan_decoding(source: ImageFile.ImageFile, side: int) -> None:
    """Pixels are counted before `draft`, after which a JPEG tells its reduced size."""
    megapixels = source.width * source.height / 1_000_000
    is_jpeg = source.format in ("JPEG", "MPO")  # a phone may add a second picture, which makes it an MPO
    if is_jpeg and source.info.get("progressive") and megapixels > MAX_PROGRESSIVE_MEGAPIXELS:
        raise RefusedPictureError(Refusal.LARGE_PROGRESSIVE_JPEG)
    if megapixels > (MAX_JPEG_MEGAPIXELS if is_jpeg else MAX_MEGAPIXELS):
        raise RefusedPictureError(Refusal.TOO_MANY_PIXELS)
    # `draft` gives up to twice the width and the height that it is asked for.
    share = min(side / max(source.size), math.sqrt(MAX_MEGAPIXELS / megapixels) / 2, 1)
    source.draft("RGB", (max(int(source.width * share), 1), max(int(source.height * share), 1)))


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


if __name__ == "__main__":
    main()
