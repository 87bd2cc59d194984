"""A picture being drawn. Places are in pixels of the final picture, and colours go by their names in CSS."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter, ImageOps

from rpgcombat.community.templatetags.badges import initials_and_hue

from ..portraits import path_of
from . import art
from .lettering import SCALE, Type, has_letter
from .scenery import Scenery

HUES = (0, 25, 50, 100, 140, 175, 200, 230, 265, 320)
"""Those of `.hue-0` and the others, in CSS."""
RADIUS = 9
VEIL = 0.65
"""As `--scrim` in CSS: it keeps `ink` readable on any picture."""
Corners = tuple[bool, bool, bool, bool]
"""Which are round, clockwise from the top left."""
ALL, TOP, LEFT = (True, True, True, True), (True, True, False, False), (True, False, False, True)
LIGHT_ENOUGH = 70_000
"""In bytes."""


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def origin(self) -> tuple[int, int]:
        return round(self.left) * SCALE, round(self.top) * SCALE

    @property
    def size(self) -> art.Size:
        return max(round(self.width), 1) * SCALE, max(round(self.height), 1) * SCALE

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        (x, y), (width, height) = self.origin, self.size
        return x, y, x + width - 1, y + height - 1


class Canvas:
    def __init__(self, width: int, height: int, scenery: Scenery) -> None:
        self.scenery, self.colours = scenery, scenery.colours
        self.image = Image.new("RGB", (width * SCALE, height * SCALE), self.colours["page"])
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def banner(self, box: Box, fades_from: float = 0.3, fades_to: float = 1) -> None:
        """It fades into the page. An uploaded one is veiled too, so that `ink` reads on it."""
        uploaded = art.uploaded(self.scenery.banner)
        if uploaded:
            picture = art.covering(uploaded, box.size, 0.35)
            self.image.paste(picture, box.origin, picture)
        else:
            self.image.paste(art.landscape(box.size, self.colours), box.origin)
        veil = art.fading(box.size, fades_from, fades_to, VEIL if uploaded else 0)
        self.image.paste(self.colours["page"], box.origin, veil)

    def brand(self, box: Box, *, centred: bool = False) -> float:
        """The forum's logo, or else its name, at the right of the box. Returns the width that it takes."""
        if logo := art.uploaded(self.scenery.logo):
            logo = art.within(logo, box.size)
            (x, y), (width, height) = box.origin, box.size
            self.image.paste(
                logo,
                (x + (width - logo.width) // (2 if centred else 1), y + (height - logo.height) // 2),
                logo,
            )
            return logo.width / SCALE
        kind = Type(15, "Heading").shrunk(self.scenery.forum, box.width, 13)
        name = kind.cut(self.scenery.forum, box.width)
        left = box.left + (box.width - kind.width(name)) / (2 if centred else 1)
        self.text(name, left, box.top + box.height / 2, kind, "ink", "lm")
        return kind.width(name)

    def panel(self, box: Box, colour: str, radius: float = RADIUS) -> None:
        self.pen.rounded_rectangle(box.bounds, radius * SCALE, self.colours[colour])

    def frame(self, box: Box, colour: str, radius: float = RADIUS) -> None:
        self.pen.rounded_rectangle(box.bounds, radius * SCALE, outline=self.colours[colour], width=SCALE)

    def glow(self, box: Box, reach: int = 10) -> None:
        around = Box(box.left - 2 * reach, box.top - 2 * reach, box.width + 4 * reach, box.height + 4 * reach)
        mask = Image.new("L", around.size)
        ImageDraw.Draw(mask).rectangle(box._replace(left=2 * reach, top=2 * reach).bounds, 130)
        self.image.paste(
            self.colours["glow"], around.origin, mask.filter(ImageFilter.GaussianBlur(1.5 * reach))
        )

    def face(self, box: Box, name: str, portrait: str, *, grey: bool, corners: Corners = ALL) -> None:
        """`portrait` is the name of its file. Without one, it is a tile with the name's initials."""
        initials, hue = initials_and_hue(name)
        face = art.tile(box.size, HUES[hue])
        if picture := art.uploaded(portrait and path_of(portrait)):
            picture = art.covering(picture, box.size, 0.2)
            face.paste(picture, mask=picture)
        elif all(has_letter("Regular", letter) for letter in initials):
            font = Type(round(min(0.42 * box.height + 4, 0.45 * box.width, 64)), "Heading").font(initials)
            ImageDraw.Draw(face).text((face.width / 2, face.height / 2), initials, "#eee8df", font, "mm")
        if grey:
            face = Image.blend(
                face.convert("L").convert("RGB"), Image.new("RGB", face.size, self.colours["card"]), 0.4
            )
        mask = Image.new("L", box.size)
        bounds = box._replace(left=0, top=0).bounds
        ImageDraw.Draw(mask).rounded_rectangle(bounds, RADIUS * SCALE, 255, corners=corners)
        self.image.paste(face, box.origin, mask)

    def bar(self, box: Box, value: int, maximum: int, colour: str) -> None:
        """Whatever is left shows, however little."""
        self.panel(box, "line", box.height / 2)
        if value > 0 and maximum > 0:
            width = max(box.width * min(value / maximum, 1), box.height)
            self.panel(box._replace(width=width), colour, box.height / 2)

    def steps(self, box: Box, lit: int, count: int, colour: str) -> None:
        gap = 2 if box.width < 100 else 3
        pitch = (box.width + gap) / count
        for step in range(count):
            left, right = round(box.left + step * pitch), round(box.left + (step + 1) * pitch)
            self.panel(box._replace(left=left, width=right - left - gap), colour if step < lit else "line", 0)

    def pill(self, text: str, left: float, top: float, kind: Type, colour: str, fill: str = "sunk") -> None:
        box = Box(left, top, pill_width(text, kind), kind.leading + 2)
        self.panel(box, fill, box.height / 2)
        self.text(text, left + box.width / 2, round(top + box.height / 2 + kind.size / 3), kind, colour, "ms")

    def text(self, text: str, x: float, y: float, kind: Type, colour: str, anchor: str = "ls") -> None:
        """`anchor` is Pillow's: by default, the left end of the baseline."""
        self.pen.text(
            (round(x * SCALE), round(y * SCALE)), text, self.colours[colour], kind.font(text), anchor
        )

    def png(self) -> bytes:
        """In 256 colours, dithered, if it would otherwise be heavy for a post."""
        picture = self.image.reduce(SCALE)
        picture.save(file := BytesIO(), "PNG")
        if file.tell() > LIGHT_ENOUGH:
            sample = ImageOps.scale(picture, 1 / 4, Image.Resampling.NEAREST)  # several times quicker
            palette = sample.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
            picture.quantize(palette=palette).save(file := BytesIO(), "PNG")
        return file.getvalue()


def pill_width(text: str, kind: Type) -> float:
    return kind.width(text) + kind.size
