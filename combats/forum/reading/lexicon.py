"""Recognises names and known words in a line: the longest first, and a typo if only one word is close."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from . import vocabulary
from .phrasebook import Aside, Phrasebook, Verb
from .vocabulary import Role
from .words import Word, keys_in, pieces_of, word_for

Phrase = tuple[str, ...]

NAME, ABSENT, OTHER_NAME, PART, NOBODY = range(5)
"""How a phrase names a fighter. The first way that applies hides the others."""

_MAY_BE_NAMES = {Role.FLOURISH, Role.AGAIN, Role.MISTAKE, Role.PROOFREADING, Role.FILLER, Role.ORDER}
_NUMBER = re.compile(r"-?[0-9]{1,4}")
# What tells two monsters apart is never corrected.
_TELLS_APART = re.compile(r".{0,3}|.*\d.*|[ivxlc]+")
_TAG = re.compile(r"[a-z]{1,2}|[0-9]{1,3}|[ivx]+")
_ENDINGS = re.compile(r"(?:e|es|ent|ons|ez|a|ai|ais|ait|aient|ant|er|era|erai|erais|erait|ed|ing)$")


@dataclass(slots=True)
class Term:
    """All that a phrase may mean. The grammar chooses by its place."""

    key: str = ""
    roles: set[Role] = field(default_factory=set)
    naming: int = NOBODY
    fighters: frozenset[int] = frozenset()
    tagged: frozenset[int] = frozenset()
    """The fighters that this letter or number tells apart."""
    things: frozenset[str] = frozenset()
    """Spells, items and the like, by name."""
    whole_thing: bool = False
    verb: Verb | None = None
    echo: Verb | None = None
    """The verb of which this is another tense."""
    aside: Aside | None = None
    times: int = 0
    ordinal: int = 0
    number: int | None = None
    speech: str = ""
    typo: bool = False

    @property
    def is_fighter(self) -> bool:
        return self.naming != NOBODY

    @property
    def is_name(self) -> bool:
        return self.naming < PART or self.whole_thing

    def plays(self, *roles: Role) -> bool:
        """A name is never a small word, even if it is spelt like one."""
        return not self.roles.isdisjoint(roles) and not self.is_name


class _Met(NamedTuple):
    """A word of the paste, which is looked into only once."""

    key: str
    typo: bool
    otherwise: Term | None
    """What it is if it is in no known phrase."""


class Lexicon:
    def __init__(
        self,
        phrasebook: Phrasebook,
        names: Mapping[int, str],
        other_names: Mapping[int, Iterable[str]],
        absent: Iterable[str],
        things: Iterable[str],
    ) -> None:
        self._terms: dict[Phrase, Term] = {}
        self._spellings: set[str] = set()
        self._met: dict[str, _Met] = {}
        self._tagged: dict[str, frozenset[int]] = {}
        self._learn_words(phrasebook)
        for name in absent:
            self._learn_fighter(_variants(name), ABSENT, frozenset())
        for fighter, name in names.items():
            self._learn_fighter(_variants(name), NAME, frozenset({fighter}))
            self._learn_fighter(self._parts(name), PART, frozenset({fighter}))
            if len(keys := keys_in(name)) > 1 and _TAG.fullmatch(keys[-1]):
                self._tagged[keys[-1]] = self._tagged.get(keys[-1], frozenset()) | {fighter}
            for other in other_names.get(fighter, ()):
                self._learn_fighter(_variants(other), OTHER_NAME, frozenset({fighter}))
        for name in things:
            self._learn_thing(name)
        for term in self._terms.values():
            term.tagged = self._tagged.get(term.key, frozenset())
        self._known = {key for phrase in self._terms for key in phrase}
        self._reach: dict[str, int] = {}
        for phrase in self._terms:
            self._reach[phrase[0]] = max(self._reach.get(phrase[0], 0), len(phrase))

    def authors(self, name: str) -> frozenset[int]:
        """The fighters for whom a poster of this name speaks. No typo is forgiven in a pseudonym."""
        if len(name) > 100:
            return frozenset()
        for spelling in (name, re.sub(r" ?[\[(][^\[(]*[\])]$", "", name)):
            keys = keys_in(spelling)
            term = self._terms.get(keys) or self._terms.get(tuple(key for key in keys if key.isalnum()))
            if term and term.is_fighter and (term.naming < PART or len(term.fighters) == 1):
                return term.fighters
        return frozenset()

    def terms_in(self, line: str) -> list[Term]:
        words = [self._met.get(piece) or self._meet(piece) for piece in pieces_of(line)]
        keys = [word.key for word in words]
        terms, start = [], 0
        while start < len(keys):
            term, end = self._longest(keys, start) if keys[start] in self._reach else (None, start + 1)
            if term and any(word.typo for word in words[start:end]):
                term = replace(term, typo=True)
            term = term or words[start].otherwise
            if term and not (term.roles and term.plays(Role.NOISE)):
                terms.append(term)
            start = end
        return terms

    def _meet(self, piece: str) -> _Met:
        word = word_for(piece)
        key = self._correct(word.key)
        self._met[piece] = _Met(key, key != word.key, self._unlisted(word))
        return self._met[piece]

    def _longest(self, keys: list[str], start: int) -> tuple[Term | None, int]:
        for end in range(min(start + self._reach[keys[start]], len(keys)), start, -1):
            if term := self._terms.get(tuple(keys[start:end])):
                return term, end
        return None, start + 1

    def _unlisted(self, word: Word) -> Term | None:
        if word.speech:
            named = self._terms.get(keys_in(word.speech))
            return replace(named if named and named.is_name else Term(word.key), speech=word.speech)
        tagged = self._tagged.get(word.key, frozenset())
        if _NUMBER.fullmatch(word.key):
            return Term(word.key, tagged=tagged, number=int(word.key))
        # Emoji and ornaments say nothing.
        return Term(word.key, tagged=tagged, echo=self._echo(word.key)) if word.key[-1].isalnum() else None

    def _echo(self, key: str) -> Verb | None:
        stem = _ENDINGS.sub("", key) if 4 < len(key) < 20 else key
        term = self._terms.get((stem + "e",)) or self._terms.get((stem,))
        return term.verb if term else None

    def _correct(self, key: str) -> str:
        if key in self._known or len(key) > 40 or not key.isalpha() or _TELLS_APART.fullmatch(key):
            return key
        slips = 1 if len(key) < 8 else 2
        close = process.extract(key, self._spellings, scorer=OSA.distance, score_cutoff=slips, limit=2)
        # "Loin" is no slip for "Soin", nor "attaqua" for "attaque".
        return close[0][0] if len(close) == 1 and close[0][0][0] == key[0] and not self._echo(key) else key

    def _term(self, phrase: Phrase) -> Term:
        return self._terms.setdefault(phrase, Term(" ".join(phrase)))

    def _each(self, forms: Iterable[str]) -> Iterator[Term]:
        for form in forms:
            keys = keys_in(form)
            yield self._term(keys)
            if len(keys) > 1:
                yield self._term(_unaccented(keys))

    def _learn_words(self, phrasebook: Phrasebook) -> None:
        for role, forms in vocabulary.ROLES.items():
            for term in self._each(forms.split(", ")):
                term.roles.add(role)
        for times, forms in vocabulary.TIMES.items():
            for term in self._each(forms.split(", ")):
                term.times = times
        for ordinal, forms in vocabulary.ORDINALS.items():
            for term in self._each(forms.split(", ")):
                term.ordinal = ordinal
        for term in self._each(form for order in phrasebook.orders for form in order.forms):
            term.roles.add(Role.ORDER)
        for aside in phrasebook.asides:
            for term in self._each(aside.forms):
                term.aside = aside
        for verb in phrasebook.verbs:
            for term in self._each(verb.forms):
                term.verb = verb
            self._spellings.update(keys_in(verb.written("fr"))[:1], keys_in(verb.written("en"))[:1])

    def _learn_fighter(self, phrases: Iterable[Phrase], naming: int, fighters: frozenset[int]) -> None:
        for phrase in phrases:
            term = self._term(phrase)
            if naming <= term.naming:
                term.fighters = fighters | term.fighters if naming == term.naming else fighters
                term.naming = naming
            self._spellings.update(key for key in phrase if not _TELLS_APART.fullmatch(key))

    def _learn_thing(self, name: str) -> None:
        for phrase in _variants(name):
            term = self._term(phrase)
            term.things = term.things | {name} if term.whole_thing else frozenset({name})
            term.whole_thing = True
            self._spellings.update(key for key in phrase if not _TELLS_APART.fullmatch(key))
        for phrase in self._parts(name):
            if not (term := self._term(phrase)).whole_thing and phrase[0] == keys_in(name)[0]:
                term.things |= {name}

    def _parts(self, name: str) -> Iterator[Phrase]:
        """ "Ysée" and "Valombre" for Ysée de Valombre; "Rat géant" for Rat géant B."""
        keys = tuple(key for key in keys_in(name) if key.isalnum())
        for part in (*((key,) for key in keys), *(keys[:end] for end in range(2, len(keys)))):
            last = self._terms.get(part[-1:])
            if len(part[-1]) > 2 and not (last and last.roles - _MAY_BE_NAMES):
                yield part


def _unaccented(keys: Phrase) -> Phrase:
    return tuple("a" if key == "à" else key for key in keys)


def _variants(name: str) -> set[Phrase]:
    """As it is written, without its punctuation, and with its letter stuck to it: "LoupB"."""
    keys = keys_in(name)
    bare = tuple(key for key in keys if key.isalnum())
    variants = {keys, _unaccented(keys), bare if len("".join(bare)) > 2 else keys}
    if len(bare) > 1 and len(bare[-1]) < 3:
        variants.add((*bare[:-2], bare[-2] + bare[-1]))
    return variants - {()}
