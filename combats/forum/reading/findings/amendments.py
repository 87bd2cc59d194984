"""What follows an action and changes it, or puts it in doubt: "EDIT : plutôt le B", "j'annule"."""

from msgspec.structs import replace

from ..actions.interpreter import Interpreter
from ..actions.statements import Statement
from ..results import Doubt, Meaning, Queue
from ..text.sentences import Place
from ..text.terms import Role


def amendment(interpreter: Interpreter, action: Statement, queue: Queue, remark: Statement) -> Meaning | None:
    in_its_post, in_its_line = remark.post is action.post, remark.first.line is action.sentences[-1].line
    if remark.has(Role.PENDING) and not remark.has(Role.OTHER_TIME) and in_its_post:
        is_story = remark.place == Place.STORY and action.place == Place.SUMMARY
        return None if is_story else Meaning([queue], Doubt.UNDECIDED)
    corrects_it = remark.corrects and (in_its_line or not in_its_post)
    if not remark.clauses or (remark.place == Place.STORY and not corrects_it):
        return None
    usual = interpreter.usual_targets(queue[-1]) - {one.target for one in queue}
    others = sorted(usual & remark.asserted.named(Role.AIMED) - {interpreter.fighter.id})
    # Those nearest in the roster first, since Loup B is listed beside Loup A.
    likely = others or sorted(usual, key=lambda one: abs(one - queue[-1].target))[:4]
    changed = interpreter.allowed(_aimed_at(queue, one) for one in likely)
    if remark.has(Role.CANCEL) or _denies(interpreter, remark, queue):
        return Meaning([queue, *changed], Doubt.WITHDRAWN)
    if remark.has(Role.AGAIN, Role.TIMES) and remark.count(Role.UNKNOWN) <= 2 and interpreter.has_room(queue):
        more = [queue + _aimed_at(queue[-1:], one) for one in others] or interpreter.repeated(queue)
        return Meaning(interpreter.allowed([*more, queue]), Doubt.REPEATED)
    if remark.drafts:
        return None
    restated = not in_its_post and _restates(remark)
    outdone = action.place < Place.NOTE <= remark.place and remark.has(Role.STUNT)
    otherwise = Meaning([queue], Doubt.TWO_ACTIONS) if restated or outdone else None
    return _retargeting(remark, queue, changed, names_one=bool(others)) or otherwise


def _restates(remark: Statement) -> bool:
    """ "Action : je protège Ysée", "Ah non, je grimpe": a later post, with nothing that the rules know."""
    if remark.has(Role.COURTESY, Role.UNIT, Role.STOCK):
        return False
    is_titled = remark.place == Place.SUMMARY and remark.has(Role.UNKNOWN, Role.STUNT)
    return is_titled or (remark.corrects and remark.has(Role.ME, Role.SELF))


def _retargeting(remark: Statement, queue: Queue, changed: list[Queue], *, names_one: bool) -> Meaning | None:
    """`changed` is the action on other targets: those that the remark names, if it `names_one`."""
    sentence, stated = remark.first, remark.place >= Place.NOTE
    starred, brief = sentence.line.text.count("*") == 1, sentence.unknown <= (0 if stated else 1)
    proofreads = remark.has(Role.COURTESY) and not remark.has(Role.NAME)
    opens = sentence.terms[0].has(Role.CHANGE) and not proofreads
    changes = (opens or (remark.corrects and names_one)) and (stated or brief or (opens and names_one))
    is_plain = not sentence.unknown and not remark.has(Role.QUERY, Role.MAYBE, Role.IF)
    if (changes or starred) and is_plain and names_one and len(changed) == len(queue) == 1:
        return Meaning(changed)
    loosely = (brief and remark.has(Role.OTHER)) or (starred and remark.has(Role.COURTESY))
    hints = (brief or starred or remark.has(Role.TARGET)) if names_one else loosely
    return Meaning([*changed, queue], Doubt.AMENDED) if changes or hints else None


def _aimed_at(queue: Queue, target: int) -> Queue:
    return tuple(replace(one, target=target) if one.target == queue[-1].target else one for one in queue)


def _denies(interpreter: Interpreter, remark: Statement, queue: Queue) -> bool:
    kinds, targets = set(map(interpreter.kind, queue)), {action.target for action in queue}
    for clause in (one for one in remark.clauses if one.has(Role.NOT) and not one.is_set_aside):
        same_kind = any(one.verb and not one.verb.weak and one.verb.does[0] in kinds for one in clause.terms)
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
        only_some_are_priced = len(spent) < len(set(actions)) and sum(spent) <= points[0]
        return points[0] in (sum(spent), *spent[-1:]) or only_some_are_priced

    longer.sort(key=lambda one: not adds_up(one))
    return None if adds_up(queue) else Meaning(interpreter.allowed([*longer, queue]), Doubt.POINTS)
