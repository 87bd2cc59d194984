"""Cuts a line into words and signs, the same whatever their case, accents and apostrophes."""

import re
from typing import NamedTuple

from rpgcombat.community.names import fold

ARROW = "→"
_SPEECH = re.compile(r'''«[^«»]*+»|“[^“”]*+”|"[^"]*+"''')
_ARROW = re.compile("[-=–—~]{0,4}>++|[→⇒⇨⇾⟶⟹➔➙➛➜➝➞➟➠➡➢➣➤⮕↦►▶👉]++|:arrow(?:_right)?:")
_WORD = re.compile(
    rf"""[^\W_]++ | {_SPEECH.pattern} | {_ARROW.pattern}
    | (?<!\w)[-−]\d++(?!\w) | \.\.++ | (?<!\w)- | -(?!\w) | [^\s'’‘ʼ´`*_\\‑-]""",
    re.VERBOSE,
)
_LONGEST = 700


class Word(NamedTuple):
    key: str
    speech: str = ""
    """What stands between quotation marks, which make one word of it."""


def pieces_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("ʼ", "'"))


def keys_in(text: str) -> tuple[str, ...]:
    return tuple(word_for(piece).key for piece in pieces_of(text))


def word_for(piece: str) -> Word:
    text = piece[:_LONGEST]
    if _SPEECH.fullmatch(piece):
        return Word(f"«{fold(text[1:-1])}»", text[1:-1].strip())
    if _ARROW.fullmatch(piece):
        return Word(ARROW)
    if text.startswith(("..", "…")):
        return Word("…")
    # "Le loup à la gorge" is not Loup A.
    plain = text.isascii() or text in "àÀ"
    return Word(text.lower() if plain else fold(text).replace("−", "-") or text)
