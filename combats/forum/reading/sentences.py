"""Reads the sentences of a line. One is sure only if every word of it is understood."""

from collections.abc import Iterator

from .afterthoughts import afterthought_in
from .clauses import clauses_in, tags_in
from .lexicon import NAME, Term
from .statements import Statement, Weight
from .suspicions import suspected_in
from .vocabulary import Role

_LONGEST = 400
_BRIEF = 25
_TELLING = {Role.CANCEL, Role.LABEL, Role.CHANGE}
_EDGES = (Role.OPEN, Role.CLOSE, Role.COLON, Role.DASH, Role.COMMA, Role.ARROW, Role.BULLET, Role.STOP)


def statements_in(terms: list[Term]) -> list[Statement]:
    telling = (one.is_fighter or one.things or one.verb or one.echo or one.roles & _TELLING for one in terms)
    if len(terms) > _BRIEF and not any(telling):
        return []
    sentences = list(_sentences(terms))
    found: list[Statement] = []
    for sentence in filter(None, sentences):
        follows = bool(found) and not found[-1].doubt
        if statement := _understood(sentence, alone=len(sentences) == 1):
            found.append(statement)
        else:
            if follows and _takes_back(sentence):
                found[-1].doubt = "unclear"
            found += _with_its_start(suspected_in(sentence), sentence)
        # Deep in a paragraph, "Non." and "Encore." are the story's.
        stands_out = follows or len(terms) <= _BRIEF or any(one.plays(Role.CHANGE) for one in sentence)
        if stands_out and (not statement or (statement.is_vague and statement.doubt)):
            found += afterthought_in(sentence)
    return found


def story_in(terms: list[Term]) -> Iterator[list[Term]]:
    """The sentences that are not plainly someone's action."""
    for sentence in _sentences(terms):
        statement = _understood(sentence, alone=True)
        if not statement or not (statement.subject or statement.weight == Weight.FORMAL):
            yield sentence


def _with_its_start(suspected: list[Statement], sentence: list[Term]) -> list[Statement]:
    """If a sentence starts with several actions, they are its likeliest answer."""
    if len(suspected) == 1 and len(sentence) <= _LONGEST and suspected[0].doubt == "unclear":
        start = _read_labels(Statement(), sentence, 0)
        clauses, _rest = clauses_in(sentence[max(_read_subject(Statement(), sentence, start), start) :])
        if sum(clause.times for clause in clauses) > 1:
            suspected[0].clauses = clauses
    return suspected


def continues(above: list[Term], terms: list[Term]) -> bool:
    """Whether the line only ends the one above: "Cible : Loup B", "sinon le Loup A", "(s'il est debout)"."""
    if len(above) > _LONGEST or not 0 < len(terms) < 20 or any(one.verb or one.whole_thing for one in terms):
        return False
    first = next((term for term in terms if not term.plays(Role.OPEN, Role.BULLET, Role.DASH)), terms[0])
    named, bracketed = any(term.is_fighter for term in terms), terms[0].plays(Role.OPEN)
    if any(term.plays(Role.CONDITION) for term in terms[: 3 if bracketed else 1]):
        return named or bracketed
    if any(term.key in ("à toi", "a toi", "à vous", "a vous") for term in terms):
        return False  # "@Nightmare à toi"
    points = first.plays(Role.ARROW, Role.ONTO, Role.FOR) or (bracketed and not first.plays(Role.LABEL))
    return named and len(terms) < 8 and points


def _sentences(terms: list[Term]) -> Iterator[list[Term]]:
    start = 0
    for index, term in enumerate(terms):
        if index > start and _starts_sentence(terms, index, start):
            joined = term.is_fighter and terms[index - 1].plays(Role.THEN, Role.COMMA)
            yield terms[start : index - joined]
            start = index
    yield terms[start:]


def _starts_sentence(terms: list[Term], index: int, start: int) -> bool:
    before, term, after = terms[index - 1], terms[index], terms[index + 1 : index + 3]
    if before.plays(Role.STOP):
        numbered = index - start == 2 and terms[start].number is not None
        return not numbered and not term.plays(Role.STOP, Role.CLOSE)
    if before.speech.endswith((".", "!", "?", "…")) and (term.is_fighter or term.plays(Role.ME, Role.LABEL)):
        return True
    if term.plays(Role.OPEN):
        return len(after) > 1 and after[0].plays(Role.LABEL, Role.CHANGE) and after[1].plays(Role.COLON)
    if term.key == "edit":
        return before.is_name and bool(after) and after[0].plays(Role.COLON)
    # "Brann attaque le Loup A, Nightmare attaque le Loup B"
    if term.naming != NAME or not before.plays(Role.THEN, Role.COMMA) or not (after and after[0].verb):
        return False
    return index - start < 30 and _understood(terms[start : index - 1], alone=False) is not None


def _takes_back(sentence: list[Term]) -> bool:
    """ "Enfin non.", "Sur Brann.", "Sauf s'il fuit." """
    if any(term.plays(Role.COURTESY) for term in sentence):
        return False
    if sentence[0].plays(Role.HEDGE) or any(term.plays(Role.CHANGE, Role.CANCEL) for term in sentence):
        return True
    if sentence[0].is_fighter and len(sentence) > 1 and not (sentence[1].roles or sentence[1].times):
        return False  # "Ysée sourit."
    return len(sentence) < 6 and any(term.is_fighter or term.plays(Role.NOT, Role.HEDGE) for term in sentence)


