"""The action that a sentence may hold among words that we do not know. It is only ever asked about."""

from dataclasses import replace

from .clauses import Clause
from .lexicon import NAME, Term
from .statements import Statement, Weight
from .vocabulary import Role


def suspected_in(sentence: list[Term]) -> list[Statement]:
    verbs = (n for n, term in enumerate(sentence) if (term.verb or term.echo) and not term.is_name)
    arrows = (n for n, term in enumerate(sentence) if n and term.key == "→")
    verb_at = next(verbs, None)
    lead = sentence[: verb_at if verb_at is not None else next(arrows, 1)]
    first_person = any(term.plays(Role.ME) for term in lead)
    acts = verb_at is not None or any(term.things or term.key == "→" for term in sentence)
    subjects = _subjects(lead) if acts and not first_person else []
    others = [term for term in sentence if not any(term is subject for subject in subjects)]
    statement = Statement([_gathered(others, sentence, verb_at)], doubt="unclear", first_person=first_person)
    statement.subject = subjects[0] if subjects else None
    statement.corrects = any(term.plays(Role.CHANGE) for term in sentence) or _contradicts(sentence)
    if not _weigh(statement, sentence, verb_at):
        return []
    return [statement, *(replace(statement, subject=subject) for subject in subjects[1:])]


def _subjects(lead: list[Term]) -> list[Term]:
    """The first name, unless a comma puts it in another clause; and those joined to it: "Brann et Ysée"."""
    places = [n for n, term in enumerate(lead) if term.is_fighter and not _is_a_complement(lead, n)]
    if lead and lead[0].plays(Role.SOMEONE):
        return []
    after_comma = [n for n in places if n and lead[n - 1].plays(Role.COMMA)]
    start = after_comma[-1] if after_comma else places[0] if places else len(lead)
    subjects = lead[start : start + 1]
    if len(lead) > start + 2 and lead[start + 1].plays(Role.THEN) and lead[start + 2].is_fighter:
        subjects.append(lead[start + 2])
    return subjects


def _is_a_complement(terms: list[Term], place: int) -> bool:
    """ "Vers le Loup A", "près de Brann"."""
    return any(term.plays(Role.ONTO, Role.LINK) for term in terms[max(place - 2, 0) : place])


def _contradicts(sentence: list[Term]) -> bool:
    """ "Non, le Loup B." """
    return any(term.key in ("non", "no") for term in sentence[:2])


def _weigh(statement: Statement, sentence: list[Term], verb_at: int | None) -> bool:
    """False if it is nothing like an action."""
    clause = statement.clauses[0]
    named = clause.target or clause.thing
    if any(term.plays(Role.CANCEL) for term in sentence):
        statement.weight, statement.doubt, statement.corrects = Weight.FORMAL, "withdrawn", True
    elif any(term.key == "→" for term in sentence) and (named or statement.subject):
        statement.weight = Weight.FORMAL
    elif verb_at is not None and _is_denied(sentence, verb_at):
        statement.weight, statement.doubt = Weight.DENIAL, "withdrawn"
    elif _is_labelled(sentence) and (named or clause.verb or not statement.corrects):
        statement.weight = Weight.FORMAL
    elif not (named and (clause.verb or statement.corrects)):
        someone = statement.subject or statement.first_person
        starts = someone and verb_at is not None and verb_at < 5
        handles = clause.thing and clause.thing.whole_thing
        likely = (starts and statement.corrects) or (someone and handles)
        statement.weight = Weight.STORY if likely else Weight.FAINT
        return bool(starts or handles or (statement.first_person and named))
    return True


def _is_labelled(sentence: list[Term]) -> bool:
    if len(sentence) < 3 or not sentence[1].plays(Role.COLON):
        return False
    return sentence[0].key in ("action", "actions", "resume", "summary") or sentence[0].plays(Role.CHANGE)


def _is_denied(sentence: list[Term], verb_at: int) -> bool:
    near = sentence[max(verb_at - 1, 0) : verb_at + 2]
    offers_another = any(term.key in ("mais", "but", "que", "qu") for term in sentence[verb_at:])
    verbs = sum(bool(term.verb or term.echo) for term in sentence)
    return any(term.plays(Role.NOT) for term in near) and not offers_another and verbs == 1


def _gathered(others: list[Term], sentence: list[Term], verb_at: int | None) -> Clause:
    clause = Clause()
    if verb_at is not None:
        clause.verb = sentence[verb_at].verb or sentence[verb_at].echo
    if named := [term for term in others if term.is_fighter]:
        clause.target = Term(naming=NAME, fighters=frozenset().union(*(term.fighters for term in named)))
    if named := [term for term in others if term.things and not term.verb]:
        things = frozenset().union(*(term.things for term in named))
        clause.thing = Term(things=things, whole_thing=any(term.whole_thing for term in named))
    asides = {term.aside.sets: term.aside for term in others if term.aside and term.aside.value}
    clause.asides = [(aside, aside.value) for aside in asides.values()]
    return clause
