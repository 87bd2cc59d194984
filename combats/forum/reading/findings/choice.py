"""Among all that is said of one fighter, which statement is its action, and whether to propose or ask."""

from typing import NamedTuple

from msgspec.structs import replace

from ..actions.interpreter import Interpreter
from ..actions.statements import Said, statements_in
from ..page.posts import Zone
from ..results import Doubt, Meaning
from ..roster import Roster
from ..text.sentences import Place, Sentence
from ..text.terms import Role
from .amendments import amendment, miscount
from .candidates import ENOUGH, Candidate, misplaced, weigh

_LOOK_BACK = 20


class Choice(NamedTuple):
    sentences: list[Sentence]
    meaning: Meaning


def choose(roster: Roster, fighter: int, said: Said) -> Choice | None:
    """The latest post's action wins."""
    interpreter, every = roster.interpreters[fighter], statements_in(said[-200:])
    # A player who lists every round means the last.
    now = roster.round or max(
        (one.first.round or 0 for one in every if one.post is every[-1].post), default=0
    )
    acts = [one for one in every if one.drafts][-_LOOK_BACK:]
    running = _in_the_running([weigh(roster, fighter, one, every, now) for one in acts], now)
    if not running:
        return None
    last = [one for one in reversed(running) if one.post is running[-1].post]
    best = max(last, key=_rank)
    best = next((one for one in last if _adds_nothing(best, one)), best)
    for rival in reversed(running):
        later = running.index(rival) > running.index(best)
        if rival is not best and _competes(interpreter, rival, best, later=later):
            return _either(interpreter, *((best, rival) if later else (rival, best)))
    action, meaning = best.statement, best.meaning
    remarks = [one for one in every[every.index(action) + 1 :] if not misplaced(one, None)]
    for remark in reversed([] if meaning.doubt else remarks):
        if amended := amendment(interpreter, action, meaning.queues[0], remark):
            return Choice(action.sentences + remark.sentences, amended)
    counted = None if meaning.doubt else miscount(interpreter, [action, *remarks[:5]], meaning.queues[0])
    return Choice(action.sentences, counted or meaning)


def _rank(one: Candidate) -> int:
    """With no header, each line may be a post of its own, so the last that is clear enough wins."""
    said = one.statement
    if said.post.headed or said.has(Role.LABEL, Role.CHANGE):
        return one.weight
    return min(one.weight, ENOUGH + 3) - bool(one.meaning.doubt and said.place < Place.NOTE)


def _in_the_running(candidates: list[Candidate], now: int | None) -> list[Candidate]:
    """Those of the last post that states an action, after the last sure one of the posts before."""
    weighty = [one for one in candidates if one.weight >= ENOUGH]
    own = [one for one in weighty if not misplaced(one.statement, now)]
    if own := [one for one in own if not _is_only_a_box(one, own)]:
        # Quotes and signatures do not compete with it, but a later post may hold a change in one.
        newer = (one for one in weighty[weighty.index(own[-1]) :] if one.post is not own[-1].post)
        weighty = own + [one for one in newer if one.meaning.doubt != Doubt.MARGIN]
    if not weighty:
        return [one for one in candidates if one.meaning.doubt != Doubt.MARGIN and one.weight > 0][-1:]
    last = [one for one in weighty if one.post is weighty[-1].post]
    return [one for one in weighty if not one.meaning.doubt and one not in last][-1:] + last


def _is_only_a_box(boxed: Candidate, candidates: list[Candidate]) -> bool:
    """A doubtful box beside the action describes the spell, or quotes someone."""
    if boxed.statement.first.line.zone != Zone.BOX or not boxed.meaning.doubt:
        return False
    sure = (one.statement for one in candidates if one.post is boxed.post and not one.meaning.doubt)
    return any(one.place and one.first.line.zone != Zone.BOX for one in sure)


def _adds_nothing(vague: Candidate, sure: Candidate) -> bool:
    """ "OOC: a plain attack" or "I am saving my spell", beside "Brann attacks Loup A"."""
    said, doubt = vague.statement, vague.meaning.doubt
    aimed = any(draft.targets or draft.has(Role.ONESELF) for draft in said.drafts)
    aimed |= (not doubt or said.has(Role.BODY)) and said.asserted.has(Role.AIMED, Role.PRONOUN)
    if aimed or said.corrects or sure.meaning.doubt or (sure.statement.first.unknown > 1 and not doubt):
        return False
    fits = doubt == Doubt.WHICH_TARGET and set(sure.meaning.queues) <= set(vague.meaning.queues)
    chatty = said.first.unknown > 1 and (bool(doubt) or said.has(Role.THING))
    place = sure.statement.place
    return (fits and place > Place.STORY) or (chatty and said.place <= max(place, Place.NOTE))


def _competes(interpreter: Interpreter, rival: Candidate, best: Candidate, *, later: bool) -> bool:
    this, that, sure = rival.statement, best.statement, not rival.meaning.doubt
    room = not best.meaning.doubt and interpreter.has_room(best.meaning.queues[0])
    if rival.meaning.queues == best.meaning.queues:  # twice, or the story and its summary?
        return room and sure and this.place == that.place > Place.STORY and this.post is that.post
    is_one_post = this.post.headed or later or room or this.first.line is that.first.line
    if this.post is not that.post or not is_one_post:
        is_clear = not best.meaning.doubt and best.weight >= ENOUGH + 3
        same_author = that.post.fighters or this.post.poster == that.post.poster
        return not (is_clear and same_author and (that.drafts[0].is_firm or that.has(Role.AIMED)))
    if _adds_nothing(rival, best) or (that.corrects and not later):
        return False
    if later:
        return sure or this.corrects or rival.weight >= best.weight - 1 or _strikes_another(rival, best)
    sure |= rival.meaning.doubt == Doubt.UNCLEAR and this.has(Role.BODY)  # a blow, even if loosely told
    if not sure and (this.place < Place.NOTE or not any(draft.targets for draft in this.drafts)):
        return False
    if sure and not best.meaning.doubt and not this.has(Role.PASSING):
        each_casts = all(one.drafts[-1].thing and one.drafts[-1].targets for one in (this, that))
        if each_casts or _strikes_another(rival, best):
            return True
    return rival.weight >= best.weight - (4 if this.place >= that.place > Place.STORY else 1)


def _strikes_another(rival: Candidate, best: Candidate) -> bool:
    """The same action on another target: the story strikes one foe, and the summary another."""
    if len(rival.meaning.queues) != 1 or best.meaning.doubt or rival.statement.has(Role.PASSING):
        return False
    if any(one.has(Role.HEAD) and one.has(Role.STUNT) for one in rival.statement.clauses):
        return False  # "attaque le Loup A du regard"
    stated = best.meaning.queues[0][0]
    return replace(rival.meaning.queues[0][-1], target=stated.target) == stated


def _either(interpreter: Interpreter, first: Candidate, second: Candidate) -> Choice:
    """Two statements may be a change of mind or, if the rules leave room, one turn."""
    both = interpreter.meaning(first.statement.drafts + second.statement.drafts)
    together = [] if both.refusal or first.post is not second.post else both.queues
    together += interpreter.repeated(together[0]) if together and first.meaning == second.meaning else []
    queues = interpreter.allowed([*together, *second.meaning.queues, *first.meaning.queues])
    doubt = second.meaning.doubt if second.meaning.doubt and not second.meaning.refusal else Doubt.TWO_ACTIONS
    return Choice(first.statement.sentences + second.statement.sentences, Meaning(queues, doubt))
