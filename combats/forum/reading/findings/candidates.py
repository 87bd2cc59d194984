"""Weighs a statement: how much it looks like the action that its player means now, rather than the story."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..actions.interpreter import Interpreter
from ..actions.statements import Statement
from ..page.posts import Post, Zone
from ..phrasebook import PASS, Kind
from ..results import Doubt, Meaning
from ..roster import Roster
from ..text.sentences import Place, Sentence
from ..text.terms import Role
from .mentions import in_its_post

ENOUGH = 4
"""The weight of a story's last line, if it names both an action and its target."""
_ZONES = {Zone.MARGIN: Doubt.MARGIN, Zone.MAYBE_QUOTED: Doubt.QUOTED, Zone.BOX: Doubt.QUOTED}


@dataclass(frozen=True, eq=False)
class Candidate:
    statement: Statement
    meaning: Meaning
    weight: int

    @property
    def post(self) -> Post:
        return self.statement.post


def weigh(
    roster: Roster, fighter: int, statement: Statement, every: list[Statement], now: int | None
) -> Candidate:
    """`every` is all that is said of the fighter. `now` is the round, if it is known."""
    interpreter = roster.interpreters[fighter]
    post = [one for told in every if told.post is statement.post for one in told.sentences]
    before = post[: post.index(statement.first)]
    rest = (one for one in post[len(before) :] if one not in statement.sentences)
    after = [one for one in rest if one.line.zone != Zone.MARGIN]
    spells = {entry.name for entry in interpreter.entries_of(Kind.SPELL)}
    _add_context(statement, before, post, spells)
    meaning = in_its_post(roster, fighter, statement, _meaning(interpreter, statement))
    weight, doubt = _weight(statement, meaning, after), misplaced(statement, now)
    if not doubt and not meaning.refusal:
        doubt = statement.doubt or meaning.doubt or next(_doubts(statement, weight, before, after), None)
    return Candidate(statement, Meaning(meaning.queues, doubt) if doubt else meaning, weight)


def misplaced(statement: Statement, now: int | None) -> Doubt | None:
    """Why it may not be what the author says for this round."""
    post, line = statement.post, statement.sentences[-1].line
    if now and (statement.first.round or post.round) not in (None, now):
        return Doubt.OTHER_ROUND
    # People quote before they answer: a box that comes after their own words is a frame.
    framed = line.zone == Zone.BOX and post.lines[0].zone != Zone.BOX and post.headed
    # What follows a quote of another player is the author's if it names its fighter, or a spell that it has.
    signed = statement.named(Role.SUBJECT) == post.fighters or statement.has(Role.OWNED)
    after_a_quote = line.zone == Zone.MAYBE_QUOTED and post.quotes_a_player and signed
    return None if framed or after_a_quote else _ZONES.get(line.zone)


def _add_context(
    statement: Statement, before: list[Sentence], post: list[Sentence], spells: set[str]
) -> None:
    """A draft with no target may mean someone just named, or a friend whom the post is about."""
    recent = (one for one in before[-3:] if one.line is statement.first.line or one is before[-1])
    named = [one.named() for one in recent if one.named() - statement.post.fighters]
    cared = [one for pair in pairwise(post[-30:]) if any(one.has(Role.CARE) for one in pair) for one in pair]
    elsewhere = [one for one in post[-30:] if one not in statement.sentences]
    for draft in statement.drafts:
        if draft.has(Role.PRONOUN) and draft.nearby <= statement.post.fighters and named:
            draft.nearby = named[-1]
        elif draft.thing and not draft.has(Role.PRONOUN, Role.ONESELF, Role.TURNED):
            draft.roles |= {Role.NOUN for one in before[-1:] if one.has(Role.CARE) and one.has(Role.PRONOUN)}
            # One usually drinks a potion oneself, but a spell may well be for any friend in the post.
            about = cared + elsewhere if draft.thing.things & spells else cared
            about = about + before[-1:] if statement.corrects else about
            friends = (term for one in about for term in one.terms if not term.has(Role.FOE, Role.SELF))
            draft.nearby |= statement.post.quoted.union(*(term.fighters for term in friends))


def _meaning(interpreter: Interpreter, statement: Statement) -> Meaning:
    whole = interpreter.meaning(statement.drafts)
    # With room for one action only, it may be told twice, or stand beside a passing word.
    each = [(one, interpreter.meaning([one])) for one in statement.drafts[:6] if whole.doubt]
    sure = next((meaning for _draft, meaning in each if not meaning.doubt), None)
    if not sure or interpreter.has_room(sure.queues[0]):
        return whole
    meant = [(draft, one) for draft, one in each if not draft.has(Role.PASSING)] or each
    same = (one == sure or (not draft.targets and sure.queues[0] in one.queues) for draft, one in meant)
    return sure if all(same) else whole


