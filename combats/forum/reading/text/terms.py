"""A word or a phrase, with all that it may mean."""

from dataclasses import dataclass, field
from enum import StrEnum

from ..phrasebook import Aside, Verb

Role = StrEnum(
    "Role",
    # Given by vocabulary.toml.
    "LABEL CHAT TARGET ROUND STOCK KEEP THEN AND COMMA BAR COLON OPEN STOP QUERY ASIDE THAT FOR ME SOMEONE "
    "OBJECT ARTICLE ARROW ONTO OF BESIDE RECEIVE INTENT WITH REFLEXIVE ONESELF WEAPON MAGIC BIG POINTS UNIT "
    "NOT WITHOUT IF POLITE EITHER ELSE DOWN UP MAYBE PENDING PAST OTHER_TIME PRETEND STUNT LOOK CHANGE "
    "CANCEL OTHER AGAIN SECOND COURTESY CARE BODY ANYONE PLAIN FILLER "
    # Given by the lexicon.
    "NAME SELF FOE THING WHOLE OWNED GEAR VERB WEAK USING HEALING AIMING STANCE TIMES NUMBER SPEECH COMMON "
    "UNKNOWN CAPITAL PARTICIPLE INFINITIVE EDGE FLIGHT DRAWN "
    # Given by patterns.toml.
    "BORROWED VARIANT HEAD LINK OR PURPOSE PREPOSITION BREAK LEAD WORD SUBJECT ANNOUNCED AIMED INDIRECT "
    "PRONOUN TURNED NOUN LOOSE FEIGNED PASSING AMOUNT COST LEFT FALLEN",
)


@dataclass(slots=True, eq=False)
class Term:
    roles: set[Role] = field(default_factory=set)
    text: str = ""
    start: int = 0
    fighters: frozenset[int] = frozenset()
    """Those whom a name may stand for: none if it is of someone who is not in the fight."""
    things: frozenset[str] = frozenset()
    """The spells, items and the like that it may name."""
    verb: Verb | None = None
    aside: Aside | None = None
    stance: str = ""
    number: int = 0
    """Its value, or how many times it says."""
    speech: str = ""

    def has(self, *roles: Role) -> bool:
        return not self.roles.isdisjoint(roles)


class Span:
    """Some terms in a row."""

    terms: list[Term]

    def has(self, *roles: Role) -> bool:
        return any(term.has(*roles) for term in self.terms)

    def count(self, role: Role) -> int:
        return sum(role in term.roles for term in self.terms)

    def named(self, role: Role = Role.NAME) -> frozenset[int]:
        return frozenset(one for term in self.terms if role in term.roles for one in term.fighters)
