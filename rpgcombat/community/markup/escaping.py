"""Keeps a forum from rewriting names and prose."""

import re
from urllib.parse import quote

ZERO_WIDTH = "\u200b"
_REWRITTEN = re.compile(
    r"""
    [@:;](?!\s) | 8(?=-?\))          # a mention or a smiley: @everyone, :D, ;) or 8)
    | \((?=(?:c|r|tm)\))             # MyBB's symbols: (c), (r) and (tm)
    | (?<![^\s>])/(?=(?:me|slap)\b)  # MyBB's emotes, at the start of a line or after a >
    | &(?=\#[0-9])                   # a character's number, which MyBB does not escape: &#169;
    """,
    re.IGNORECASE | re.VERBOSE,
)


def defuse(text: str) -> str:
    """Breaks what a forum would rewrite in any format, though it is no tag."""
    return _REWRITTEN.sub(rf"\g<0>{ZERO_WIDTH}", text)


def escape_bbcode(text: object) -> str:
    """Neither a backslash nor &#91; works on every engine. A die, such as [6], is no tag."""
    return defuse(re.sub(r"\[(?![0-9]+\])", f"[{ZERO_WIDTH}", str(text)))


def escape_address(address: str) -> str:
    """An invisible space would break it, so brackets and quotes are percent-encoded instead."""
    start, slash, rest = re.split(r"((?<![:/])[/?#]|$)", address, maxsplit=1)
    return re.sub(r"""[][()<>"'`\\\s]""", lambda found: quote(found[0]), start) + quote(
        slash + rest, safe="%/:?#@!$&*+,;="
    )