def _understood(sentence: list[Term], *, alone: bool) -> Statement | None:
    if len(sentence) > _LONGEST or not any(term.verb or term.things for term in sentence):
        return None
    end = len(sentence)
    while end and sentence[end - 1].plays(Role.STOP, Role.CLOSE, Role.DASH, Role.COMMA):
        end -= 1
    # A word may be both a fighter and a spell, or a verb.
    for named in (True, False):
        statement = Statement()
        start = _read_labels(statement, sentence, 0)
        if named and (start := _read_subject(statement, sentence, start)) < 0:
            continue
        statement.clauses, rest = clauses_in(sentence[start:end])
        if any(clause.arrow for clause in statement.clauses):
            statement.weight = Weight.FORMAL
        if statement.clauses and _is_comment(rest, statement):
            _weigh(statement, sentence, {term.key for term in sentence[end:]}, alone=alone)
            return statement
    return None


def _read_labels(statement: Statement, terms: list[Term], position: int) -> int:
    """ "(HRP :", "EDIT :", "Action 2 :", "Tour 3 -", "1." """
    while position < len(terms) - 1:
        term, following = terms[position], terms[position + 1]
        if term.plays(Role.ROUND) and following.number is not None:
            statement.round, statement.weight = following.number, Weight.FORMAL
            position += 1
        elif term.ordinal or (term.number in range(1, 10) and following.plays(*_EDGES)):
            statement.ordinal, statement.weight = term.ordinal or term.number or 0, Weight.FORMAL
        elif term.plays(Role.LABEL, Role.CHANGE):
            statement.weight = Weight.FORMAL
            statement.corrects |= term.plays(Role.CHANGE)
        elif term.plays(Role.BULLET, Role.DASH, Role.THEN):
            statement.listed = True
        elif term.plays(Role.ARROW, Role.OPEN):
            statement.weight = Weight.FORMAL
        elif not term.plays(*_EDGES):
            break
        position += 1
    return position


def _read_subject(statement: Statement, terms: list[Term], position: int) -> int:
    """Where the actions start, or -1 if there is no subject."""
    position += terms[position].plays(Role.ARTICLE) and position + 1 < len(terms)
    term = terms[position]
    if term.is_fighter:
        statement.subject = term
        position += 1
        if position < len(terms) and terms[position].plays(Role.COLON, Role.ARROW, Role.DASH, Role.CLOSE):
            position = _read_labels(statement, terms, position)
            statement.weight, statement.listed = Weight.FORMAL, False
        return position + (position < len(terms) and terms[position].plays(Role.ME))
    statement.first_person = term.plays(Role.ME)
    return position + 1 if term.plays(Role.ME, Role.SOMEONE) else -1


def _is_comment(rest: list[Term], statement: Statement) -> bool:
    """Whether what follows the actions leaves them as they are: ", désolé du retard"."""
    if not rest:
        return True
    if not rest[0].plays(Role.COMMA, Role.OPEN, Role.DASH, Role.COURTESY):
        return False
    for term in rest:
        if term.is_fighter or term.things or term.verb or term.echo or term.times or term.aside:
            return False
        if term.plays(Role.HEDGE, Role.CHANGE, Role.CANCEL, Role.OTHER, Role.ORDER, Role.UNIT):
            return False
    if tags_in(rest) or (rest[0].plays(Role.OPEN) and any(term.plays(Role.AGAIN) for term in rest[:3])):
        return False
    if any(term.plays(Role.COURTESY) for term in rest[:3]):
        return True
    aimed = all(clause.target and clause.arrow for clause in statement.clauses)
    plain = not any(term.plays(Role.NOT) or (len(term.key) < 2 and term.key.isalnum()) for term in rest)
    return aimed and plain and rest[0].plays(Role.OPEN) and not any(term.number for term in rest)


def _weigh(statement: Statement, sentence: list[Term], ending: set[str], *, alone: bool) -> None:
    """Every word is known: it remains to tell a declaration from a turn of phrase."""
    clauses, opening = statement.clauses, sentence[0]
    formal = statement.weight == Weight.FORMAL
    if "?" in ending:
        statement.doubt = "question"
    elif any(one.head.typo and not (one.arrow or statement.subject) for one in clauses):
        statement.weight, statement.doubt = Weight.FAINT, "unclear"
    elif statement.is_bare:
        if opening.speech or clauses[0].times > 1 or len(clauses) > 1 or not (alone or formal):
            statement.weight, statement.doubt = Weight.FAINT, "story"
        elif statement.listed and not formal:
            statement.doubt = "story"
        else:
            statement.weight = Weight.FORMAL
    elif not formal:
        spoken = opening.key in ("–", "—") or (opening.key == "-" and ending & {"!", "…"})
        nameless = not statement.subject and not statement.first_person
        if opening.plays(Role.ARTICLE) or (statement.is_vague and not alone):
            statement.weight, statement.doubt = Weight.FAINT, "story"
        elif spoken or opening.plays(Role.SOMEONE) or (nameless and (ending & {"!", "…"} or not alone)):
            statement.doubt = "story"
        elif alone and not ending and not statement.is_vague:
            statement.weight = Weight.FORMAL  # a story's sentence would have a full stop
