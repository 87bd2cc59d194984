"""What a paste is read against: the fighters as they are now, and the names that they go by."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rpgcombat.rules.state import State

from .lexicon import Lexicon
from .meanings import Interpreter
from .phrasebook import Phrasebook, phrasebook_for


@dataclass
class Roster:
    system: str
    state: State[Any]
    round: int | None = None
    """None if any round's posts will do."""
    other_names: Mapping[int, Sequence[str]] = field(default_factory=dict)
    reserve: Collection[str] = ()
    """Known only so that they are not taken for a typo."""
    run_by_gm: Collection[int] = ()

    @cached_property
    def phrasebook(self) -> Phrasebook:
        return phrasebook_for(self.system)

    @cached_property
    def interpreters(self) -> dict[int, Interpreter]:
        return {one.id: Interpreter(self.phrasebook, self.state, one) for one in self.state.present()}

    @cached_property
    def lexicon(self) -> Lexicon:
        things = {entry.name for one in self.interpreters.values() for entry in one.entries}
        for fighter in self.state.present():
            things.update(self.phrasebook.wielded(self.state, fighter, ()))
        return Lexicon(
            self.phrasebook,
            names={fighter.id: fighter.name for fighter in self.state.present()},
            other_names=self.other_names,
            absent=[*self.reserve, *(fighter.name for fighter in self.state.fighters if fighter.removed)],
            things=sorted(things - {""}),
        )
