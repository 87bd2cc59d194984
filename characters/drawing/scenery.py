"""The forum's look, as a picture takes it."""

from dataclasses import dataclass

from rpgcombat.community.models import Forum

COLOURS = {
    "page": "#121016",
    "card": "#1c1922",
    "sunk": "#282431",
    "ink": "#eee8df",
    "soft": "#aaa3b4",
    "line": "#353040",
    "accent": "#f0a35c",
    "good": "#6fcf8e",
    "warn": "#e8bd55",
    "bad": "#f2807f",
    "mana": "#7fa9f5",
    "glow": "#ab4722",
    "haze": "#5a2436",
    "sky": "#1b1526",
}


@dataclass(frozen=True)
class Scenery:
    forum: str
    colours: dict[str, str]
    banner: str = ""
    logo: str = ""
    """These two are paths among the uploads."""

    @classmethod
    def of(cls, forum: Forum) -> "Scenery":
        return cls(forum.name, COLOURS)
