"""Whom a post's story may mean by "Potion" or "Soin" alone: "Il tend la fiole à Ysée"."""

from collections.abc import Iterable

from .clauses import Clause
from .lexicon import Term
from .phrasebook import DRINK
from .roster import Roster
from .sentences import story_in
from .vocabulary import CARE, Role

_SOMEONE_ELSE = {"lui", "him", "them", "ami", "amie", "compagnon", "camarade", "allie", "alliee", "friend"}
_HANDS = {
    "tend",
    "tends",
    "donne",
    "passe",
    "glisse",
    "offre",
    "hands",
    "gives",
    "passes",
    "tosses",
    "soigne",
}
_NOT_MINE = (
    "pour elle",
    "pour lui",
    "pour toi",
    "pas pour moi",
    "for her",
    "for him",
    "for you",
    "not for me",
)


def names_no_receiver(clause: Clause) -> bool:
    reflexive = clause.on_oneself or clause.verb is DRINK or clause.head.key in ("se soigne", "me soigne")
    return bool(clause.thing) and not (clause.target or reflexive)


def receivers_in(lines: Iterable[list[Term]], roster: Roster) -> frozenset[int]:
    found: set[int] = set()
    for line in lines:
        sentences = list(story_in(line))
        spoken = [one.speech for sentence in sentences for one in sentence if one.speech]
        sentences += [roster.lexicon.terms_in(speech) for speech in spoken]
        story = [term for sentence in sentences for term in sentence]
        cares = any(term.key in CARE or term.things for term in story)
        named = [
            term for one in sentences for term in (one if cares else _but_its_subject(one)) if term.fighters
        ]
        found.update(*(term.fighters for term in named))
        if not named and _is_for_someone(story):
            found.update(roster.interpreters)
    return frozenset(found)


def _but_its_subject(sentence: list[Term]) -> list[Term]:
    """ "Ysée crie" gives Ysée nothing, unlike "Ysée, attrape !"."""
    return sentence if len(sentence) < 2 or sentence[1].plays(Role.COMMA, Role.STOP) else sentence[1:]


def _is_for_someone(story: list[Term]) -> bool:
    """ "Il lui tend la fiole", "c'est pour elle", "pas pour moi"."""
    keys = [term.key for term in story]
    if not _HANDS.isdisjoint(keys) and not _SOMEONE_ELSE.isdisjoint(keys):
        return True
    text = f" {' '.join(keys)} "
    return any(f" {words} " in text for words in _NOT_MINE)
