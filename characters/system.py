"""What each rule system offers for its sheets. Nothing outside its own package needs more."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from django.contrib.admin.options import InlineModelAdmin

from rpgcombat.rules.state import Condition, Profile

from .character import Character
from .forms import SheetForm


class Starter(Protocol):
    """A shipped sheet."""

    @property
    def name(self) -> str: ...

    def fill(self, character: Character) -> None:
        """Give a new character its figures and possessions."""


@dataclass(frozen=True, kw_only=True)
class SheetSystem:
    key: str
    """Also the `related_name` of its statistics model, and its folder in `templates/characters/`."""
    form: type[SheetForm]
    admin_inline: "type[InlineModelAdmin[Any, Any]]"
    details: Callable[[Character], dict[str, Any]]
    """The context of its `sheet.html`."""
    profile_of: Callable[[Character], Profile]
    write_back: Callable[[Character, Condition, Condition], None]
    """Called with the sheet locked, and never for a monster."""
    bestiary: Mapping[str, Starter]
    party: Mapping[str, Starter]
    foes: Mapping[str, int]
    """The sample party's foes: how many of which of `bestiary`."""
