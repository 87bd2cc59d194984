"""What each rule system offers for its sheets. Nothing outside its own package needs more."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from django.contrib.admin.options import InlineModelAdmin

from rpgcombat.rules.state import Condition, Profile

from .facts import Facts, Subject
from .forms.loadout import LoadoutForm
from .forms.loot import LootForm
from .forms.sheet import SheetForm
from .models.character import Character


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
    """The context of its `sheet.html`, with `scores` and perhaps `figures`, which its BBCode shows too."""
    profile_of: Callable[[Character], Profile]
    write_back: Callable[[Character, Condition, Condition], None]
    """Called with the sheet locked, and never for a monster."""
    loadout_form: type[LoadoutForm]
    loot_form: type[LootForm]
    facts: Callable[[Any], Facts]
    """For the history: what a row of its statistics model has outside its own columns."""
    labels: Mapping[str, Any]
    """The words for those facts' places, and for columns that have no name of their own."""
    name_of: Callable[[Subject], str] = lambda subject: subject.name
    check_limits: Callable[[Facts, Facts], None] = lambda before, after: None
    """Raises ValidationError if a character's sheet has gained more than the forum allows."""
    bestiary: Mapping[str, Starter]
    party: Mapping[str, Starter]
    foes: Mapping[str, int]
    """The sample party's foes: how many of which of `bestiary`."""
