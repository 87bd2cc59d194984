"""Cuts a sentence into clauses, and finds whose each is and whether it is asserted."""

from dataclasses import dataclass, field
from itertools import pairwise

from .terms import Role, Span, Term

BRANCHES = (Role.IF, Role.OR, Role.ELSE)
_LINKS = (*BRANCHES, Role.CHANGE, Role.ASIDE, Role.PURPOSE, Role.THEN, Role.AND)
_SIGNS = (Role.OPEN, Role.BAR, Role.COLON)
_NOT_NOW = (Role.OTHER_TIME, Role.KEEP)
_CONTENT = (Role.WORD, Role.NUMBER, Role.TIMES, Role.AIMING, Role.COURTESY)


@dataclass(eq=False)
class Clause(Span):
    link: Role = Role.COMMA
    """How it follows the clause before."""
    terms: list[Term] = field(default_factory=list)
    actor: frozenset[int] | None = None
    """Whose it is, by its subject or by the clause before. None for the post's author."""
    label: frozenset[Role] = frozenset()
    """The roles of the words before the colon, in a form's field."""

    @property
    def is_set_aside(self) -> bool:
        """Whether it gives a reason, or speaks of another time or of what is in the bag."""
        stock = Role.STOCK in self.label and Role.LABEL not in self.label
        elsewhere = self.has(Role.PAST, *_NOT_NOW) or not self.label.isdisjoint(_NOT_NOW)
        return stock or elsewhere or self.link == Role.ASIDE

    @property
    def is_asserted(self) -> bool:
        return not self.is_set_aside and not self.has(Role.NOT)


def clauses_in(terms: list[Term], heading: frozenset[Role]) -> list[Clause]:
    clauses = [Clause()]
    for term in terms:
        if term.has(Role.LINK) and not term.has(Role.QUERY, Role.STOP):
            link = next((role for role in _LINKS + _SIGNS if term.has(role)), Role.COMMA)
            if any(one.has(*_CONTENT) for one in clauses[-1].terms[-12:]):
                clauses.append(Clause(link))
            elif link not in (Role.COMMA, Role.COLON) and _yields(clauses[-1].link, link):
                clauses[-1].link = link  # "Mais si…": the stronger word counts
        clauses[-1].terms.append(term)
    _label(clauses, heading)
    _attribute(clauses)
    return clauses


def _yields(link: Role, following: Role) -> bool:
    return link != Role.IF and (link, following) != (Role.CHANGE, Role.ASIDE)  # "non pardon, le Loup B"


def _label(clauses: list[Clause], heading: frozenset[Role]) -> None:
    """A label holds until the next field, and so does an opening "Au prochain tour"."""
    label = heading
    for clause, following in pairwise([*clauses, Clause()]):
        opens = clause is clauses[0] and clause.has(Role.OTHER_TIME) and not clause.has(Role.HEAD, Role.NAME)
        if opens or (len(clause.terms) <= 7 and any(term.has(Role.COLON) for term in following.terms[:1])):
            label = frozenset(role for term in clause.terms for role in term.roles)
        elif clause.link == Role.BAR:
            label = frozenset()
        clause.label = label | (heading & {Role.OTHER_TIME})


def _attribute(clauses: list[Clause]) -> None:
    subject = None
    for clause in clauses:
        own = [term for term in clause.terms if term.has(Role.SUBJECT)]
        if subject and not own and not _carries(subject, clause):
            subject = None
        subject = own[-1] if own else subject
        clause.actor = subject.fighters if subject else None


def _carries(subject: Term, clause: Clause) -> bool:
    """ "Brann bondit et frappe", but not "Brann saigne, Soin sur lui"."""
    if subject.has(Role.ANNOUNCED):  # "Brann : j'attaque", but not "Brann, lui, saigne, je lance Soin"
        return not (clause.has(Role.ME) and clause.terms[0].text == ",")
    if subject.has(Role.SELF) and not clause.has(Role.ME):
        return True
    if clause.has(Role.ME) or any(term.has(Role.ONESELF) or term.text == "moi" for term in clause.terms[:2]):
        return False
    if clause.link in (Role.AND, Role.THEN, Role.PURPOSE, Role.OPEN):
        return not (subject.has(Role.FOE) and clause.has(Role.SOMEONE))
    return not subject.has(Role.FOE) and (clause.has(Role.VERB) or not clause.has(Role.THING))
