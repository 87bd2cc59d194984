"""Typefaces, and fitting text into a width."""

from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Literal, NamedTuple

from django.contrib.staticfiles import finders
from PIL import ImageFont

SCALE = 2
"""A picture is drawn this many times larger, then reduced, which smooths its edges."""
LONGEST = 200

Family = Literal["Regular", "It", "Semibold", "Bold", "Heading"]


class Type(NamedTuple):
    size: int
    family: Family = "Regular"

    @property
    def leading(self) -> int:
        return round(self.size * (1.08 if self.family == "Heading" else 1.2))

    def font(self, text: str) -> ImageFont.FreeTypeFont:
        """The headings' typeface has only Western letters, so any other text is all set in the plain one."""
        if self.family == "Heading" and not all(has_letter("Heading", letter) for letter in text):
            return _font("Regular", round(self.size * 0.9))
        return _font(self.family, self.size)

    def width(self, text: str) -> float:
        return self.font(text).getlength(text) / SCALE

    def cut(self, text: str, room: float) -> str:
        """If it is too wide, it loses its end, but not the letter that tells "Loup A" from "Loup B"."""
        text = _tidy(text)
        if self.width(text) <= room:
            return text
        start, _, last = text.rpartition(" ")
        start, end = (start, f"… {last}") if start and len(last) <= 2 else (text, "…")
        fits, too_wide = 0, len(start)
        while too_wide - fits > 1:
            middle = (fits + too_wide) // 2
            fits, too_wide = (
                (middle, too_wide) if self.width(start[:middle] + end) <= room else (fits, middle)
            )
        return start[:fits].rstrip() + end

    def wrap(self, text: str, room: float, most: int = 2) -> list[str]:
        """In at most that many lines. The last is cut if need be."""
        lines: list[str] = []
        words = _tidy(text).split(" ")
        while words and len(lines) < most - 1:
            count = 1
            while count < len(words) and self.width(" ".join(words[: count + 1])) <= room:
                count += 1
            lines.append(" ".join(words[:count]))
            words = words[count:]
        return [self.cut(line, room) for line in (*lines, " ".join(words)) if line]

    def shrunk(self, text: str, room: float, smallest: int) -> "Type":
        """The largest size, up to this one, at which the text fits."""
        sizes = (self._replace(size=size) for size in range(self.size, smallest, -1))
        return next((kind for kind in sizes if kind.width(text) <= room), self._replace(size=smallest))


@lru_cache(maxsize=4096)
def has_letter(family: Family, letter: str) -> bool:
    font = _font(family, 8)
    return bytes(font.getmask(letter)) != bytes(font.getmask("\uffff"))


def _tidy(text: str) -> str:
    return " ".join(text.split())[:LONGEST]


@cache
def _font(family: Family, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(_file(family)), size * SCALE)


@cache
def _file(family: Family) -> bytes:
    """We bring our own, since a server may have no fonts, and Pillow's has no accents."""
    if family == "Heading":
        return Path(str(finders.find("fonts/eb-garamond.woff2"))).read_bytes()
    return (files("font_source_sans_pro") / "files" / f"SourceSansPro-{family}.ttf").read_bytes()
