"""Finding what a cell names, in any case, with or without accents, in either language."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.functional import cached_property, lazy
from django.utils.translation import gettext as _
from rapidfuzz import fuzz, process

from rpgcombat.community.names import fold

from ..rows import CatalogueRow
from .cells import holds_nothing, is_nothing
from .grids import brief

Meaning = TypeVar("Meaning")
Entry = TypeVar("Entry")

_SEPARATOR = re.compile(r"([,;|])")
_PIECES_IN_A_NAME = 6
_FEW = 8
_MOST_GUESSES = 500


def in_every_language(label: object) -> list[str]:
    """A lazy label's texts, the user's first."""
    texts = [str(label)]
    if isinstance(label, str) or type(label).__str__ is CatalogueRow.__str__:
        return texts  # thousands of rows are spared two changes of language each
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            texts.append(str(label))
    return list(dict.fromkeys(texts))


def singular(text: str) -> str:
    """An x marks a plural only after a u: "niveaux" is "niveau", but "DEX" is not "dé"."""
    return re.sub(r"(?<=\w\w)s\b|(?<=[aeo]u)x\b", "", fold(text).replace("-", " "))


def did_you_mean(text: str, names: Mapping[str, str]) -> str:
    """`names` are by their folded form. The sentence starts with a space, or is empty."""
    typed = fold(text[:100])
    words = set(typed.split())
    # A typo, or else some of a name's words: a few letters in common say nothing.
    best = process.extractOne(typed, list(names), scorer=fuzz.token_sort_ratio, score_cutoff=75)
    wider = [name for name in names if len(typed) > 3 and words <= set(name.split())]
    found = dict.fromkeys(names[name] for name in ([best[0]] if best and len(wider) < 2 else wider[:3]))
    return " " + _("Did you mean “{name}”?").format(name=" / ".join(found)) if found else ""


class Guesses:
    """`did_you_mean` for one file. Each guess reads every name, so only the first mistakes get one."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names
        self._made: dict[str, str] = {}

    def about(self, text: str) -> str:
        if text not in self._made and len(self._made) < _MOST_GUESSES:
            self._made[text] = did_you_mean(text, self._names)
        return self._made.get(text, "")


class UnknownNameError(ValidationError):
    """It is worded only if it is shown: most are one reading of a cell that gives way to another."""

    def __init__(self, text: str, guesses: Guesses, advice: Callable[[], str]) -> None:
        self.guess = partial(guesses.about, text)
        super().__init__(_lazy_sentence(text, self.guess, advice))


def _sentence(text: str, guess: Callable[[], str], advice: Callable[[], str]) -> str:
    return _("“{text}” is not known here.").format(text=brief(text)) + f"{guess()} {advice()}"


_lazy_sentence = lazy(_sentence, str)


class Vocabulary(Generic[Meaning]):
    def __init__(self, labelled: Iterable[tuple[object, Meaning]], advice: str = "") -> None:
        """`labelled` is not read until a cell needs it. `advice` says what to do about an unknown name."""
        self._labelled, self._advice = labelled, advice

    @classmethod
    def of_rows(cls, rows: Any) -> "Vocabulary[Any]":
        def labelled() -> Iterable[tuple[object, Any]]:
            yield from ((row, row) for row in rows.all())

        return Vocabulary(labelled(), _("If it is new, add it to the catalogue first."))

    @cached_property
    def _entries(self) -> list[tuple[str, Meaning]]:
        return [(name, meaning) for label, meaning in self._labelled for name in in_every_language(label)]

    @cached_property
    def _indexes(self) -> list[tuple[Callable[[str], str], dict[str, list[Meaning]]]]:
        """From the strictest way to compare names to the loosest."""
        indexes: list[tuple[Callable[[str], str], dict[str, list[Meaning]]]] = [
            (str, {}),
            (fold, {}),
            (singular, {}),
        ]
        for plain, index in indexes:
            for name, meaning in self._entries:
                if meaning not in index.setdefault(plain(name), []):
                    index[plain(name)].append(meaning)
        return indexes

    @cached_property
    def _names(self) -> dict[str, str]:
        return {fold(name): name for name, _meaning in reversed(self._entries)}

    @cached_property
    def _separator(self) -> str:
        return "\n" if any(_SEPARATOR.search(name) for name in self._names) else ", "

    def find(self, text: str) -> Meaning | None:
        for plain, index in self._indexes if len(text) < 200 else ():
            if found := index.get(plain(text)):
                if len(found) > 1:
                    message = _("“{text}” is ambiguous: several rows of the catalogue have this name.")
                    raise ValidationError(message.format(text=brief(text)))
                return found[0]
        return None

    def get(self, text: str) -> Meaning:
        if (meaning := self.find(text)) is None:
            raise self.unknown(text)
        return meaning

    def get_or_none(self, text: str) -> Meaning | None:
        return self.find(text) if is_nothing(text) else self.get(text)

    def unknown(self, text: str) -> ValidationError:
        return UnknownNameError(text, self._guesses, lambda: self._advice or self._choices)

    @cached_property
    def _guesses(self) -> Guesses:
        return Guesses(self._names)

    @cached_property
    def _choices(self) -> str:
        names = {meaning: name for name, meaning in reversed(self._entries)}
        return _("Choose among: {names}.").format(names=", ".join(sorted(names.values(), key=fold)))

    def join(self, entries: Iterable[str]) -> str:
        """One a line if a comma could be part of a name."""
        texts = list(entries)
        return self._separator.join(texts) if len(texts) > 1 else "".join(texts)  # which reads no names

    def get_all(self, text: str) -> list[Meaning]:
        return list(dict.fromkeys(read_list(text, self.get)))


def read_list(text: str, read: Callable[[str], Entry]) -> list[Entry]:
    """Entries on lines, or between commas or semicolons, which may also be part of a name."""
    entries: list[Entry] = []
    errors: list[ValidationError] = []
    for line in text.splitlines():
        pieces = _SEPARATOR.split(line)
        while pieces and len(errors) < _FEW:
            for end in reversed(range(1, min(len(pieces) + 1, 2 * _PIECES_IN_A_NAME), 2)):
                entry = "".join(pieces[:end]).strip()
                try:
                    entries.append(_without_bullet(entry, read))
                    break
                except ValidationError as error:
                    if end == 1 and not holds_nothing(entry):
                        errors.append(error)
            del pieces[: end + 1]
    if errors:
        raise ValidationError(errors)
    return entries


def _without_bullet(entry: str, read: Callable[[str], Entry]) -> Entry:
    try:
        return read(entry)
    except ValidationError:
        if not entry.startswith(("- ", "• ", "* ")):
            raise
        return read(entry[2:].strip())
