"""What can be wrong with a formula, when it is read or when it is worked out."""

from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches

from msgspec import Struct

Place = tuple[str | int, ...]
"""The keys that lead to something in a ruleset's file. Lists count from 0."""

Translate = Callable[[str], str]


def gettext_noop(message: str) -> str:
    """Marks a message for translation. The caller of `describe` translates it, since that takes Django."""
    return message


MESSAGES = {
    # On reading
    "empty": gettext_noop("This needs a number or a formula."),
    "too_long": gettext_noop("A formula has at most {limit} characters."),
    "too_deep": gettext_noop("A formula has at most {limit} levels of brackets."),
    "stray": gettext_noop("“{word}” has no meaning here."),
    "unfinished": gettext_noop("Something is missing after “{word}”."),
    "no_operator": gettext_noop("A sign such as + or × is missing before “{word}”."),
    "open_bracket": gettext_noop("A bracket is opened and never closed."),
    "open_quote": gettext_noop("A quotation mark is opened and never closed."),
    "chained": gettext_noop("Comparisons do not chain. In place of 1 < a < 5, write 1 < a and a < 5."),
    "comma": gettext_noop("The comma in “{word}” could be a decimal one, or could separate two numbers."),
    "percent": gettext_noop("A % sign goes after a number or a bracket."),
    "arguments": gettext_noop("“{word}” is written like this: {detail}."),
    "needs_dice": gettext_noop("“{word}” starts with dice, like this: {detail}."),
    "unknown_name": gettext_noop("“{word}” does not exist."),
    "text_as_number": gettext_noop("“{word}” is a text, and a number is needed here."),
    "number_as_text": gettext_noop("“{word}” is a number, and a text is needed here."),
    "never": gettext_noop("This can never be “{word}”. It is one of: {detail}."),
    # On reading, or in play
    "too_large": gettext_noop("A number stays between −{limit} and {limit}."),
    "too_fine": gettext_noop("A fraction's denominator is at most {limit}."),
    "too_many_dice": gettext_noop("At most {limit} dice are rolled at once."),
    "die_size": gettext_noop("A die has from 1 to {limit} faces."),
    "too_much_work": gettext_noop("A formula takes at most {limit} operations, with all that it reads."),
    # In play
    "too_nested": gettext_noop("It goes through too many formulas that read one another."),
    "by_zero": gettext_noop("It divides by 0."),
    "negative_root": gettext_noop("It takes the square root of a negative number."),
}
"""By code. Combats store the codes, so never rename one."""

_SEVERAL_WORDS = gettext_noop("A formula would read “{word}” as several words.")
"""For a `no_operator` that has a mend: no sign is missing then."""


class Mistake(Struct, frozen=True, omit_defaults=True):
    code: str
    word: str = ""
    """What is at fault, as it was typed."""
    limit: int = 0
    detail: str = ""
    mends: tuple[str, ...] = ()
    """What could stand in place of `word`."""
    span: tuple[int, int] | None = None
    """Where `word` starts and ends, if it is in a formula."""
    place: Place = ()


class FormulaError(Exception):
    def __init__(self, mistake: Mistake) -> None:
        super().__init__(mistake.code)
        self.mistake = mistake


def describe(mistake: Mistake, translate: Translate = str, messages: Mapping[str, str] = MESSAGES) -> str:
    """What is wrong, without its place or its mends."""
    limit = f"{mistake.limit:_}".replace("_", "\u202f") if mistake.limit >= 10_000 else mistake.limit
    message = _SEVERAL_WORDS if mistake.code == "no_operator" and mistake.mends else messages[mistake.code]
    return translate(message).format(word=mistake.word, limit=limit, detail=mistake.detail)


def advise(mistake: Mistake, translate: Translate = str) -> str:
    """Its mends, as a sentence."""
    one, two = gettext_noop("Did you mean “{0}”?"), gettext_noop("Write “{0}” or “{1}”.")
    return translate(two if mistake.mends[1:] else one).format(*mistake.mends) if mistake.mends else ""


def nearest(word: str, known: Iterable[str]) -> tuple[str, ...]:
    """The one that `word` is probably a misspelling of, if any."""
    return tuple(get_close_matches(word[:80], known, n=1))
