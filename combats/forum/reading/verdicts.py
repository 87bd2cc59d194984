"""Among all that a page says of one fighter, what to propose and what to ask. The latest action wins."""

from dataclasses import dataclass

from .afterthoughts import AFTERTHOUGHTS, ORDER
from .amendments import amendment
from .claims import Claim, clauses_of
from .meanings import MAX_ANSWERS, Interpreter, Meaning, Queue
from .receivers import names_no_receiver
from .statements import Weight

_LOOK_BACK = 12


@dataclass(frozen=True)
class Verdict:
    claims: list[Claim]
    """The lines to show."""
    meaning: Meaning


def verdicts(interpreter: Interpreter, claims: list[Claim]) -> list[Verdict]:
    orders = [claim for claim in claims if claim.statement.doubt == ORDER]
    found = _on_actions(interpreter, [claim for claim in claims if claim.statement.doubt != ORDER])
    shown = {claim.place for verdict in found if verdict.meaning.doubt for claim in verdict.claims}
    return [*found, *(Verdict([one], Meaning([], ORDER)) for one in orders[-1:] if one.place not in shown)]


def _on_actions(interpreter: Interpreter, claims: list[Claim]) -> list[Verdict]:
    sure = [index for index, claim in enumerate(claims) if not claim.statement.doubt]
    if not sure:
        doubts = [claim for claim in claims if claim.statement.weight > Weight.DENIAL]
        return [_doubted(interpreter, max(doubts, key=_promise))] if doubts else []
    verdict = _latest(interpreter, [claims[index] for index in sure[-_LOOK_BACK:]])
    later = claims[sure[-1] + 1 :]
    for claim in reversed(later):
        if claim.statement.doubt in AFTERTHOUGHTS:
            clauses = clauses_of(verdict.claims)
            if amended := amendment(interpreter, claim.statement, clauses, verdict.meaning.queues):
                return [Verdict([*verdict.claims, claim], amended)]
        elif _unsettles(interpreter, claim, verdict):
            doubted = _doubted(interpreter, claim).meaning
            answers = [] if claim.statement.doubt == "withdrawn" else doubted.queues
            return [_ask([*verdict.claims, claim], doubted.doubt, answers, verdict.meaning.queues)]
    # Another player's word does not undo the fighter's own, but the GM should hear of it.
    hearsay = [_doubted(interpreter, one) for one in later[-1:] if one.statement.doubt == "other_author"]
    return [verdict, *(one for one in hearsay if one.meaning.queues != verdict.meaning.queues)]


def _promise(claim: Claim) -> tuple[int, int, int, int]:
    weight = claim.statement.weight
    return weight > Weight.FAINT, claim.place[0], weight, claim.place[1]


def _doubted(interpreter: Interpreter, claim: Claim) -> Verdict:
    statement = claim.statement
    if not statement.clauses:
        return Verdict([claim], Meaning([], statement.doubt))
    meaning = interpreter.meaning(statement.clauses)
    vaguer = statement.doubt == "unclear" and meaning.doubt in ("which_target", "not_owned")
    return Verdict([claim], Meaning(meaning.queues, meaning.doubt if vaguer else statement.doubt))


def _ask(claims: list[Claim], doubt: str, *answers: list[Queue]) -> Verdict:
    queues = list(dict.fromkeys(queue for some in answers for queue in some))
    return Verdict(claims, Meaning(queues[:MAX_ANSWERS], doubt))


def _unsettles(interpreter: Interpreter, later: Claim, verdict: Verdict) -> bool:
    statement, queues = later.statement, verdict.meaning.queues
    elsewhere = later.place[0] > verdict.claims[-1].place[0]
    if statement.weight == Weight.DENIAL:
        named = statement.clauses[0].target
        targets = {action.target for queue in queues for action in queue}
        kinds = {action.do for queue in queues for action in queue}
        verb = statement.clauses[0].verb
        return bool(verb and kinds & set(verb.does)) and (not named or bool(named.fighters & targets))
    if statement.doubt in ("withdrawn", "spoiler"):
        return True
    if statement.weight == Weight.FAINT:
        # "Je m'occupe du Loup B."
        named = statement.clauses[0].target if elsewhere and statement.first_person and later.is_own else None
        others = named.fighters - {action.target for queue in queues for action in queue} if named else ()
        return any(interpreter.state.fighter(one).side != interpreter.fighter.side for one in others)
    outranked = verdict.claims[-1].statement.weight > statement.weight
    if outranked and not (elsewhere or statement.corrects):
        return False
    return interpreter.meaning(statement.clauses).queues != queues


