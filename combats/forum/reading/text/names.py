"""Finds names as players write them: whole, in part, shortened or misspelt."""

import re
from collections.abc import Collection, Mapping
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .words import VOCABULARY, Phrase, keys_in

T = TypeVar("T")
Words = list[str]

_TAG = re.compile(r"[a-z]{1,2}|[0-9]{1,3}|[ivx]+")
"""The letter or number that tells two monsters apart. It is never corrected."""
_FILLING, _AFTER_A = (frozenset(VOCABULARY["names"][key].split()) for key in ("filling", "after_a"))


class Found(NamedTuple, Generic[T]):
    named: frozenset[T]
    end: int
    whole: bool


class Names(Generic[T]):
    def __init__(
        self, names: Mapping[str, frozenset[T]], small_words: Collection[str], *, things: bool = False
    ) -> None:
        """A name of `things` goes by its initials too, but not by its later words: "feu" is no spell."""
        self._things = things
        self._first: set[str] = set()
        self._small = small_words
        self._whole: dict[Phrase, frozenset[T]] = {}
        self._words: dict[str, frozenset[T]] = {}
        self._tags: dict[str, frozenset[T]] = {}
        self._corrections: dict[str, str] = {}
        for name, named in names.items():
            self._learn(name, named)
        self._spellings = list(self._words)
        self._synonyms = {
            keys_in(other): word
            for word, others in VOCABULARY["synonyms"].items()
            for other in others.split(", ")
            if (word in self._words or word in self._tags) and other not in self._words
        }
        self._reach = max(map(len, self._whole), default=0)

    def _learn(self, name: str, named: frozenset[T]) -> None:
        keys = keys_in(name)
        words = tuple(key for key in keys if key.isalnum())
        phrases = {keys, words if len("".join(words)) > 2 else keys}
        if len(words) > 1 and _TAG.fullmatch(words[-1]):
            phrases.add((*words[:-2], words[-2] + words[-1]))
            self._tags[words[-1]] = self._tags.get(words[-1], frozenset()) | named
        phrases.add(keys_in(re.sub("['’]", "", name)))
        initials = "".join(word[0] for word in words)
        is_a_word = len(initials) < 2 or initials in self._small or initials in _AFTER_A | _FILLING
        if self._things and not is_a_word:
            phrases.add((initials,))
        self._first.update([word for word in words if word not in _FILLING][:1])
        for phrase in phrases - {()}:
            self._whole[phrase] = self._whole.get(phrase, frozenset()) | named
        for word in words:
            if len(word) > 2 and word not in _FILLING:
                self._words[word] = self._words.get(word, frozenset()) | named

    def exactly(self, name: str) -> frozenset[T]:
        """Who has this name, or is alone in having it as a part."""
        keys = keys_in(name)
        words = tuple(key for key in keys if key.isalnum())
        if keys in self._whole or words in self._whole:
            return self._whole.get(keys) or self._whole.get(words, frozenset())
        part = self._words.get(words[0], frozenset()) if len(words) == 1 else frozenset()
        return part if len(part) == 1 else frozenset()

    def at(self, keys: Words, texts: Words, start: int, *, nicknames: bool) -> Found[T] | None:
        """The longest name that starts at this word."""
        whole = self._whole_at(keys, texts, start)
        word, end = self._word_at(keys, start)
        any_word = texts[start].istitle()  # "Valombre", but not "ombre"
        named = self._words.get(word) if any_word or word in self._first or not self._things else None
        if named is None and nicknames:
            named = self._shortened(keys[start], self._words if any_word else self._first)
        if named is None:
            return whole or self._tag_at(keys, texts, start)
        spelt = [word]
        while (step := self._next_word(keys, texts, end)) and named & step[1] and step[0] not in spelt:
            spelt, named, end = [*spelt, *keys[end : step[2] - 1], step[0]], named & step[1], step[2]
        if whole and whole.end >= end:
            found = whole
        else:
            exact = self._whole.get(tuple(spelt)) if self._things or keys[start] != word + "s" else None
            found = Found(named if exact is None else exact, end, exact is not None)
        # "Loup C" is not the only wolf left.
        stray = self._tags and found.end < len(keys) and re.fullmatch("[A-HJ-Z]|[1-9]", texts[found.end])
        if stray and not found.whole and not _TAG.fullmatch(spelt[-1]):
            return Found(found.named if len(found.named) > 1 else frozenset(), found.end + 1, False)
        return found

    def _whole_at(self, keys: Words, texts: Words, start: int) -> Found[T] | None:
        for end in range(min(start + self._reach, len(keys)), start, -1):
            named = self._whole.get(tuple(keys[start:end]))
            if named is not None and _may_be_a_tag(keys, texts, end - 1):
                return Found(named, end, True)
        return None

    def _word_at(self, keys: Words, start: int) -> tuple[str, int]:
        for end in (start + 2, start + 1):
            if end <= len(keys) and (word := self._synonyms.get(tuple(keys[start:end]))):
                return word, end
        return self.corrected(keys[start]) or keys[start], start + 1

    def _next_word(self, keys: Words, texts: Words, start: int) -> tuple[str, frozenset[T], int] | None:
        for index in range(start, min(start + 3, len(keys))):
            word, end = self._word_at(keys, index)
            if word in self._tags and _may_be_a_tag(keys, texts, index):
                return word, self._tags[word], end
            if word in self._words:
                return word, self._words[word], end
            if keys[index] not in _FILLING:
                break
        return None

    def _tag_at(self, keys: Words, texts: Words, start: int) -> Found[T] | None:
        """ "Le B"."""
        key, before = keys[start], keys[start - 1] if start else ""
        after = "".join(keys[start + 1 : start + 2])
        is_a_word = key in self._small and (not before or (after.isalnum() and after not in _AFTER_A))
        is_shown = before in ("le", "la", "the", "au", "#", "°") or texts[start].isupper()
        is_a_tag = key in self._tags and is_shown and not (is_a_word or (key.isdigit() and after.isalnum()))
        return Found(self._tags[key], start + 1, False) if is_a_tag else None

    def _shortened(self, key: str, words: Collection[str]) -> frozenset[T] | None:
        """ "Night" for Nightmare."""
        longer = [self._words[word] for word in words if word.startswith(key) and word in self._words]
        return frozenset[T]().union(*longer) if longer and len(key) > 2 and key not in self._small else None

    def corrected(self, key: str) -> str:
        """The only word of a name that is close to this one, if there is one."""
        if key in self._words or key in self._small or not 3 < len(key) < 30 or not key.isalpha():
            return ""
        if key not in self._corrections:
            slips = 1 if len(key) < 8 else 2
            close = process.extract(key, self._spellings, scorer=OSA.distance, score_cutoff=slips, limit=3)
            # "Loin" and "soif" are no slips for "Soin".
            alike = (word for word, _distance, _index in close if word[0] == key[0])
            words = [one for one in alike if len(one) > 4 or key[:-1] == one or sorted(key) == sorted(one)]
            plural = key[:-1] if key[-1] in "sx" and key[:-1] in self._words else ""
            self._corrections[key] = plural or (words[0] if len(words) == 1 else "")
        return self._corrections[key]


def _may_be_a_tag(keys: Words, texts: Words, index: int) -> bool:
    follows = keys[index + 1] if index + 1 < len(keys) else "."
    return texts[index] != "a" or not follows.isalnum() or follows in _AFTER_A
