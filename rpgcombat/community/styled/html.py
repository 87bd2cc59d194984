"""Styled text on our pages, and in a feed."""

import re
from collections.abc import Callable
from colorsys import rgb_to_hsv
from html import escape

from django.utils.safestring import SafeString

from ..markup.document import Run
from .reading import Styled

TINTS = {
    "red": 0,
    "orange": 30,
    "gold": 52,
    "olive": 78,
    "green": 125,
    "teal": 178,
    "sky": 203,
    "blue": 232,
    "violet": 270,
    "magenta": 302,
    "pink": 333,
}
"""By hue. `story.css` gives each a shade that reads in the light scheme, and one for the dark."""
_BESIDE_PUNCTUATION = re.compile(r"(?<=«) | (?=[?!:;»])")
"""French has a space there, where no line may break."""


def tint(colour: str) -> str:
    """The nearest that our pages have. Black and white both mean the colour of the text."""
    hue, saturation, value = rgb_to_hsv(*(channel / 255 for channel in bytes.fromhex(colour[1:])))
    if saturation * value < 0.1:
        return "grey" if 0.25 < value < 0.85 else "ink"
    return min(TINTS, key=lambda name: abs((hue * 360 - TINTS[name] + 180) % 360 - 180))


def on_a_page(styled: Styled) -> SafeString:
    """Inline elements only, since it is part of a sentence."""
    html = ""
    for runs, quote in styled:
        text = "".join(_run(run, lambda colour: f'class="tint-{tint(colour)}"') for run in runs)
        html += f"<q>{_author(quote.author)}{text}</q>" if quote else text
    html = _BESIDE_PUNCTUATION.sub("\u00a0", html)
    return SafeString(f'<span class="prose styled">{html}</span>')


def in_a_feed(styled: Styled) -> SafeString:
    """Blocks that need no stylesheet."""
    html = ""
    for runs, quote in styled:
        text = "".join(_run(run, 'style="color: {}"'.format) for run in runs).replace("\n", "<br>")
        html += (
            f"<blockquote>{_author(quote.author)}<p>{text}</p></blockquote>" if quote else f"<p>{text}</p>"
        )
    return SafeString(html)


def _author(name: str) -> str:
    return f"<cite>{escape(name)}</cite>" if name else ""


def _run(run: Run, colouring: Callable[[str], str]) -> str:
    html = escape(run.text)
    if run.bold:
        html = f"<b>{html}</b>"
    if run.italic:
        html = f"<i>{html}</i>"
    if run.colour:
        html = f"<span {colouring(run.colour)}>{html}</span>"
    if run.url and run.text.strip():
        html = f'<a href="{escape(run.url)}" rel="nofollow noreferrer">{html}</a>'
    return html
