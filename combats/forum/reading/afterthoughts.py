"""Words that amend an action without saying it again: "EDIT : plutôt le B", "×3". Only ever asked about."""

from .clauses import IN_TURN, KEEPS, POINTS, Clause, count_at, tags_in
from .lexicon import NAME, Term
from .statements import Statement, Weight
from .vocabulary import Role

AFTERTHOUGHTS = ("amended", "repeated", "followed", "counted", "order")
AMENDED, REPEATED, FOLLOWED, COUNTED, ORDER = AFTERTHOUGHTS
_SHORT = 12
_EDIT_LABELS = (
    *("edit", "edit 2", "edit2", "edition", "correction", "rectification"),
    *("erratum", "update", "changement", "maj", "eta"),
)
_ASIDES = ("ps", "hrp", "hj", "ooc", "hors rp", "hors jeu")
_LEFT = (*KEEPS, "reste", "restant", "restants", "left", "remaining")
_MARKS = (Role.OPEN, Role.CLOSE, Role.COLON, Role.DASH, Role.COMMA, Role.STOP, Role.BULLET)


def afterthought_in(sentence: list[Term]) -> list[Statement]:
    words = [term for term in sentence if not term.plays(*_MARKS, Role.LABEL)]
    if not words or sentence[0].key in ("–", "—"):  # a line of dialogue
        return []
    named = frozenset[int]().union(*(term.fighters for term in words), tags_in(sentence))
    clause = Clause(target=Term(naming=NAME, fighters=named) if named else None)
    counts = (term.times or count_at(words, place) for place, term in enumerate(words))
    clause.times = next(filter(None, counts), 0)
    clause.asides = [(term.aside, term.aside.value) for term in words if term.aside and term.aside.value][:1]
    if _is_an_order(words):
        doubt = ORDER
    elif _take_points(words, clause):
        doubt = COUNTED
    elif _repeats(words, clause):
        doubt = REPEATED
    elif words[0].key in IN_TURN and (verb := next((term.verb for term in words[1:3] if term.verb), None)):
        doubt, clause.verb = FOLLOWED, verb
        clause.thing = next((term for term in words if term.things and not term.verb), None)
    elif _is_an_edit(words, clause) or _amends(sentence, words, clause):
        doubt = AMENDED
    else:
        return []
    changes = any(term.plays(Role.CHANGE, Role.NOT, Role.OTHER, Role.MISTAKE) or term.aside for term in words)
    return [Statement([clause], weight=Weight.DENIAL, doubt=doubt, is_reminder=not changes)]


def _is_an_order(words: list[Term]) -> bool:
    """ "Défense : parade", "Si on m'attaque, j'esquive"; not "Il esquive une branche"."""
    if len(words) > _SHORT or not any(term.plays(Role.ORDER) for term in words):
        return False
    if len(words) < 4 and not (words[0].plays(Role.SOMEONE) or any(term.is_fighter for term in words)):
        return True
    return words[0].plays(Role.ORDER, Role.ME) or any(term.plays(Role.CONDITION, Role.UNIT) for term in words)


def _take_points(words: list[Term], clause: Clause) -> bool:
    """ "Coût : 3 PA", "Je garde 1 PA"; not the gauge "PA : 4/4"."""
    keys = {term.key for term in words}
    numbers = [term.number for term in words if term.number is not None]
    if len(words) > _SHORT or len(numbers) != 1 or keys.isdisjoint(POINTS):
        return False
    if keys.isdisjoint(_LEFT):
        clause.points = numbers[0]
    else:
        clause.kept = numbers[0]
    return True


def _repeats(words: list[Term], clause: Clause) -> bool:
    again = clause.times or any(term.plays(Role.AGAIN) for term in words)
    next_target = clause.target and words[0].key in IN_TURN and not any(term.verb for term in words)
    return bool(count_at(words, 0) or ((again or next_target) and _is_terse(words)))


def _is_terse(words: list[Term]) -> bool:
    """It has no word of a story."""
    return len(words) <= _SHORT and all(
        term.roles or term.is_fighter or term.tagged or term.times or term.verb or term.aside
        for term in words
    )


def _is_an_edit(words: list[Term], clause: Clause) -> bool:
    """Whatever follows "EDIT", unless it is only about the spelling or the layout."""
    if words[0].key not in _EDIT_LABELS or len(words) == 1:
        return False
    if clause.target or clause.times or any(term.plays(Role.OTHER) for term in words):
        return True
    if any(term.plays(Role.PROOFREADING) for term in words):
        return False
    return not words[1].plays(Role.COURTESY) or any(term.plays(Role.CHANGE) for term in words[1:])


def _amends(sentence: list[Term], words: list[Term], clause: Clause) -> bool:
    other = any(term.plays(Role.OTHER) for term in words)
    changes = any(term.plays(Role.CHANGE) or term.key in ("non", "no", "nope") for term in words)
    if tags_in(sentence):
        return changes or len(words) <= _SHORT
    slips = any(term.plays(Role.MISTAKE) for term in words)
    if not _is_terse(words):
        # "PS : mettez le Loup B", "il est mort, la louve alors"
        aside = any(term.key in _ASIDES for term in sentence[:2])
        concludes = len(words) > 1 and words[-2].is_fighter and words[-1].key in ("alors", "donc", "then")
        if clause.target and (aside or slips or concludes):
            return True
        # "Je me suis trompé de cible", "tout compte fait je prends l'autre"
        speaks = any(term.plays(Role.ME) for term in words) and len(words) <= 2 * _SHORT
        return speaks and (slips or (changes and other))
    if any(term.verb for term in words):
        return other
    if any(term.plays(Role.COURTESY, Role.PROOFREADING) for term in words):
        return bool(other or slips or clause.target)
    return bool(changes or other or slips or clause.target or clause.asides)
