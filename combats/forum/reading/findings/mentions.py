"""What the rest of a post names, even in its dialogue, may settle an action or cast doubt on it."""

import re
from dataclasses import replace
from itertools import chain

from ..actions.interpreter import Interpreter
from ..actions.statements import Statement
from ..page.posts import Zone
from ..phrasebook import DRINK, SUPPLIES, Kind
from ..results import Doubt, Meaning
from ..roster import Roster
from ..text.clauses import Clause
from ..text.sentences import Place
from ..text.terms import Role, Term

_MAX_LINES, _MAX_LINE = 20, 1500
Story = list[list[Clause]]
"""The sentences of a post, down to the end of a statement."""


def in_its_post(roster: Roster, fighter: int, statement: Statement, meaning: Meaning) -> Meaning:
    is_settled = not meaning.doubt and statement.place >= Place.NOTE
    if is_settled or meaning.doubt not in (None, Doubt.WHICH_TARGET) or not meaning.queues:
        return meaning
    interpreter, story = roster.interpreters[fighter], _story(roster, statement)
    action = meaning.queues[0][-1]
    others = interpreter.usual_targets(action) - {fighter}
    names = [some for sentence in story if (some := _names(sentence, others))]
    kind = interpreter.kind(action)
    # With no word for its target, an item may be for oneself whoever is named.
    if meaning.doubt and names and (kind is not Kind.ITEM or statement.has(Role.PRONOUN, Role.NOUN)):
        meaning = _aimed(statement, meaning, names, is_care=others <= interpreter.friends)
    if meaning.doubt:
        return meaning
    if kind not in SUPPLIES and statement.place < Place.NOTE and not statement.has(Role.PLAIN, Role.THING):
        return _with_a_spell(interpreter, statement, meaning, story)
    if action.target == fighter and _may_be_for_a_friend(statement, kind, bool(names)):
        return Meaning([*interpreter.open_on(others), *meaning.queues], Doubt.WHICH_TARGET)
    return meaning


def _story(roster: Roster, statement: Statement) -> Story:
    story: Story = []
    own, last = statement.sentences[-1].line.text, statement.clauses[-1].terms[-1]
    for line in [line for line in statement.post.lines if line.zone != Zone.MARGIN][-_MAX_LINES:]:
        is_last = own.endswith(line.text)
        text = own[: last.start + len(last.text)] if is_last else line.text
        for sentence in re.split('[.!?«»“”"]', text[-_MAX_LINE:]):
            story.append(roster.clauses_in(sentence, statement.post.fighters))
        if is_last:
            break
    return story


def _names(sentence: list[Clause], among: frozenset[int]) -> list[frozenset[int]]:
    clauses = (clause for clause in sentence if not clause.has(Role.STUNT))  # "il fuit le Loup A"
    terms = (term for clause in clauses for term in clause.terms if not term.has(Role.FALLEN))
    return [term.fighters & among for term in terms if term.fighters & among]


def _aimed(
    statement: Statement, meaning: Meaning, names: list[list[frozenset[int]]], *, is_care: bool
) -> Meaning:
    """ "Le Loup B boite. Elle lance Brasier sur la bête." `names` are by sentence."""
    draft = statement.drafts[0]
    # A summary that names nobody may well mean oneself.
    for_oneself = (draft.has(Role.TURNED) or statement.place >= Place.NOTE) and not draft.has(Role.PRONOUN)
    if not _points_back(statement) or (is_care and (for_oneself or draft.verb is DRINK)):
        return meaning
    # A foe who is spoken of again is the last one named. A friend may be named only in passing.
    is_recalled = not is_care and (draft.targets or draft.has(Role.PRONOUN, Role.NOUN))
    meant = frozenset.intersection(*chain(*names[-1:] if is_recalled else names), *draft.targets)
    queues = [queue for queue in meaning.queues if {queue[-1].target} == meant]
    return Meaning(queues) if len(queues) == 1 else meaning


def _points_back(statement: Statement) -> bool:
    """Unlike "sur l'autre", "sur le plus proche" or "sur le pont, pour arrêter la louve"."""
    draft, terms = statement.drafts[0], statement.terms
    rest = Clause(terms=terms[next((at for at, term in enumerate(terms) if term.has(Role.HEAD)), 0) :])
    if len(statement.drafts) > 1 or len(draft.targets) > 1 or draft.has(Role.ONESELF, Role.PASSING):
        return False
    return not (rest.has(Role.OTHER, Role.ANYONE, Role.ONESELF) or (rest.has(Role.FOE) and not draft.targets))


def _with_a_spell(interpreter: Interpreter, statement: Statement, blow: Meaning, story: Story) -> Meaning:
    """ "— Lame d'ombre ! Et il tranche le Loup A." """
    clauses = (one for one in chain(*story) if one.is_asserted and not one.has(Role.PRETEND, Role.MAYBE))
    things = [term for one in clauses for term in one.terms if _is_own(term)]
    if not things:
        return blow
    target = frozenset({blow.queues[0][-1].target})
    spell = interpreter.meaning(
        [replace(statement.drafts[-1], verb=None, thing=things[-1], targets=[target])]
    )
    return Meaning([*([] if spell.doubt else spell.queues), *blow.queues], Doubt.WHICH_ACTION)


def _is_own(term: Term) -> bool:
    return {Role.THING, Role.OWNED, Role.WHOLE} <= term.roles


def _may_be_for_a_friend(statement: Statement, kind: Kind | str, names_one: bool) -> bool:
    """For care that was taken to be for oneself."""
    draft = statement.drafts[-1]
    if draft.targets or draft.has(Role.ONESELF, Role.TURNED):
        return False
    if kind is Kind.SPELL:
        return names_one or statement.has(Role.PRONOUN)
    return names_one and draft.has(Role.INDIRECT) and draft.has(Role.ONTO)
