"""The grammar of actions: "avance, attaque le Loup B ×2". It takes no word that it does not know."""

from dataclasses import dataclass, field

from .lexicon import PART, Term
from .phrasebook import Aside, Verb
from .vocabulary import Role

_BETWEEN = (Role.THEN, Role.COMMA, Role.DASH)
_SMALL = (Role.ARTICLE, Role.FLOURISH, Role.COLON, Role.OPEN, Role.CLOSE)
_AFTER_A_TAG = (Role.STOP, Role.CLOSE, Role.COMMA, Role.COURTESY, Role.CHANGE, Role.NOT)
POINTS = ("pa", "ap")
KEEPS = ("garde", "gardant", "conserve", "reserve", "keeps", "keep", "keeping", "saves", "save", "saving")
_NUMERALS = {"deux": 2, "trois": 3, "quatre": 4, "two": 2, "three": 3, "four": 4}
IN_TURN = ("puis", "ensuite", "then")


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
    counted: bool = False
    """Whether `times` was written."""
    points: int = 0
    """The action points that it is said to cost."""
    kept: int | None = None
    """Those that it is said to leave."""
    unsure: bool = False
    receivers: frozenset[int] = frozenset()
    """Those for whom the story may mean it, if it names no target."""
    number: int | None = None
    speech: str = ""
    asides: list[tuple[Aside, object]] = field(default_factory=list)


def clauses_in(terms: list[Term]) -> tuple[list[Clause], list[Term]]:
    """The actions that these terms start with, and the terms left over."""
    clauses: list[Clause] = []
    end = 0
    start = _skip(terms, 0, Role.INTENT, Role.ARROW)
    while start < len(terms):
        times = count_at(terms, start)
        head = terms[start + bool(times)]
        if head.verb or head.things:
            clause = Clause(
                head, head.verb, None if head.verb else head, times=times or 1, counted=bool(times)
            )
            reading = _ClauseReading(terms, start + bool(times) + 1, clause)
            if not reading.is_whole():
                break
        elif clauses and (sequel := _same_again(clauses[-1], terms, end, start)):
            reading = sequel
        else:
            break
        clauses.append(reading.clause)
        end = reading.position
        if end == len(terms) or not terms[end].plays(*_BETWEEN):
            break
        start = _skip(terms, end, *_BETWEEN, Role.ME, Role.INTENT)
    return clauses, terms[end:]


def _same_again(last: Clause, terms: list[Term], end: int, start: int) -> "_ClauseReading | None":
    """ "… puis le Loup B": the action before, on another target."""
    reading = _ClauseReading(terms, start, Clause(last.head, last.verb, last.thing))
    named_at = _skip(terms, start, Role.ARROW, Role.ONTO, Role.ARTICLE)
    if named_at < len(terms) and (tagged := tags_in(terms[named_at - 1 : named_at + 2])):
        reading.clause.target, reading.position = Term(naming=PART, fighters=tagged), named_at + 1
    else:
        tagged = frozenset()
    if not (last.target and reading.is_whole() and reading.clause.target):
        return None
    # "Loup A, Loup B" may be a correction, and "Loup A et Loup B" one blow for both.
    in_turn = any(term.key in IN_TURN for term in terms[end:start])
    clear = in_turn or (last.counted and reading.clause.counted)
    reading.clause.unsure = bool(tagged or last.asides) or not clear
    return reading


def tags_in(terms: list[Term]) -> frozenset[int]:
    """The fighters called by their letter or number alone: "le B", but not "il l'a vu"."""
    found: set[int] = set()
    for place, term in enumerate(terms):
        if not term.tagged:
            continue
        before, after = terms[max(place - 1, 0) : place], terms[place + 1 : place + 2]
        ends = all(one.times or one.plays(*_AFTER_A_TAG) for one in after)
        opens = all(
            one.verb or (one.roles and not one.plays(Role.ROUND, Role.SOMEONE, Role.LINK)) for one in before
        )
        article = any(one.key in ("le", "la") for one in before) and term.number is None
        if article or (opens and ends):
            found |= term.tagged
    return frozenset(found)


def count_at(terms: list[Term], place: int) -> int:
    """The count that comes before a verb: "3× attaque", "trois attaques"."""
    if place + 1 >= len(terms) or not terms[place + 1].verb:
        return 0
    term, plural = terms[place], terms[place + 1].key in ("attaques", "attacks")
    number = _NUMERALS.get(term.key) or term.number or 0
    return term.times or (number if plural and 1 < number < 10 else 0)


def _skip(terms: list[Term], position: int, *roles: Role) -> int:
    while position < len(terms) and terms[position].plays(*roles):
        position += 1
    return position


class _ClauseReading:
    def __init__(self, terms: list[Term], position: int, clause: Clause) -> None:
        self.terms, self.position, self.clause = terms, position, clause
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
        if self._take_kept():
            return True
        if term.aside and not term.is_name:
            return self._take_aside(term.aside)
        if (term.is_fighter or term.things) and self._take_name(term):
            self.pending = None
            return True
        if term.number is not None:
            return self._take_number(term.number)
        if term.times and not clause.counted:
            clause.times, clause.counted = term.times, True
            return True
        return self._take_small_word(term)

    def _take_kept(self) -> bool:
        """ "… et garde 1 PA"."""
        start = self.position + self.terms[self.position].plays(*_BETWEEN, Role.LINK)
        start += any(term.plays(Role.ME) for term in self.terms[start : start + 1])
        words = self.terms[start : start + 3]
        if len(words) < 3 or words[0].key not in KEEPS or words[2].key not in POINTS:
            return False
        self.clause.kept = 1 if words[1].key in ("un", "one") else words[1].number
        if self.clause.kept is not None:
            self.position = start + 2
        return self.clause.kept is not None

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
            self.clause.points = number if self._next().key in POINTS else self.clause.points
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
