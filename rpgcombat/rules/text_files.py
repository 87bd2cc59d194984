"""Text as editors really save it."""

import codecs
import re
import tomllib
import unicodedata
from collections.abc import Callable
from typing import Any

_PILE = re.compile(r"([^\w\s\x00-\x7f]{30})[^\w\s\x00-\x7f]++")
_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*)+""")
_MOST_DOTS = 260  # more than a formula can hold


def composed(text: str) -> str:
    """NFC. Sorting a pile of accents takes quadratic time, so it is cut to thirty, as Unicode suggests."""
    return unicodedata.normalize("NFC", _PILE.sub(r"\1", text))


def decode(content: bytes) -> str:
    """UTF-8 or UTF-16 with or without a mark, else Windows-1252; any line ends; accents composed."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = content.decode("utf-16", errors="replace")
    elif b"\0" in content[:2]:
        text = content.decode("utf-16-le" if content[0] else "utf-16-be", errors="replace")
    else:
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("cp1252", errors="replace")
    return composed(text.replace("\r\n", "\n").replace("\r", "\n"))


def toml_tables(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Raises ValueError. `tomllib` would take quadratic time over a key of countless parts."""
    if any(key.count(".") > _MOST_DOTS for key in _DOTTED_KEY.findall(text)):
        raise ValueError("a key has too many parts")
    try:
        return tomllib.loads(text, parse_float=parse_float)
    except (ArithmeticError, RecursionError):
        raise ValueError("a value is too large, or nested too deep") from None
