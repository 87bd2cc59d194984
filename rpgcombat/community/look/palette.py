"""Every colour of the site, from the forum's accent. The defaults are also those of static/css/frame.css."""

from colorsys import hls_to_rgb, rgb_to_hls
from functools import lru_cache
from typing import Literal

Shade = Literal["light", "dark"]
Colours = dict[str, str]
"""As #rrggbb, by the name of their CSS variable."""

PATTERN = "#[0-9a-f]{6}"
AA = 4.5
SURFACES = ("page", "card", "sunk")
DERIVED = ("accent", "glow", "haze", "sky")
_LIGHT_AND_DARK = {
    "page": ("#f6f0e6", "#121016"),
    "card": ("#fffdf8", "#1c1922"),
    "sunk": ("#f0e8da", "#282431"),
    "ink": ("#26202b", "#eee8df"),
    "soft": ("#625a68", "#aaa3b4"),
    "line": ("#e0d5c3", "#353040"),
    "edge": ("#8a806f", "#756d82"),
    "accent": ("#96400f", "#f0a35c"),
    "on-accent": ("#ffffff", "#121016"),
    "good": ("#226a3b", "#6fcf8e"),
    "warn": ("#7e5400", "#e8bd55"),
    "bad": ("#ab282e", "#f2807f"),
    "mana": ("#2c5aab", "#7fa9f5"),
    "glow": ("#ffd08a", "#ab4722"),
    "haze": ("#f5bfa6", "#5a2436"),
    "sky": ("#dccfe2", "#1b1526"),
}
# The default banner, from its heart outwards: a turn of the hue, a share of the saturation, two lightnesses.
_ART = {"glow": (0, 0.9, 0.78, 0.42), "haze": (0.04, 0.55, 0.82, 0.24), "sky": (0.07, 0.35, 0.86, 0.11)}
_MARGIN = 0.5
"""For surfaces that are tinted with the accent itself."""


def colours(accent: str, shade: Shade) -> Colours:
    """With no accent, the site's own."""
    usual = {name: pair[shade == "dark"] for name, pair in _LIGHT_AND_DARK.items()}
    if not accent:
        return usual
    dark = shade == "dark"
    surfaces = tuple(usual[name] for name in SURFACES)
    derived = {"accent": _readable(accent, surfaces, AA + _MARGIN, lighter=dark)}
    hue, _, saturation = rgb_to_hls(*_channels(accent))
    for name, (turn, share, by_day, by_night) in _ART.items():
        tint = _colour(hue - turn, by_night if dark else by_day, saturation * share)
        derived[name] = _readable(tint, (usual["ink"],), AA, lighter=not dark)
    return usual | derived


def variables(accent: str) -> dict[str, str]:
    """The CSS variables that follow the accent."""
    light, dark = colours(accent, "light"), colours(accent, "dark")
    return {f"--{name}": f"light-dark({light[name]}, {dark[name]})" for name in DERIVED}


def contrast(one: str, other: str) -> float:
    """As WCAG 2 defines it, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=64)
def _readable(colour: str, against: tuple[str, ...], ratio: float, *, lighter: bool) -> str:
    """The nearest colour of the same hue that has that contrast. White or black always has."""
    hue, lightness, saturation = rgb_to_hls(*_channels(colour))
    while any(contrast(colour, other) < ratio for other in against):
        lightness = min(lightness + 0.005, 1) if lighter else max(lightness - 0.005, 0)
        colour = _colour(hue, lightness, saturation)
    return colour


def _channels(colour: str) -> list[float]:
    return [level / 255 for level in bytes.fromhex(colour[1:])]


def _colour(hue: float, lightness: float, saturation: float) -> str:
    return "#" + bytes(round(level * 255) for level in hls_to_rgb(hue % 1, lightness, saturation)).hex()


def _luminance(colour: str) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4 for level in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