def _latest(interpreter: Interpreter, sure: list[Claim]) -> Verdict:
    chain = [sure.pop()]
    while sure and _follows(chain[0], sure[-1]):
        chain.insert(0, sure.pop())
    if sure and chain[0].statement.corrects:
        # "Soin → Brann", then "EDIT : Carapace".
        targets = [one.target.fighters for one in sure[-1].statement.clauses if one.target]
        for clause in filter(names_no_receiver, clauses_of(chain)):
            clause.receivers = clause.receivers.union(*targets)
    meaning = interpreter.meaning(clauses_of(chain))
    if meaning.doubt:
        return _as_one_turn(interpreter, sure, Verdict(chain, meaning)) if sure else Verdict(chain, meaning)
    if chain[0].statement.ordinal > 1 or (sure == [] and len(chain) == _LOOK_BACK):
        return _ask(chain, "sequel", meaning.queues)
    if not sure or chain[0].statement.corrects:
        return Verdict(chain, meaning)
    earlier = interpreter.meaning(sure[-1].statement.clauses)
    if earlier.queues == meaning.queues and not _may_add_up(chain[0], sure[-1]):
        return Verdict(chain, meaning)
    verdict = _as_one_turn(interpreter, sure, Verdict(chain, meaning))
    if (
        not verdict.meaning.doubt
        and earlier.queues != meaning.queues
        and _is_no_match_for(chain[0], sure[-1])
    ):
        return _ask([sure[-1], *chain], "two_actions", meaning.queues, earlier.queues)
    return verdict


def _may_add_up(claim: Claim, earlier: Claim) -> bool:
    """The same action twice, unless the story tells it and a line for the GM sums it up."""
    return claim.post is earlier.post and earlier.statement.weight >= claim.statement.weight


def _follows(claim: Claim, earlier: Claim) -> bool:
    """Whether two lines are items of one list."""
    this, that = claim.statement, earlier.statement
    if this.ordinal > 1:
        return this.ordinal == (that.ordinal or 1) + 1
    next_line = claim.post is earlier.post and claim.place[1] - earlier.place[1] <= 1
    return this.listed and next_line and not this.corrects


def _is_no_match_for(claim: Claim, earlier: Claim) -> bool:
    """Whether the later line is too slight, or by the wrong hand, to replace the other unasked."""
    this, that = claim.statement, earlier.statement
    if claim.post is earlier.post:
        same_line = claim.place == earlier.place
        return same_line or this.weight < that.weight or (this.is_bare and that.weight == Weight.FORMAL)
    if not claim.is_own and (earlier.is_own or claim.post.poster != earlier.post.poster):
        return earlier.post.headed
    return this.is_vague and this.weight < Weight.FORMAL


def _as_one_turn(interpreter: Interpreter, before: list[Claim], verdict: Verdict) -> Verdict:
    """Two lines of a post may be a change of mind or, if the rules leave room, two actions."""
    first, last = verdict.claims[0], before[-1]
    apart = last.statement.weight < first.statement.weight and first.place[1] - last.place[1] > 1
    if last.post is not first.post or apart or first.statement.corrects:
        return verdict
    earlier = interpreter.meaning(last.statement.clauses)
    if not (earlier.doubt or verdict.meaning.doubt):
        old, new = set(earlier.queues[0]), set(verdict.meaning.queues[0])
        if old < new or (old == new and not _may_add_up(first, last)):
            return verdict
    in_post = [claim for claim in before if claim.post is first.post]
    for start in range(len(in_post)):
        claims = [*in_post[start:], *verdict.claims]
        together = interpreter.meaning(clauses_of(claims))
        if together.doubt != "refused" and any(len(queue) >= len(claims) for queue in together.queues):
            return _ask(claims, "two_actions", together.queues, verdict.meaning.queues)
    return verdict
