"""A character's image: wide for a signature, and narrow for the column beside a forum's posts."""

from dataclasses import dataclass
from math import ceil

from django.utils.translation import gettext as _

from rpgcombat.community.templatetags.badges import tone_and_percent

from ..models.character import Character, Gauge
from .canvas import Box, Canvas, pill_width
from .lettering import Type
from .scenery import Scenery

WIDE, NARROW = 500, 200
PADDING, GAUGE_HEIGHT = 12, 27
LEVEL, LABEL, FIGURES = Type(13, "Semibold"), Type(13), Type(13, "Semibold")


@dataclass(frozen=True)
class Likeness:
    """All that the image tells of a sheet."""

    name: str
    portrait: str
    level: int
    gauges: list[Gauge]
    dead: bool

    @classmethod
    def of(cls, character: Character) -> "Likeness":
        sheet = character.figures
        gauges = [gauge._replace(label=str(gauge.label)) for gauge in sheet.gauges() if gauge.maximum]
        return cls(character.name, character.portrait, sheet.level, gauges, sheet.is_dead)


def wide(scenery: Scenery, who: Likeness) -> bytes:
    columns = 3 if len(who.gauges) in (3, 5, 6) else 2
    rows = ceil(len(who.gauges) / columns)
    height = max(120, 87 + rows * GAUGE_HEIGHT + 6)
    canvas = Canvas(WIDE, height, scenery)
    canvas.banner(Box(0, 0, WIDE, height), fades_from=0.25, fades_to=0.8)
    face = Box(PADDING, PADDING, 96, height - 2 * PADDING)
    canvas.face(face, who.name, who.portrait, grey=who.dead)
    canvas.frame(face, "accent")
    left = face.left + face.width + 14
    room = WIDE - PADDING - left
    beside = room - canvas.brand(Box(WIDE - PADDING - 130, 10, 130, 34)) - 10
    kind = Type(30, "Heading").shrunk(who.name, beside, 19)
    canvas.text(kind.cut(who.name, beside), left, 37, kind, "ink")
    canvas.pill(_level(who), left, 47, LEVEL, "accent", "card")
    pitch = (room + 14) / min(columns, len(who.gauges) or 1)
    for index, gauge in enumerate(who.gauges):
        row, column = divmod(index, columns)
        _gauge(canvas, gauge, left + column * pitch, 86 + row * GAUGE_HEIGHT, pitch - 14)
    canvas.frame(Box(0, 0, WIDE, height), "line", 0)
    return canvas.png()


def narrow(scenery: Scenery, who: Likeness) -> bytes:
    room = NARROW - 2 * PADDING
    kind = Type(25, "Heading").shrunk(who.name, room, 19)
    name = kind.wrap(who.name, room)
    face = Box(PADDING, 46, room, 150)
    under_name = round(face.top + face.height) + 6 + len(name) * kind.leading
    height = under_name + 36 + len(who.gauges) * GAUGE_HEIGHT + 8
    canvas = Canvas(NARROW, height, scenery)
    canvas.banner(Box(0, 0, NARROW, 200))
    canvas.brand(Box(PADDING, 8, room, 30), centred=True)
    canvas.face(face, who.name, who.portrait, grey=who.dead)
    canvas.frame(face, "accent")
    for index, line in enumerate(reversed(name)):
        canvas.text(line, NARROW / 2, under_name - 2 - index * kind.leading, kind, "ink", "ms")
    canvas.pill(_level(who), (NARROW - pill_width(_level(who), LEVEL)) / 2, under_name + 8, LEVEL, "accent")
    for index, gauge in enumerate(who.gauges):
        _gauge(canvas, gauge, PADDING, under_name + 36 + index * GAUGE_HEIGHT, room)
    canvas.frame(Box(0, 0, NARROW, height), "line", 0)
    return canvas.png()


def _level(who: Likeness) -> str:
    return _("Level %(level)s") % {"level": who.level}


def _gauge(canvas: Canvas, gauge: Gauge, left: float, top: float, width: float) -> None:
    figures = FIGURES.cut(f"{gauge.value}/{gauge.maximum}".replace("-", "−"), width)
    canvas.text(figures, left + width, top + 11, FIGURES, "ink", "rs")
    canvas.text(LABEL.cut(gauge.label, width - FIGURES.width(figures) - 6), left, top + 11, LABEL, "ink")
    tone, _percent = tone_and_percent(gauge.value, gauge.maximum, gauge.is_health)
    canvas.bar(Box(left, top + 16, width, 6), gauge.value, gauge.maximum, tone)


SHAPES = {"wide": wide, "narrow": narrow}
