"""The forum's look, as a picture takes it."""

from dataclasses import dataclass

from rpgcombat.community.look import files, palette
from rpgcombat.community.models import Forum


@dataclass(frozen=True)
class Scenery:
    forum: str
    colours: dict[str, str]
    banner: str = ""
    logo: str = ""
    """These two are paths among the uploads."""

    @classmethod
    def of(cls, forum: Forum, banner: str = "") -> "Scenery":
        """`banner` is a combat's own."""
        colours = palette.colours(forum.accent, "light" if forum.scheme == Forum.Scheme.LIGHT else "dark")
        return cls(forum.name, colours, files.path_of(banner or forum.banner), files.path_of(forum.logo))
