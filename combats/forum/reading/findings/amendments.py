"""What follows an action and changes it, or puts it in doubt: "EDIT : plutôt le B", "j'annule"."""

from msgspec.structs import replace

from ..actions.interpreter import Interpreter
from ..actions.statements import Statement
from ..results import Doubt, Meaning, Queue
from ..text.sentences import Place
from ..text.terms import Role


def amendment(interpreter: Interpreter, action: Statement, queue: Queue, remark: Statement) -> Meaning | None:
    sentence, stated, target = remark.first, remark.place >= Place.NOTE, queue[-1].target
    if remark.has(Role.PENDING) and not remark.has(Role.OTHER_TIME) and remark.post is action.post:
        return Meaning([queue], Doubt.UNDECIDED) if remark.place or action.place < Place.SUMMARY else None
    if not remark.clauses or not (
        remark.place or (remark.corrects and sentence.line is action.sentences[-1].line)
    ):
        return None
    usual = interpreter.usual_targets(queue[-1]) - {one.target for one in queue}
    others = sorted(usual & remark.asserted.named(Role.AIMED) - {interpreter.fighter.id})
    # Those nearest in the roster first, since Loup B is listed beside Loup A.
    likely = others or sorted(usual, key=lambda one: abs(one - target))[:4]
    changed = interpreter.allowed(_aimed_at(queue, one) for one in likely)
    if remark.has(Role.CANCEL) or _denies(remark, queue):
        return Meaning([queue, *changed], Doubt.WITHDRAWN)
    if (
        interpreter.has_room(queue)
        and remark.has(Role.AGAIN, Role.TIMES)
        and sentence.count(Role.UNKNOWN) <= 2
    ):
        more = [queue + _aimed_at(queue[-1:], one) for one in others] or interpreter.repeated(queue)
        return Meaning(interpreter.allowed([*more, queue]), Doubt.REPEATED)
    if remark.drafts:
        return None
    starred = sentence.line.text.count("*") == 1
    brief = sentence.unknown <= (0 if stated else 1)
    opens = sentence.terms[0].has(Role.CHANGE) and not (
        remark.has(Role.COURTESY) and not remark.has(Role.NAME)
    )
    changes = (opens or (remark.corrects and bool(others))) and (stated or brief)
    settled = (changes or starred) and len(others) == len(changed) == len(queue) == 1
    if settled and not sentence.unknown and not remark.has(Role.QUERY, Role.MAYBE, Role.IF):
        return Meaning(changed)
    if (
        changes
        or (others and (brief or starred or remark.has(Role.TARGET)))
        or (remark.has(Role.OTHER) and brief)
    ):
        return Meaning([*changed, queue], Doubt.AMENDED)
    restated = remark.post is not action.post and remark.place == Place.SUMMARY and not sentence.is_small_talk
    if restated or (stated and action.place < Place.NOTE and remark.has(Role.STUNT)):
        return Meaning([queue], Doubt.TWO_ACTIONS)
    return None


def _aimed_at(queue: Queue, target: int) -> Queue:
    return tuple(replace(one, target=target) if one.target == queue[-1].target else one for one in queue)


def _denies(remark: Statement, queue: Queue) -> bool:
    kinds, targets = {action.do for action in queue}, {action.target for action in queue}
    for clause in (one for one in remark.clauses if one.has(Role.NOT) and not one.is_set_aside):
        same_kind = any(
            term.verb and not term.verb.weak and term.verb.does[0] in kinds for term in clause.terms
        )
        about_it = clause.named(Role.AIMED) & targets if clause.has(Role.AIMED) else same_kind
        if clause.count(Role.UNKNOWN) < 2 and (about_it or clause.has(Role.ONESELF)):
            return True
    return False


def miscount(interpreter: Interpreter, said: list[Statement], queue: Queue) -> Meaning | None:
    """ "Attaque (3 PA)" is three attacks, or one by a player who has three points."""
    longer, closing = interpreter.repeated(queue), said[0].clauses[-1]
    if longer and len(queue) == 1 and closing.has(Role.AGAIN) and closing.link in (Role.AND, Role.THEN):
        return Meaning([*longer, queue], Doubt.REPEATED)
    terms = [term for statement in said for term in statement.terms]
    spent, left = ([abs(term.number) for term in terms if term.has(role)] for role in (Role.COST, Role.LEFT))

    def adds_up(actions: Queue) -> bool:
        points = interpreter.phrasebook.points(interpreter.state, interpreter.fighter, actions)
        if not points or left:
            return not points or left[-1] == points[1]
        return points[0] in (sum(spent), *spent[-1:]) or (
            len(spent) < len(set(actions)) and sum(spent) <= points[0]
        )

    longer.sort(key=lambda one: not adds_up(one))
    return None if adds_up(queue) else Meaning(interpreter.allowed([*longer, queue]), Doubt.POINTS)
