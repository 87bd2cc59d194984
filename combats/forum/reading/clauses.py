"""The grammar of actions: "avance, attaque le Loup B ×2". It takes no word that it does not know."""

from dataclasses import dataclass, field

from .lexicon import Term
from .phrasebook import Aside, Verb
from .vocabulary import Role

_BETWEEN = (Role.THEN, Role.COMMA, Role.DASH)
_SMALL = (Role.ARTICLE, Role.FLOURISH, Role.COLON, Role.OPEN, Role.CLOSE)


@dataclass(slots=True)
class Clause:
    """One action as it was said, before we know whose it is."""

    head: Term = field(default_factory=Term)
    verb: Verb | None = None
    thing: Term | None = None
    target: Term | None = None
    on_oneself: bool = False
    arrow: bool = False
    times: int = 1
    number: int | None = None
    speech: str = ""
    asides: list[tuple[Aside, object]] = field(default_factory=list)


def clauses_in(terms: list[Term]) -> tuple[list[Clause], list[Term]]:
    """The actions that these terms start with, and the terms left over."""
    clauses, end = [], 0
    start = _skip(terms, 0, Role.INTENT, Role.ARROW)
    while start < len(terms) and (terms[start].verb or terms[start].things):
        reading = _ClauseReading(terms, start)
        if not reading.is_whole():
            break
        clauses.append(reading.clause)
        end = reading.position
        if end == len(terms) or not terms[end].plays(*_BETWEEN):
            break
        start = _skip(terms, end, *_BETWEEN, Role.ME, Role.INTENT)
    return clauses, terms[end:]


def _skip(terms: list[Term], position: int, *roles: Role) -> int:
    while position < len(terms) and terms[position].plays(*roles):
        position += 1
    return position


class _ClauseReading:
    def __init__(self, terms: list[Term], start: int) -> None:
        head = terms[start]
        self.terms, self.position = terms, start + 1
        self.clause = Clause(head, head.verb, None if head.verb else head)
        self.pending: Role | None = None
        """A preposition that waits for its noun."""

    def is_whole(self) -> bool:
        settled = self.position
        while self.position < len(self.terms) and self._take(self.terms[self.position]):
            self.position += 1
            if not self.terms[self.position - 1].plays(Role.OPEN, Role.ARTICLE, *_BETWEEN):
                settled = self.position
        self.position = settled
        return self.pending is None

    def _take(self, term: Term) -> bool:
        clause = self.clause
        if term.speech and clause.verb and clause.verb.does == ("free",) and not clause.speech:
            clause.speech = term.speech
            return True
        if term.aside and not term.is_name:
            return self._take_aside(term.aside)
        if (term.is_fighter or term.things) and self._take_name(term):
            self.pending = None
            return True
        if term.number is not None:
            return self._take_number(term.number)
        if term.times and clause.times == 1:
            clause.times = term.times
            return True
        return self._take_small_word(term)

    def _take_name(self, term: Term) -> bool:
        clause = self.clause
        # "La potion de Brann" and "avec Brann" name no target.
        as_target = (
            term.is_fighter and not clause.target and not clause.on_oneself and self.pending != Role.LINK
        )
        wants_thing = not self.pending and clause.verb and clause.verb.does[0] in ("cast", "use", "give")
        if term.things and not clause.thing and (wants_thing or not as_target):
            clause.thing = term
        elif as_target:
            clause.target = term
        else:
            return False
        return True

    def _take_aside(self, aside: Aside) -> bool:
        value = aside.value
        if value is None:
            if not (value := self._next().speech):
                return False
            self.position += 1
        self.clause.asides.append((aside, value))
        return True

    def _take_number(self, number: int) -> bool:
        if self._next().plays(Role.UNIT):  # a cost: "(8 PM)"
            self.position += 1
            return True
        if not (self.clause.verb and self.clause.verb.takes_number) or self.clause.number is not None:
            return False
        self.clause.number, self.pending = number, None
        return True

    def _take_small_word(self, term: Term) -> bool:
        if term.plays(Role.ONESELF) and not self.clause.target and self.pending != Role.LINK:
            self.clause.on_oneself, self.pending = True, None
        elif term.plays(Role.ARROW):
            self.clause.arrow, self.pending = True, Role.ONTO
        elif term.plays(Role.ONTO):
            self.pending = Role.ONTO
        elif term.plays(Role.LINK):
            self.pending = Role.LINK
        elif Role.FLOURISH in term.roles:
            self.pending = None if self.pending == Role.LINK or not self.clause.arrow else self.pending
        elif term.plays(*_BETWEEN):
            following = self._next()
            names_target = term.plays(Role.DASH) and following.is_fighter and not self.clause.target
            return bool(following.aside or following.key in ("cible", "target") or names_target)
        else:
            return term.plays(*_SMALL)
        return True

    def _next(self) -> Term:
        return self.terms[self.position + 1] if self.position + 1 < len(self.terms) else Term()
