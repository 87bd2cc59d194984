"""Text as editors really save it."""

import codecs
import re
import unicodedata

_PILE = re.compile(r"([^\w\s\x00-\x7f]{30})[^\w\s\x00-\x7f]++")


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