def _weight(statement: Statement, meaning: Meaning, after: list[Sentence]) -> int:
    drafts, rest = statement.drafts, [one for one in after if not one.is_small_talk]
    terse = all(one.unknown <= 1 for one in statement.sentences)
    stated = statement.place >= Place.NOTE
    cues = [
        (2, all(one.line is statement.sentences[-1].line for one in rest)),
        (1, not rest),
        (2, len(meaning.queues) == 1 or any(draft.targets for draft in drafts)),
        (2, terse),
        (1, any(draft.thing for draft in drafts)),
        (1, statement.asserted.has(Role.SUBJECT, Role.ME)),
        (1, statement.has(Role.UNIT, Role.POINTS, Role.LABEL)),
        (4, statement.corrects and (stated or terse)),
        (-1 if stated or terse else -4, all(draft.has(Role.PASSING) for draft in drafts)),
        (-1, not any(draft.is_firm or draft.has(Role.WEAPON) for draft in drafts)),
        (-3, meaning.doubt == Doubt.NOT_OWNED and not stated),
    ]
    return statement.place + sum(weight for weight, holds in cues if holds)


def _doubts(
    statement: Statement, weight: int, before: list[Sentence], after: list[Sentence]
) -> Iterator[Doubt]:
    """Those that come from the rest of the post."""
    first, draft = statement.first, statement.drafts[0]
    line = [one for one in before + after if one.line is first.line]
    notes = [one for one in before if one in line or one.place >= max(statement.place, Place.SHORT_LINE)]
    if any(one.has(Role.PENDING) for one in notes):
        yield Doubt.UNDECIDED
    is_wordy = first.unknown > 1 and not statement.has(Role.SUBJECT, Role.ME, Role.ROUND)
    if draft.verb is PASS and (is_wordy or (line and statement.place < Place.NOTE)):
        yield Doubt.STORY
    suffered = (one for one in first.clauses if one not in statement.clauses and one.is_asserted)
    if not draft.thing and any(one.has(Role.FOE) and one.has(Role.OWNED) for one in suffered):
        yield Doubt.WHICH_ACTION  # "Le Loup A va tâter de mon Brasier, je frappe"
    if statement.place < Place.NOTE:
        yield from _doubts_of_a_story(statement, weight, before, after)


def _doubts_of_a_story(
    statement: Statement, weight: int, before: list[Sentence], after: list[Sentence]
) -> Iterator[Doubt]:
    first = statement.first
    if first.unknown > 1 and statement.post.closed_spoiler:
        yield Doubt.SPOILER
    is_armed = statement.drafts[0].targets and statement.has(Role.THING, Role.WEAPON)
    if first.unknown > 1 and (weight < (2 if is_armed else ENOUGH) or _is_idle(statement)):
        yield Doubt.STORY
    if _is_anothers(statement, before) or any(map(_states_something_else, before + after)):
        yield Doubt.STORY
    if any(one.has(Role.STUNT) and not _is_a_neighbours(statement, one) for one in after):
        yield Doubt.STORY


def _is_a_neighbours(statement: Statement, other: Sentence) -> bool:
    """With no header, a line that has another subject may be another player's post."""
    own, theirs = statement.named(Role.SUBJECT), other.named(Role.SUBJECT)
    apart = not statement.post.headed and other.line is not statement.first.line
    return bool(apart and own and theirs) and own.isdisjoint(theirs)


def _is_idle(statement: Statement) -> bool:
    """In a story, "le brasier" may be only a fire."""
    draft = statement.drafts[0]
    is_used = draft.verb or draft.targets or draft.has(Role.ONESELF, Role.TURNED, Role.PRONOUN, Role.MAGIC)
    return statement.place == Place.STORY and not (is_used or (draft.thing and draft.thing.has(Role.CAPITAL)))


def _is_anothers(statement: Statement, before: list[Sentence]) -> bool:
    """ "Nightmare s'élance. Il frappe le Loup A." """
    subjects = (term for one in before[-1:] for term in one.terms if term.has(Role.SUBJECT))
    is_signed = statement.has(Role.SUBJECT, Role.ME, Role.THING)
    is_open = statement.has(Role.SOMEONE, Role.UNKNOWN) and not is_signed
    return is_open and any(not term.has(Role.SELF, Role.FOE) for term in subjects)


def _states_something_else(one: Sentence) -> bool:
    """A summary with no action that the rules know outranks the story."""
    is_understood = one.is_small_talk or one.has(Role.HEAD, Role.ARROW, Role.CHANGE)
    is_understood |= not any(clause.is_asserted and clause.count(Role.UNKNOWN) > 1 for clause in one.clauses)
    return one.place == Place.SUMMARY and not is_understood
