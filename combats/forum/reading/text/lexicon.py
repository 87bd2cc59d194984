"""Looks a line's words up: first in what the fight knows, then among verbs and small words."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from ..phrasebook import CAST, DRINK, FLEE, GIVE_TO_USE, HEAL, USE, AnyPhrasebook
from .clauses import Clause
from .names import Names
from .terms import Role, Term
from .words import VOCABULARY, Phrase, conjugated, key_of, keys_in, pieces_of, speech_in

_LONGEST_PHRASE = 6
_SPELLINGS = {
    Role.CAPITAL: re.compile(r"[A-ZÀ-Ý][^A-Z].*"),
    Role.PARTICIPLE: re.compile(r"\w+ée?( .*)?"),
    Role.INFINITIVE: re.compile(r"\w+(er|ir|dre|ire)( .*)?"),
}
_KINDS = {HEAL: {Role.HEALING}, FLEE: {Role.FLIGHT}} | {
    verb: {Role.USING} for verb in (CAST, USE, DRINK, GIVE_TO_USE)
}
_REPLACED = {Role.STUNT, Role.PRETEND, Role.WEAK, Role.USING, Role.HEALING, Role.FLIGHT}
_REPLACED_BY_OWN = _REPLACED | {Role.RECEIVE, Role.KEEP, Role.CANCEL, Role.CHANGE, Role.LOOK, Role.INTENT}
_FIELDS = ("verb", "aside", "stance", "number")
_OTHER_TENSE = re.compile(r"(?P<conditional>\w+[eiudvr]rai(?:s|t|ent))|\w{3,}(?<!f)(?<!retr)ai(?:t|ent)")


class Lexicon:
    def __init__(
        self, phrasebook: AnyPhrasebook, fighters: Mapping[str, frozenset[int]], things: Iterable[str]
    ) -> None:
        """`fighters` is by name, and has none for the names of those who are not in the fight."""
        self._common = _common_words(phrasebook)
        small = _small_words(phrasebook)
        verbs = {keys_in(verb.written(one))[0] for verb in phrasebook.verbs for one in ("fr", "en")}
        self.fighters = Names(fighters, small)
        self._things = Names({name: frozenset({name}) for name in things}, small, things=True)
        self._verbs = Names({key: frozenset({key}) for key in verbs if len(key) > 5}, small)

    def terms_in(self, line: str) -> list[Term]:
        pieces = pieces_of(line)
        texts = [piece[0] for piece in pieces]
        keys, terms, start = list(map(key_of, texts)), list[Term](), 0
        while start < len(keys):
            term, end = self._term_at(keys, texts, start, terms[-1] if terms else Term({Role.COLON}))
            # Emoji, ornaments and lone letters say nothing.
            if term.roles or (keys[start].isalnum() and len(keys[start]) > 1):
                text = line[pieces[start].start() : pieces[end - 1].end()]
                spelt = {role for role, spelling in _SPELLINGS.items() if spelling.fullmatch(text)}
                roles = (term.roles or {Role.UNKNOWN}) | spelt
                if text == "s" and line.endswith(("'", "’"), 0, pieces[start].start()):
                    roles.discard(Role.REFLEXIVE)  # "Brann's", unlike "Brann s'accorde"
                terms.append(replace(term, roles=roles, text=text, start=pieces[start].start()))
            start = end
        return terms

    def _term_at(self, keys: list[str], texts: list[str], start: int, before: Term) -> tuple[Term, int]:
        if (speech := speech_in(texts[start])) and not self.fighters.exactly(texts[start]):
            return self._spoken(speech), start + 1
        ends = range(min(start + _LONGEST_PHRASE, len(keys)), start, -1)
        end = next((end for end in ends if tuple(keys[start:end]) in self._common), start + 1)
        term = self._common.get(tuple(keys[start:end])) or Term()
        thing = self._things.at(keys, texts, start, nicknames=len(keys[start]) > 3)
        if thing and thing.end >= end:
            term = term if thing.end == end else Term()
            holds = {Role.THING: True, Role.WHOLE: thing.whole, Role.COMMON: bool(term.roles)}
            roles = {role for role in holds if holds[role]}
            term, end = replace(term, roles=term.roles | roles, things=thing.named), thing.end
        may_be_short = texts[start].istitle() or not before.has(Role.ARTICLE)
        name = self.fighters.at(keys, texts, start, nicknames=may_be_short)
        if name and name.end >= end:
            # A name spelt like another word counts where names stand.
            led = before.has(Role.ARROW, Role.ONTO, Role.ARTICLE) and not term.has(Role.WHOLE)
            if name.end > end or not term.roles or led or (name.whole and before.has(Role.COLON, Role.ARROW)):
                return Term({Role.NAME}, fighters=name.named), name.end
        return term if term.roles else self._unlisted(keys[start], before), end

    def _spoken(self, speech: str) -> Term:
        """A name in quotation marks is a name. Of other speech, we keep a call for help, or a spell."""
        inner = Clause(terms=self.terms_in(speech[:200]))
        if len(inner.terms) == 1 and inner.has(Role.NAME, Role.THING):
            return replace(inner.terms[0], roles=inner.terms[0].roles | {Role.SPEECH}, speech=speech)
        if inner.has(Role.CARE):
            return Term({Role.SPEECH, Role.CARE}, fighters=inner.named(), speech=speech)
        shouted = frozenset(name for term in inner.terms if term.has(Role.WHOLE) for name in term.things)
        return Term({Role.SPEECH}, things=shouted, speech=speech)

    def _unlisted(self, key: str, before: Term) -> Term:
        if re.fullmatch(r"-?[0-9]{1,4}|x[1-9]|[1-9]x", key):
            return Term({Role.TIMES if "x" in key else Role.NUMBER}, number=int(key.strip("x")))
        if re.fullmatch(r"t[0-9]{1,2}", key) and before.has(Role.ONTO):  # "au T5"
            return Term({Role.OTHER_TIME})
        # "Signe" is no slip for "soigne", and "attaquez" is said to others.
        corrected = self._verbs.corrected(key) if len(key) > 5 and not key.endswith("ez") else ""
        if verb := self._common.get((corrected or key.removeprefix("j"),)):  # "jtape"
            return verb if verb.verb else Term()
        tense = _OTHER_TENSE.fullmatch(re.sub("ais$", "ait", key) if before.has(Role.ME) else key)
        if tense and not before.has(Role.ARTICLE):
            return Term({Role.MAYBE if tense["conditional"] else Role.PAST})
        return Term()


@lru_cache(maxsize=32)
def _common_words(phrasebook: AnyPhrasebook) -> dict[Phrase, Term]:
    words: dict[Phrase, Term] = {}
    for listed, meaning in _meanings(phrasebook):
        for phrase, mood in _phrases(listed):
            known = words.get(phrase, Term())
            if meaning.has(Role.FILLER) and known.has(Role.WEAK):  # "Rafale, coups : 3"
                known = Term()
            # A system's verb replaces what the word meant before: in Kiùkuni, to pin is no stunt.
            replaced = (_REPLACED_BY_OWN if meaning.verb.is_own else _REPLACED) if meaning.verb else set()
            roles = (known.roles - replaced) | meaning.roles
            fields = {name: getattr(meaning, name) or getattr(known, name) for name in _FIELDS}
            words[phrase] = Term(roles | {Role[mood]} if mood else roles, **fields)
    return words


@lru_cache(maxsize=32)
def _small_words(phrasebook: AnyPhrasebook) -> frozenset[str]:
    return frozenset(phrase[0] for phrase in _common_words(phrasebook) if len(phrase) == 1)


def _meanings(phrasebook: AnyPhrasebook) -> Iterator[tuple[str, Term]]:
    """Each list of words, with what they mean."""
    yield from ((listed, Term({Role[name]})) for name, listed in VOCABULARY["roles"].items())
    for role in (Role.NUMBER, Role.TIMES):
        yield from ((listed, Term({role}, number=int(count))) for count, listed in VOCABULARY[role].items())
    for verb in phrasebook.verbs:
        roles = {Role.VERB, Role.WEAK} if verb.weak else {Role.VERB}
        yield f"fr: {verb.fr} | en: {verb.en}", Term(roles | _KINDS.get(verb, set()), verb=verb)
    yield from ((f"{one.fr}, {one.en}", Term({Role.AIMING}, aside=one)) for one in phrasebook.asides)
    yield from ((word, Term({Role.FILLER})) for word in phrasebook.fillers)
    for stance, wording in phrasebook.stances.items():
        yield f"fr: {wording.fr} | en: {wording.en}", Term({Role.STANCE}, stance=stance)


def _phrases(listed: str) -> Iterator[tuple[Phrase, str]]:
    for group in re.split(r" \| (?=(?:fr|en): )", " ".join(listed.split())):
        language, forms = (group[:2], group[4:]) if group[:4] in ("fr: ", "en: ") else ("", group)
        for keys in map(keys_in, forms.split(", ")):
            plain = tuple("a" if key == "à" and len(keys) > 1 else key for key in keys)
            for phrase in {keys, plain}:
                yield from conjugated(phrase, language) if language else [(phrase, "")]
