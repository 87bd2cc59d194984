"""Whose each statement is, and how far its place in the page lets us trust it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .afterthoughts import AFTERTHOUGHTS
from .clauses import Clause
from .lexicon import NAME, Term
from .marks import Page
from .posts import BODY, MARGIN, MAYBE_QUOTED, QUOTED, Line, Post
from .receivers import names_no_receiver, receivers_in
from .roster import Roster
from .sentences import continues, statements_in
from .statements import Statement, Weight
from .vocabulary import Role


@dataclass(slots=True)
class Claim:
    statement: Statement
    fighters: frozenset[int]
    """Who may be acting: one fighter if we know."""
    line: str
    post: Post
    place: tuple[int, int]
    """The numbers of the post and of the line."""

    @property
    def is_own(self) -> bool:
        return bool(self.fighters & self.post.fighters)


def claims_in(page: Page, roster: Roster) -> Iterator[Claim]:
    said_by: dict[str, frozenset[int]] = {}
    played_by: dict[str, frozenset[int]] = {}
    for number, post in enumerate(page.posts):
        claims = _PostReading(post, number, roster, said_by, played_by).claims()
        told_of = {claim.fighters for claim in claims if claim.statement.doubt not in AFTERTHOUGHTS}
        # A stranger who tells of several fighters is most likely the GM.
        narrates = post.headed and not post.fighters and len(told_of) > 1
        for claim in claims:
            if narrates and claim.statement.weight == Weight.STORY:
                claim.statement.weight, claim.statement.doubt = Weight.FAINT, "story"
            if number < page.unsure_before:
                claim.statement.doubt = claim.statement.doubt or "earlier_round"
        yield from claims
        if not any(claim.statement.weight > Weight.FAINT for claim in claims if _may_be_own(claim)):
            yield from _silence(post, number)


def _may_be_own(claim: Claim) -> bool:
    return claim.is_own or not claim.post.fighters


def _silence(post: Post, number: int) -> Iterator[Claim]:
    """A post in which no action was found: the GM should know."""
    last = next((line.text for line in reversed(post.lines) if line.zone in (BODY, MAYBE_QUOTED)), "")
    if post.spoiler:
        yield Claim(Statement(weight=Weight.FORMAL, doubt="spoiler"), post.fighters, last, post, (number, -1))
    elif post.fighters:
        yield Claim(Statement(weight=Weight.FAINT, doubt="nothing"), post.fighters, last, post, (number, -1))


class _PostReading:
    def __init__(
        self,
        post: Post,
        number: int,
        roster: Roster,
        said_by: dict[str, frozenset[int]],
        played_by: dict[str, frozenset[int]],
    ) -> None:
        self.played_by = played_by
        """The last fighter for whom each poster gave an action."""
        self.post, self.number, self.roster, self.said_by = post, number, roster, said_by
        self.signed: tuple[frozenset[int], int] = (frozenset(), -1)
        """The last name that stood alone on a line, as a header that we do not know would have it."""
        self.last_actor: frozenset[int] = frozenset()

    def claims(self) -> list[Claim]:
        claims: list[Claim] = []
        heading: list[Term] = []
        pointed: dict[int, frozenset[int]] = {}
        in_speech = False
        lines = self._lines()
        for index, (line, terms) in enumerate(lines):
            if (
                len(terms) in (1, 2)
                and terms[0].is_fighter
                and all(one.plays(Role.COLON) for one in terms[1:])
            ):
                self.signed = (terms[0].fighters, index)
                pointed[index - 1] = terms[0].fighters
            elif 1 < len(terms) < 5 and terms[0].plays(Role.ARROW, Role.ONTO) and terms[-1].is_fighter:
                pointed[index + 1] = terms[-1].fighters
            statements = statements_in(terms)
            for statement in statements:
                if statement.doubt in AFTERTHOUGHTS:
                    claims += [] if in_speech else self._afterthought(statement, line, terms, index)
                    continue
                _doubt_under(heading, statement)
                if in_speech and not any(clause.arrow for clause in statement.clauses):
                    statement.doubt = statement.doubt or "story"
                claims += self._claim(statement, line, index)
            if line.zone == BODY:
                self.said_by[line.text] = self.post.fighters
            if _is_heading(line.text, terms) or all(one.doubt in AFTERTHOUGHTS for one in statements):
                heading = terms if _is_heading(line.text, terms) else []
            in_speech = line.text.rfind("«") > line.text.rfind("»") or (in_speech and "»" not in line.text)
        for claim in claims:
            _doubt_the_target(claim, pointed.get(claim.place[1]))
        if open_ended := list(filter(names_no_receiver, clauses_of(claims))):
            story = (terms for line, terms in lines if line.zone in (BODY, MAYBE_QUOTED))
            receivers = receivers_in(story, self.roster)
            for clause in open_ended:
                clause.receivers = receivers
        return claims

    def _afterthought(self, statement: Statement, line: Line, terms: list[Term], index: int) -> list[Claim]:
        post = self.post
        fighters = post.fighters if len(post.fighters) == 1 else self.played_by.get(post.poster, frozenset())
        if len(fighters) != 1 or line.zone not in (BODY, MAYBE_QUOTED):
            return []
        if self.signed[1] == index and line.text.count("*") != 1:
            # A friend's name alone signs a post, or heads the next one.
            sides = {self.roster.state.fighter(one).side for one in fighters | terms[0].fighters}
            if len(sides) == 1:
                return []
        return [Claim(statement, fighters, line.text, post, (self.number, index))]

    def _claim(self, statement: Statement, line: Line, index: int) -> list[Claim]:
        fighters = self._actors(statement, index)
        if not self._counts(statement, fighters, line):
            return []
        self.last_actor = fighters if statement.weight > Weight.FAINT else self.last_actor
        if not statement.doubt:
            self.played_by[self.post.poster] = fighters
        return [Claim(statement, fighters, line.text, self.post, (self.number, index))]

    def _lines(self) -> list[tuple[Line, list[Term]]]:
        lines: list[tuple[Line, list[Term]]] = []
        may_go_on = False
        for line in self.post.lines:
            terms = self.roster.lexicon.terms_in(line.text)
            if may_go_on and lines[-1][0].zone == line.zone and continues(lines[-1][1], terms):
                above, start = lines.pop()
                lines.append((replace(above, text=f"{above.text} {line.text}"), start + terms))
            else:
                lines.append((line, terms))
                may_go_on = any(term.verb or term.whole_thing for term in terms)
        return lines

    def _actors(self, statement: Statement, index: int) -> frozenset[int]:
        if statement.subject:
            return statement.subject.fighters
        signers, signed_at = self.signed
        if self.post.fighters:
            return self.post.fighters | (signers - frozenset(self.roster.run_by_gm))
        if signers and signed_at == index - 1:
            return signers
        if guessed := self.last_actor if statement.corrects or statement.ordinal > 1 else signers:
            # "Action 2" follows "Action 1"; anything else might be another player's.
            statement.doubt = statement.doubt or ("" if statement.ordinal > 1 else "who")
        return guessed

    def _counts(self, statement: Statement, fighters: frozenset[int], line: Line) -> bool:
        """Whether to keep the statement, which may leave with a doubt."""
        formal = statement.weight == Weight.FORMAL
        if not formal and fighters and all(one in self.roster.run_by_gm for one in fighters):
            return False
        if statement.round is not None and self.roster.round not in (None, statement.round):
            statement.doubt = "earlier_round"
        if line.zone == MARGIN:
            statement.weight, statement.doubt = Weight.FAINT, "margin"
            return formal and any(clause.arrow for clause in statement.clauses)
        if line.zone in (QUOTED, MAYBE_QUOTED) and not self._is_past_the_quote(statement, fighters, line):
            statement.doubt = "quoted"
            return self._may_be_past_the_quote(statement, fighters, line)
        if self.post.fighters and fighters and not fighters & self.post.fighters:
            sides = {self.roster.state.fighter(one).side for one in fighters | self.post.fighters}
            sure = not statement.doubt and len(sides) == 1
            statement.weight, statement.doubt = Weight.FAINT, "other_author"
            return formal or sure
        return True

    def _is_past_the_quote(self, statement: Statement, fighters: frozenset[int], line: Line) -> bool:
        """A line that names another fighter than the quoted player's, and was not seen before."""
        if line.zone == QUOTED or not statement.subject or line.text in self.said_by:
            return False
        own = bool(fighters & self.post.fighters)
        return not fighters & line.quoted and (own or (bool(line.quoted) and not self.post.fighters))

    def _may_be_past_the_quote(self, statement: Statement, fighters: frozenset[int], line: Line) -> bool:
        if line.text in self.said_by and not fighters & self.said_by[line.text] & self.post.fighters:
            return False
        if line.zone == QUOTED and line.quoted:
            return False
        if line.zone == QUOTED or (statement.subject and not fighters & self.post.fighters):
            statement.weight = min(statement.weight, Weight.FAINT)
        return not (statement.subject and self.post.fighters and not fighters & self.post.fighters)


