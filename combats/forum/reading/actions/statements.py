"""Joins the sentences that state one turn, and finds the reasons for doubt that span their clauses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from ..page.posts import Zone
from ..results import Doubt
from ..text.clauses import BRANCHES, Clause
from ..text.sentences import Place, Sentence
from ..text.terms import Role, Span, Term
from .drafts import Draft, drafts_in

Said = list[tuple[Sentence, list[Clause]]]
"""Sentences, each with those of its clauses that concern one fighter."""
_MAX_CLAUSES = 40


@dataclass(eq=False)
class Statement(Span):
    """What some sentences say that one fighter does. With no drafts, it is only a remark."""

    sentences: list[Sentence]
    clauses: list[Clause]
    drafts: list[Draft] = field(default_factory=list)
    doubt: Doubt | None = None

    def __post_init__(self) -> None:
        self.first, self.terms = self.sentences[0], list(self.sentences[0].terms)
        self.post, self.place, self.corrects = self.first.post, self.first.place, self.first.has(Role.CHANGE)

    @property
    def asserted(self) -> Clause:
        return Clause(terms=[term for clause in self.clauses if clause.is_asserted for term in clause.terms])


def statements_in(said: Said) -> list[Statement]:
    statements: list[Statement] = []
    last = None
    for sentence, clauses in said:
        new = Statement([sentence], clauses[-_MAX_CLAUSES:])
        if last and last.post is new.post and _continues(last, new):
            if (sentence.listed or new.has(Role.SECOND)) and clauses[0].link == Role.COMMA:
                clauses[0].link = Role.AND
            last.sentences, last.clauses = [*last.sentences, sentence], last.clauses + new.clauses
            last.terms, last.place = last.terms + new.terms, max(last.place, new.place)
        else:
            statements.append(new)
            last = new if new.asserted.has(Role.HEAD, Role.AIMED, Role.TARGET) else last
    for statement in statements:
        _draft(statement)
    return statements


def _continues(last: Statement, new: Statement) -> bool:
    one, previous, old, said = new.first, last.sentences[-1], last.asserted, new.asserted
    same_line, in_the_story = one.line is previous.line, Place.STORY in (last.place, new.place)
    same_zone = (one.line.zone == Zone.MARGIN) == (previous.line.zone == Zone.MARGIN)
    fits = one.round == previous.round and 0 < len(new.clauses) < _MAX_CLAUSES - len(last.clauses)
    starts_anew = new.corrects or (old.has(Role.MAYBE) and said.has(Role.VERB))
    if starts_anew or not (fits and same_zone) or (in_the_story and not same_line):
        return False
    main = _main(one.clauses)
    if main != one.clauses and not any(clause.has(Role.HEAD) for clause in main):  # "Sinon, le Loup A."
        opens = new.place > Place.STORY and not any(clause.has(Role.UNKNOWN) for clause in main)
        speaks = one.has(Role.NAME, Role.HEAD, Role.UP, Role.OPEN)
        return speaks and not one.has(Role.OTHER_TIME, Role.STANCE) and (opens or one.has(Role.DOWN))
    follows = one.clauses[0].link == Role.THEN or one.has(Role.SECOND) or (one.listed and previous.listed)
    if follows and old.has(Role.HEAD) and said.has(Role.HEAD, Role.AIMED):
        return True
    close = same_line or min(last.place, new.place) >= Place.NOTE
    return not in_the_story and _completes(last, new, close=close)


def _completes(last: Statement, new: Statement, *, close: bool) -> bool:
    """Whether one says what to do and the other to whom, or with what."""
    old, said = last.asserted, new.asserted
    if not said.has(Role.HEAD, Role.AIMED, Role.TARGET):
        return said.has(Role.AIMING, Role.TIMES, Role.ONESELF) and not new.has(Role.UNKNOWN)
    if old.has(Role.AIMED) and said.has(Role.AIMED):
        return False
    for part in (one for one in (last, new) if not one.asserted.has(Role.HEAD)):
        # A friend's name alone may be a signature, or a call.
        aims = part.has(Role.FOE, Role.PREPOSITION) or part.place == Place.SUMMARY
        alone = aims and not part.has(Role.UNKNOWN, Role.PAST, Role.LOOK, Role.CARE)
        # "Remet une couche sur le Loup A. Attaque normale."
        explains = close and not said.has(Role.THING, Role.SUBJECT) and said.count(Role.UNKNOWN) <= 2
        explained = explains and part is last and part.count(Role.AIMED) == 1
        return alone or explained or any(Role.TARGET in clause.label for clause in part.clauses)
    uses = [one for one in (old, said) if one.has(Role.THING)]
    return close and len(uses) == 1 and uses[0].count(Role.UNKNOWN) <= 1 and said.count(Role.UNKNOWN) <= 2


def _main(clauses: list[Clause]) -> list[Clause]:
    """What comes before any condition or alternative."""
    return list(takewhile(lambda one: one.link not in BRANCHES and Role.ELSE not in one.label, clauses))


def _draft(statement: Statement) -> None:
    main = _main(statement.clauses)
    # "Attaque le Loup A, non, plutôt Soin sur Brann."
    changed = max((index for index, one in enumerate(main) if one.link == Role.CHANGE), default=0)
    for clauses in (main[changed:], main, [] if statement.has(Role.STANCE) else statement.clauses):
        statement.drafts = statement.drafts or drafts_in([one for one in clauses if one.is_asserted])
    every = [clause for sentence in statement.sentences for clause in sentence.clauses]
    near = [one for one in _main(every) if one.link != Role.PURPOSE or one.has(Role.HEAD)]
    mentioned = _named(near)
    asserted = _named(one for one in near if one.is_asserted and not _turns_away(one))
    unclaimed = asserted.difference(*(draft.named for draft in statement.drafts))
    for draft in statement.drafts:
        draft.nearby = mentioned if draft.has(Role.PRONOUN) else unclaimed if draft.thing else asserted
    statement.doubt = next(_doubts(statement, every), None) if statement.drafts else None


def _named(clauses: Iterable[Clause]) -> frozenset[int]:
    return frozenset(fighter for clause in clauses for fighter in clause.named())


def _turns_away(clause: Clause) -> bool:
    """ "Le Loup A est mort", "il fuit le Loup A"."""
    return clause.has(Role.FOE) and clause.has(Role.STUNT, Role.DOWN) and not clause.has(Role.HEAD)


def _doubts(statement: Statement, clauses: list[Clause]) -> Iterator[Doubt]:
    main, last = _main(clauses), statement.drafts[-1]
    branch = clauses[len(main) :]
    acts = [index for index, one in enumerate(main) if one.has(Role.HEAD, Role.WEAPON) and one.is_asserted]
    if branch and not (acts and _is_a_fallback(branch, last)):
        yield Doubt.UNDECIDED if branch[0].link == Role.OR else Doubt.CONDITION
    for index in range(len(main)):
        yield from _doubts_of_a_clause(main, index, acts, last)
    denied = (one for one in main if one.has(Role.NOT) and not one.has(Role.HEAD, Role.UNKNOWN))
    is_aimed = last.targets or last.has(Role.ONESELF)
    if not is_aimed and any(one.has(Role.AIMED, Role.ONESELF) for one in denied):
        yield Doubt.WHICH_TARGET  # "Soin, mais pas sur Brann"
    if statement.first.has(Role.SECOND) and len(statement.drafts) == 1:
        yield Doubt.SEQUEL


def _doubts_of_a_clause(main: list[Clause], index: int, acts: list[int], last: Draft) -> Iterator[Doubt]:
    """`acts` are the indexes of the clauses that state the action."""
    clause = main[index]
    hedges = clause.has(Role.MAYBE) and (index in acts or clause.count(Role.UNKNOWN) < 2)
    if clause.link != Role.ASIDE and (clause.has(Role.PENDING) or hedges):
        yield Doubt.UNDECIDED
    is_polite = any(one.has(Role.POLITE) for one in main[max(index - 1, 0) : index + 1])
    if clause.has(Role.QUERY) and not is_polite:
        yield Doubt.QUESTION
    if clause.has(Role.STUNT) and clause.is_asserted and (index >= min(acts, default=0) or not last.is_firm):
        yield Doubt.UNCLEAR
    if not acts or index <= acts[-1] or clause.link == Role.ASIDE:
        return
    puts_off = clause.has(Role.OTHER_TIME) and clause.link == Role.OPEN
    takes_back = puts_off or clause.has(Role.CHANGE, Role.CANCEL)
    if takes_back and any(one.has(Role.AIMED) for one in main[:index]):
        yield Doubt.WITHDRAWN
    goes_on = clause.link in (Role.PURPOSE, Role.AND, Role.THEN) and clause.has(Role.UNKNOWN)
    if goes_on and not (last.is_firm or last.has(Role.WEAPON)):
        yield Doubt.UNCLEAR  # "Saute sur le Loup A pour le monter."


def _is_a_fallback(branch: list[Clause], draft: Draft) -> bool:
    """Whether the action stands unless its target has fallen, which the GM sees to anyway."""
    whole = Clause(terms=[term for clause in branch for term in clause.terms])
    condition = next((clause for clause in branch if clause.link == Role.IF), None)
    if whole.has(Role.STANCE):
        return True
    if not condition:
        things = draft.thing.things if draft.thing else None
        heads = (term for term in whole.terms if term.has(Role.HEAD))
        return branch[0].link != Role.OR and all(
            one.verb is draft.verb or one.things == things for one in heads
        )
    about = next((term for term in condition.terms if term.has(Role.NAME, Role.SOMEONE, Role.OBJECT)), Term())
    about_target = not about.fighters or bool(about.fighters & draft.named)
    instead = any(term.has(Role.NAME, Role.OTHER) and term is not about for term in whole.terms)
    instead |= any(clause.has(Role.HEAD) for clause in branch if clause is not condition)
    return about_target and (instead if condition.has(Role.DOWN) else condition.has(Role.UP))
