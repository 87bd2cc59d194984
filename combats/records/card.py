"""The status card: everyone's gauges as a PNG, for a forum's [img] and for link previews."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from typing import NamedTuple

from django.utils.translation import gettext as _
from PIL import Image, ImageDraw, ImageFont

from ..audiences.roster import Bar, Card, Side

# In the units below; the picture is drawn SCALE times larger, then reduced, which smooths its edges.
WIDTH, MARGIN, HEAD, SIDE_HEIGHT, ROW_HEIGHT = 640, 20, 68, 28, 46
COLUMN = (WIDTH - 3 * MARGIN) // 2
SCALE = 2
MARKS_HEIGHT = 15
MAX_FIGHTERS = 40
COLOURS = {
    "card": "#1f1c26",
    "sunk": "#363140",
    "ink": "#ece7df",
    "": "#a9a2b3",
    "accent": "#f0b35c",
    "good": "#6fcf8e",
    "warn": "#e8bd55",
    "bad": "#f2807f",
}


class Type(NamedTuple):
    size: int
    weight: str = "Regular"


@cache
def font(kind: Type) -> ImageFont.FreeTypeFont:
    """From a package, since a server may have no fonts, and Pillow's own has no accents."""
    file = files("font_source_sans_pro") / "files" / f"SourceSansPro-{kind.weight}.ttf"
    return ImageFont.truetype(BytesIO(file.read_bytes()), kind.size * SCALE)


def draw(title: str, subtitle: str, sides: list[Side]) -> bytes:
    shown, left = [], MAX_FIGHTERS
    for side in sides:
        if cards := side.cards[:left]:
            shown.append(Side(side.name, cards))
            left -= len(cards)
    others = sum(len(side.cards) for side in sides) - (MAX_FIGHTERS - left)
    note = _("Others in the log: {count}").format(count=others) if others else ""
    note = note if sides else _("Nobody has entered the fight yet.")
    heights = [SIDE_HEIGHT + sum(map(_height, _rows(side))) for side in shown]
    canvas = Canvas(HEAD + sum(heights) + (SIDE_HEIGHT if note else 0) + MARGIN // 2)
    canvas.text(title, MARGIN, 38, WIDTH - 2 * MARGIN, Type(24, "Bold"), "ink")
    canvas.text(subtitle, MARGIN, 59, WIDTH - 2 * MARGIN, Type(15), "accent")
    top = HEAD
    for side, height in zip(shown, heights, strict=True):
        canvas.side(side, top)
        top += height
    canvas.text(note, MARGIN, top + 20, WIDTH - 2 * MARGIN, Type(14), "")
    return canvas.png()


class Canvas:
    def __init__(self, height: int) -> None:
        self.image = Image.new("RGB", (WIDTH * SCALE, height * SCALE), COLOURS["card"])
        self.pen = ImageDraw.Draw(self.image)

    def side(self, side: Side, top: int) -> None:
        self.text(side.name.upper(), MARGIN, top + 20, WIDTH - 2 * MARGIN, Type(12, "Bold"), "")
        for row in _rows(side):
            for column, card in enumerate(row):
                self.fighter(card, MARGIN + column * (COLUMN + MARGIN), top + SIDE_HEIGHT)
            top += _height(row)

    def fighter(self, card: Card, left: int, top: int) -> None:
        health = next((bar for bar in card.bars if bar.health), None)
        state = _figures(health) if health else card.health.text
        used = self.text(state, left + COLUMN, top + 14, COLUMN // 2, Type(14), card.health.tone, "rs")
        self.text(
            card.name, left, top + 14, COLUMN - used - 8, Type(16, "Semibold"), "ink" if card.stands else ""
        )
        for index, line in enumerate(_marks(card)):
            self.text(line, left, top + 37 + index * MARKS_HEIGHT, COLUMN, Type(12), "")
        self.bar(left, top + 19, COLUMN, "sunk", 5 if health else 1)
        if health and health.value > 0:
            self.bar(left, top + 19, max(COLUMN * health.value // health.maximum, 5), card.health.tone)

    def bar(self, left: int, top: int, width: int, colour: str, height: int = 5) -> None:
        corners = [SCALE * one for one in (left, top, left + width, top + height)]
        self.pen.rounded_rectangle(corners, 3 * SCALE, COLOURS[colour])

    def text(
        self, text: str, x: int, baseline: int, room: int, kind: Type, colour: str, anchor: str = "ls"
    ) -> int:
        """Cut short if it is wider than `room`. Returns its width."""
        face, text = font(kind), " ".join(text.split())[:200]
        while face.getlength(text) > room * SCALE:
            text = text[:-2] + "…"
        self.pen.text((x * SCALE, baseline * SCALE), text, COLOURS[colour], face, anchor)
        return round(face.getlength(text) / SCALE)

    def png(self) -> bytes:
        file = BytesIO()
        self.image.reduce(SCALE).save(file, "PNG")
        return file.getvalue()


def _rows(side: Side) -> list[list[Card]]:
    return [side.cards[index : index + 2] for index in range(0, len(side.cards), 2)]


def _height(row: list[Card]) -> int:
    return ROW_HEIGHT + MARKS_HEIGHT * max(0, *(len(_marks(card)) - 1 for card in row))


def _marks(card: Card) -> list[str]:
    """What stands under the bar, in lines that fit the column."""
    marks = [card.health.text] if not card.stands and any(bar.health for bar in card.bars) else []
    marks += [_figures(bar) for bar in card.bars if not bar.health]
    marks += [", ".join(chip.text for chip in card.chips)] if card.chips else []
    lines = marks[:1]
    for mark in marks[1:]:
        if font(Type(12)).getlength(longer := f"{lines[-1]} · {mark}"[:200]) <= COLUMN * SCALE:
            lines[-1] = longer
        else:
            lines.append(mark)
    return lines


def _figures(bar: Bar) -> str:
    return f"{bar.value}/{bar.maximum} {bar.unit}".replace("-", "−")
