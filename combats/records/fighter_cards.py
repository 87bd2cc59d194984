"""One fighter on the status card."""

from typing import Literal, NamedTuple

from characters.drawing.canvas import LEFT, TOP, Box, Canvas, pill_width
from characters.drawing.lettering import Type
from characters.portraits import name_at

from ..audiences.roster import HEALTH_STEPS, Bar, Card
from ..audiences.stage import StageCard

Shape = Literal["large", "alone", "tall", "small"]
"""A small card has its face at its left, and the others above."""

FACE_HEIGHTS: dict[Shape, int] = {"large": 132, "alone": 150, "tall": 88, "small": 0}
NAMES: dict[Shape, Type] = {
    "large": Type(21, "Heading"),
    "alone": Type(17, "Bold"),
    "tall": Type(14, "Bold"),
    "small": Type(13, "Bold"),
}
SMALL_FACE, PADDING, BAR_PITCH, LINE, MAX_CHIPS = 38, 7, 8, 17, 5
WORDS, CHIP, AMOUNT = Type(13), Type(11, "Semibold"), Type(13, "Bold")


class Mark(NamedTuple):
    """A figure, a word or a chip, under the bars."""

    text: str
    colour: str
    is_chip: bool = False

    @property
    def width(self) -> float:
        return pill_width(self.text, CHIP) if self.is_chip else WORDS.width(self.text)


class FighterCard:
    def __init__(self, staged: StageCard, width: float, shape: Shape) -> None:
        card, amounts = staged.card, _amounts(staged)
        self.card, self.is_boss, self.width, self.shape = card, staged.is_boss, width, shape
        self.on_the_face, below = ([], amounts) if shape == "small" else (amounts, [])
        self.indent = PADDING + (SMALL_FACE if shape == "small" else 0)
        self.room = width - self.indent - PADDING
        self.type = NAMES[shape].shrunk(card.name, self.room, NAMES[shape].size - 2)
        self.name = self.type.wrap(card.name, self.room)
        self.marks = _flowed(_marks(card, self.room) + below, self.room)
        self.name_top = FACE_HEIGHTS[shape] + 2
        self.bars_top = self.name_top + len(self.name) * self.type.leading + self.type.size // 2
        self.marks_top = self.bars_top + max(len(card.bars), 1) * BAR_PITCH + 2
        self.height = self.marks_top + len(self.marks) * LINE + 3

    def draw(self, canvas: Canvas, left: float, top: float, height: int) -> None:
        """`height` is that of its row."""
        card, box = self.card, Box(left, top, self.width, height)
        shines = self.is_boss and card.stands
        if shines and self.shape == "large":
            canvas.glow(box)
        canvas.panel(box, "card")
        if self.shape == "small":
            face, corners = box._replace(width=SMALL_FACE), LEFT
        else:
            face, corners = box._replace(height=FACE_HEIGHTS[self.shape]), TOP
        canvas.face(face, card.name, name_at(card.portrait), grey=not card.stands, corners=corners)
        canvas.frame(box, "accent" if shines else "line")
        for index, mark in enumerate(self.on_the_face):
            start = left + self.width - 4 - pill_width(mark.text, AMOUNT)
            canvas.pill(mark.text, start, top + 4 + index * (LINE + 3), AMOUNT, mark.colour, "page")
        left += self.indent
        for index, line in enumerate(self.name, 1):
            canvas.text(
                line, left, top + self.name_top + index * self.type.leading, self.type, self._tone("ink")
            )
        self._draw_bars(canvas, Box(left, top + self.bars_top, self.room, 5))
        self._draw_marks(canvas, left, top + self.marks_top)

    def _draw_bars(self, canvas: Canvas, box: Box) -> None:
        health = self._tone(self.card.health.tone)
        if not self.card.bars:
            canvas.steps(box._replace(height=7), self.card.health_steps, HEALTH_STEPS, health)
        for bar in self.card.bars:
            canvas.bar(box, bar.value, bar.maximum, health if bar.health else self._tone("mana"))
            box = box._replace(top=box.top + BAR_PITCH)

    def _draw_marks(self, canvas: Canvas, left: float, top: float) -> None:
        for line in self.marks:
            for offset, mark in line:
                if mark.is_chip:
                    canvas.pill(mark.text, left + offset, top, CHIP, self._tone(mark.colour))
                else:
                    canvas.text(mark.text, left + offset, top + 12, WORDS, self._tone(mark.colour))
            top += LINE

    def _tone(self, colour: str) -> str:
        return colour if colour and self.card.stands else "soft"


def _amounts(staged: StageCard) -> list[Mark]:
    lost = [Mark(f"−{staged.lost}", "bad", True)] if staged.lost else []
    gained = [Mark("≤ " * staged.up_to + f"+{staged.gained}", "good", True)] if staged.gained else []
    return lost + gained


def _marks(card: Card, room: float) -> list[Mark]:
    words = [] if card.bars and card.stands else [(card.health.text, "ink")]
    words += [(_figures(bar), "ink" if bar.health else "soft") for bar in card.bars]
    marks = [Mark(line, colour) for text, colour in words for line in WORDS.wrap(text, room)]
    for chip in card.chips[:MAX_CHIPS]:
        parts = [chip.text] if pill_width(chip.text, CHIP) <= room else chip.text.split(" · ")
        marks += [Mark(line, chip.tone, True) for part in parts for line in CHIP.wrap(part, room - CHIP.size)]
    if more := len(card.chips[MAX_CHIPS:]):
        marks.append(Mark(f"+{more}", "", True))
    return marks


def _flowed(marks: list[Mark], room: float) -> list[list[tuple[float, Mark]]]:
    """In lines, each mark with its distance from the left."""
    lines: list[list[tuple[float, Mark]]] = []
    used = room
    for mark in marks:
        if used + mark.width > room:
            lines.append([])
            used = 0
        lines[-1].append((used, mark))
        used += mark.width + (3 if mark.is_chip else 6)
    return lines


def _figures(bar: Bar) -> str:
    return f"{bar.value}/{bar.maximum} {bar.unit}".replace("-", "−")
