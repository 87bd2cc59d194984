"""The status card: the sides facing each other as a PNG, for a forum's [img] and for link previews."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import TypeVar

from django.utils.translation import gettext as _

from characters.drawing.canvas import Box, Canvas, pill_width
from characters.drawing.lettering import Type
from characters.drawing.scenery import Scenery

from ..audiences.stage import StageCard, StageSide
from .fighter_cards import FighterCard

WIDTH, MARGIN, GAP, BETWEEN_SIDES = 640, 14, 7, 50
INNER = WIDTH - 2 * MARGIN
BRAND = Box(WIDTH - MARGIN - 150, 14, 150, 40)
BANNER_HEIGHT, LABEL_HEIGHT, BREAK_HEIGHT = 300, 21, 26
NARROWEST, WIDEST, ALONE = 86, 140, 190
"""Widths of a fighter's card. The last is for one who is a whole side."""
MAX_FIGHTERS, MAX_LARGE = 40, 2
MAX_TALL = 20
"""With more fighters than this, all but the bosses have small cards."""
TITLE, CHIP, LABEL, NOTE = Type(30, "Heading"), Type(13), Type(12, "Bold"), Type(14)

Item = TypeVar("Item")


class Lane:
    """One side, laid out in a width."""

    def __init__(self, side: StageSide, width: float, *, crowd: bool, rows: int = 1) -> None:
        """It spreads over that many `rows`, if that makes its cards wider."""
        self.name, self.width, self.crowd = side.name, width, crowd
        large = [card for card in side.cards if card.is_boss][:MAX_LARGE]
        others = [card for card in side.cards if card not in large]
        self.rows = self._large(large)
        self.rows += self._others(others, rows - len(self.rows), alone=len(side.cards) == 1)
        self.height = LABEL_HEIGHT + sum(_height(row) + GAP for row in self.rows) - GAP

    def _large(self, cards: list[StageCard]) -> list[list[FighterCard]]:
        width = min(self.width, 2 * WIDEST + GAP)
        return _split([FighterCard(card, width, "large") for card in cards], self._fitting(width))

    def _others(self, cards: list[StageCard], rows: int, *, alone: bool) -> list[list[FighterCard]]:
        if not cards:
            return []
        if self.crowd or len(cards) > 2 * self._fitting(NARROWEST):
            columns = self._fitting(WIDEST - 10)
            return _split([FighterCard(card, self._share(columns), "small") for card in cards], columns)
        rows = max(ceil(len(cards) / self._fitting(NARROWEST)), min(rows, ceil(len(cards) / 2)))
        columns = ceil(len(cards) / rows)
        width = min(self._share(columns), ALONE if alone else WIDEST)
        return _split([FighterCard(card, width, "alone" if alone else "tall") for card in cards], columns)

    def _fitting(self, width: float) -> int:
        return int((self.width + GAP) // (width + GAP))

    def _share(self, columns: int) -> float:
        return (self.width + GAP) // columns - GAP

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        middle = left + self.width / 2
        canvas.text(LABEL.cut(self.name.upper(), self.width), middle, top + 13, LABEL, "ink", "ms")
        top += LABEL_HEIGHT
        for row in self.rows:
            pitch = row[0].width + GAP
            for column, card in enumerate(row):
                card.draw(canvas, middle + (column - len(row) / 2) * pitch + GAP / 2, top, _height(row))
            top += _height(row) + GAP


def draw(scenery: Scenery, title: str, chips: Sequence[str], sides: list[StageSide]) -> bytes:
    shown = _shown(sides)
    others = _count(sides) - _count(shown)
    note = _("Others in the log: {count}").format(count=others) if others else ""
    note = note if sides else _("Nobody has entered the fight yet.")
    room = INNER - BRAND.width - 12
    kind = TITLE.shrunk(title, room, 23)
    lines, bands = kind.wrap(title, room), _bands(shown)
    head = 50 + len(lines) * kind.leading
    body = sum(_height(band) + BREAK_HEIGHT for band in bands) - (BREAK_HEIGHT if bands else 0)
    height = head + body + (BREAK_HEIGHT if note else 0) + MARGIN

    canvas = Canvas(WIDTH, height, scenery)
    canvas.banner(Box(0, 0, WIDTH, min(height, BANNER_HEIGHT)))
    canvas.brand(BRAND)
    for index, line in enumerate(lines, 1):
        canvas.text(line, MARGIN, 10 + index * kind.leading, kind, "ink")
    _draw_chips(canvas, chips, head - 28)
    _draw_bands(canvas, bands, head)
    canvas.text(note, WIDTH / 2, height - MARGIN - 2, NOTE, "ink", "ms")
    return canvas.png()


def _draw_chips(canvas: Canvas, chips: Sequence[str], top: int) -> None:
    left: float = MARGIN
    for chip in chips:
        text = CHIP.cut(chip, INNER // 2)
        canvas.pill(text, left, top, CHIP, "accent" if left == MARGIN else "ink", "card")
        left += pill_width(text, CHIP) + 6


def _draw_bands(canvas: Canvas, bands: list[list[Lane]], top: int) -> None:
    def versus(x: float, y: float) -> None:
        canvas.text(_("against"), x, y, Type(15, "Heading"), "ink", "mm")

    for band in bands:
        height, pitch = _height(band), band[0].width + BETWEEN_SIDES
        if band is not bands[0]:
            versus(WIDTH / 2, top - BREAK_HEIGHT / 2)
        for index, lane in enumerate(band):
            left = (WIDTH + BETWEEN_SIDES) / 2 + (index - len(band) / 2) * pitch
            lane.draw(canvas, left, top)
            if index:
                versus(
                    left - BETWEEN_SIDES / 2,
                    top + (min(band[index - 1].height, lane.height) + LABEL_HEIGHT) / 2,
                )
        top += height + BREAK_HEIGHT


def _shown(sides: list[StageSide]) -> list[StageSide]:
    """The largest sides give way first, so that a crowd does not push its foes out of the picture."""
    sides = sides[:MAX_FIGHTERS]
    most = next(most for most in range(MAX_FIGHTERS, 0, -1) if _count(sides, most) <= MAX_FIGHTERS)
    return [replace(side, cards=side.cards[:most]) for side in sides]


def _bands(sides: list[StageSide]) -> list[list[Lane]]:
    """Sides face each other. Those that do not fit across the picture go in a band below."""
    abreast, crowd = _abreast(sides), _count(sides) > MAX_TALL or len(sides) > 6
    width = (INNER + BETWEEN_SIDES) // abreast - BETWEEN_SIDES
    bands = []
    for band in _split(sides, abreast):
        rows = max(len(Lane(side, width, crowd=crowd).rows) for side in band)
        bands.append([Lane(side, width, crowd=crowd, rows=rows) for side in band])
    return bands


def _abreast(sides: list[StageSide]) -> int:
    """If one of a few sides would make too long a column, each has the whole width."""
    abreast, longest = (2, 20) if len(sides) in (2, 4) else (3, 6)
    is_too_long = len(sides) <= 4 and any(len(side.cards) > longest for side in sides)
    return 1 if is_too_long or len(sides) == 1 else abreast


def _count(sides: list[StageSide], most: int | None = None) -> int:
    return sum(len(side.cards[:most]) for side in sides)


def _height(row: Sequence[FighterCard | Lane]) -> int:
    return max(one.height for one in row)


def _split(items: list[Item], size: int) -> list[list[Item]]:
    return [items[index : index + size] for index in range(0, len(items), size)]
