"""What a sentence says, and how far it can be trusted."""

from dataclasses import dataclass, field
from enum import IntEnum

from .clauses import Clause
from .lexicon import Term


class Weight(IntEnum):
    DENIAL = 0
    """What someone does not do, or an afterthought: nothing without an action before it."""
    FAINT = 1
    """Worth a question only if the fighter has nothing else."""
    STORY = 2
    FORMAL = 3
    """Written for the GM: with an arrow or a label, or a spell's name alone."""


@dataclass(slots=True)
class Statement:
    clauses: list[Clause] = field(default_factory=list)
    subject: Term | None = None
    """None for the post's author."""
    weight: Weight = Weight.STORY
    doubt: str = ""
    """A key of `reader.QUESTIONS`, or nothing if it is sure."""
    first_person: bool = False
    corrects: bool = False
    is_reminder: bool = False
    """An afterthought with no word of change, which says nothing new if it names the same target."""
    listed: bool = False
    ordinal: int = 0
    round: int | None = None

    @property
    def is_bare(self) -> bool:
        """Nothing but the name of a spell or an item."""
        return not self.subject and all(not (one.verb or one.target or one.arrow) for one in self.clauses)

    @property
    def is_vague(self) -> bool:
        """Lone verbs, of which stories are full: "J'attends."."""
        return not any(one.target or one.thing or one.speech or " " in one.head.key for one in self.clauses)
