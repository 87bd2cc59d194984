"""X19: the mend for a name that is typed as its label is, with spaces: `Dé de duel`."""

import re
from collections.abc import Container

from msgspec.structs import replace

from ..formulas.mistakes import Mistake
from ..formulas.parser import name_of
from ..formulas.tokens import Token
from ..formulas.values import fold
from .cursor import Findings
from .definitions import Definitions
from .mentions import quoted
from .names import dotted, own_names

_WORD = re.compile(r"[\w\u0300-\u036f.]+")
_GAP = re.compile(r"\s+|['’-]")
_WORDS_BEFORE, _WORDS_AFTER = 3, 12
"""How far to look from where the parser stopped, so that a long formula costs no more."""


def offer_mends(rules: Definitions, found: Findings) -> None:
    """The parser knows no names, so this waits until they have all been read."""
    at_fault = [index for index, one in enumerate(found.mistakes) if one.code == "no_operator"]
    names = _every_name(rules) if at_fault else set()
    for index in at_fault:
        mistake = found.mistakes[index]
        found.mistakes[index] = _mended(mistake, found.formulas[mistake.place], names, rules)


def _every_name(rules: Definitions) -> set[str]:
    """Wherever it may stand: one that is out of place is told so once it can be read."""
    names = {*own_names(rules), *rules.dice, *rules.tables}
    for move in (*rules.actions.values(), *rules.defences.values()):
        names.update(move.values, move.fields, [move.input.key] if move.input else ())
    return names


def _mended(mistake: Mistake, text: str, names: Container[str], rules: Definitions) -> Mistake:
    """Its word becomes the longest run of words around it that is a name or a text, if there is one."""
    assert mistake.span
    words, at = [word.span() for word in _WORD.finditer(text)], mistake.span[0]
    starts = [start for start, _ in words if start < at][-_WORDS_BEFORE:]
    ends = [end for _, end in words if end > at][:_WORDS_AFTER]
    for span in ((start, end) for start in starts for end in reversed(ends)):
        typed = text[slice(*span)]
        joined = _GAP.sub("_", typed)
        if dotted(name_of(Token("name", fold(joined), *span))) in names:
            return replace(mistake, word=typed, span=span, mends=(joined,))
        if spelling := rules.spellings.get(fold(typed)):
            return replace(mistake, word=typed, span=span, mends=(quoted(spelling),))
    return mistake
