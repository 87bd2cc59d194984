"""A stance given in a post: "Défense : parade", "si on me vise, j'esquive"."""

from itertools import pairwise

from ..actions.statements import Said, Statement
from ..results import Answer, Doubt, Finding
from ..text.clauses import Clause
from ..text.sentences import Place, Sentence
from ..text.terms import Role, Term
from .candidates import misplaced


def stance_in(said: Said, fighter: int, now: int | None) -> Finding | None:
    """The last one. `now` is the round, if it is known."""
    denials: list[Sentence] = []
    for sentence, clauses in reversed(said):
        about = [one for one in clauses if one.has(Role.STANCE) and not one.is_set_aside]
        stances = dict.fromkeys(stance for one in about for stance in _ordered_in(one))
        if stances and sentence.place:
            doubt = misplaced(Statement([sentence], clauses), now) or (Doubt.WITHDRAWN if denials else None)
            if not doubt and (len(stances) > 1 or not _is_an_order(sentence, about[-1])):
                doubt = Doubt.WHICH_STANCE
            answers = [Answer(fighter, stance=one) for one in stances]
            return Finding(fighter, [sentence, *denials[-1:]], answers, doubt)
        denials += [sentence for one in about if one.has(Role.NOT, Role.CANCEL)]
    return None


def _ordered_in(clause: Clause) -> list[str]:
    """ "Elle esquive une branche" is the story."""
    if clause.has(Role.NOT, Role.CANCEL, Role.AIMED) or clause.count(Role.UNKNOWN) > 2:
        return []
    pairs = pairwise([*clause.terms, Term()])
    return [term.stance for term, after in pairs if term.stance and not after.has(Role.ARTICLE)]


def _is_an_order(sentence: Sentence, clause: Clause) -> bool:
    """Unlike "belle esquive !" or "elle esquive"."""
    if sentence.has(Role.QUERY, Role.MAYBE):
        return False
    is_bare = not clause.has(Role.UNKNOWN, Role.SOMEONE, Role.SUBJECT, Role.COURTESY)
    is_stated = clause.has(Role.ME) and sentence.place >= Place.NOTE
    return is_bare or is_stated or sentence.has(Role.IF, Role.POINTS)
