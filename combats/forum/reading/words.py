"""Cuts a line into words and signs, the same whatever their case, accents and apostrophes."""

import re
from typing import NamedTuple

from rpgcombat.community.names import fold

ARROW = "→"
_WORD = re.compile(
    r"""(?P<speech>«[^«»]*+»|“[^“”]*+”|"[^"]*+")
    | (?P<arrow>[-=–—~]{0,4}>++|[→⇒⇨⇾⟶⟹➔➙➛➜➝➞➟➠➡➢➣➤⮕↦►▶👉]++|:arrow(?:_right)?:)
    | (?<!\w)[-−]\d++(?!\w) | [^\W_]++ | \.{2,} | (?<!\w)- | -(?!\w) | [^\s'’‘ʼ´`*_\\‑-]""",
    re.VERBOSE,
)
_LONGEST = 700


class Word(NamedTuple):
    key: str
    speech: str = ""
    """What stands between quotation marks, which make one word of it."""


def words_in(text: str) -> list[Word]:
    return [_word(found) for found in _WORD.finditer(text.replace("ʼ", "'"))]


def keys_in(text: str) -> tuple[str, ...]:
    return tuple(word.key for word in words_in(text))


def _word(found: re.Match[str]) -> Word:
    text = found[0][:_LONGEST]
    if found["speech"]:
        return Word(f"«{fold(text[1:-1])}»", text[1:-1].strip())
    if found["arrow"]:
        return Word(ARROW)
    if text.startswith(("..", "…")):
        return Word("…")
    # "Le loup à la gorge" is not Loup A.
    plain = text.isascii() or text in "àÀ"
    return Word(text.lower() if plain else fold(text).replace("−", "-") or text)