def _doubt_the_target(claim: Claim, named_beside: frozenset[int] | None) -> None:
    """Another's name beside "Soin" may be its target, or the next post's author."""
    statement, last = claim.statement, claim.statement.clauses[-1]
    if (
        named_beside
        and named_beside != claim.fighters
        and last.thing
        and not (statement.doubt or last.target)
    ):
        statement.doubt = "which_target"
        last.target = Term(naming=NAME, fighters=named_beside | claim.fighters)


def _is_heading(text: str, terms: list[Term]) -> bool:
    condition = bool(terms) and terms[0].plays(Role.CONDITION) and text.endswith((",", "...", "…"))
    return condition or text.endswith(":") or bool(_round_in(terms))


def _round_in(terms: list[Term]) -> int | None:
    return terms[1].number if len(terms) in (2, 3) and terms[0].plays(Role.ROUND) else None


def _doubt_under(heading: list[Term], statement: Statement) -> None:
    """ "Au tour précédent :" over an action, or "Sorts connus :" over a spell."""
    if not heading or statement.doubt:
        return
    label = all(term.plays(Role.LABEL, Role.CHANGE, Role.COLON) or term.is_fighter for term in heading)
    if any(term.plays(Role.HEDGE, Role.NOT, Role.CANCEL) for term in heading):
        statement.doubt = "unclear"
    elif number := _round_in(heading):
        statement.round = number
    elif statement.is_bare and not label:
        statement.weight, statement.doubt = Weight.FAINT, "story"
    elif label:
        statement.weight = Weight.FORMAL
        statement.corrects |= any(term.plays(Role.CHANGE) for term in heading)


def clauses_of(claims: list[Claim]) -> list[Clause]:
    return [clause for claim in claims for clause in claim.statement.clauses]
