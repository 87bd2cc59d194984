"""Cuts a line into words and signs, the same whatever their case, accents, apostrophes and typeface."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from rpgcombat.community.names import fold

Phrase = tuple[str, ...]
VOCABULARY = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))

_SPEECH = re.compile(r'''«[^«»]*+»|“[^“”]*+”|"[^"]*+"''')
_ARROW = re.compile("[-=–—~]{0,4}>++|[→⇒⇨⇾⇢⇝↠↣↳↪⟶⟹➔➘-➾⮕⤷↦►▶▸▹▷»›❯👉🎯]++|:arrow(?:_right)?:")
_WORD = re.compile(
    rf"""[^\W_]++ | {_SPEECH.pattern} | {_ARROW.pattern}
    | (?<!\w)[-−]\d++(?!\w) | \.\.++ | (?<!\w)- | -(?!\w) | [^\s'’‘ʼ´`*_\\‑-]""",
    re.VERBOSE,
)
_STRETCHED = re.compile(r"([aeouAEOU])\1{2,}")
_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰғɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢ", "abcdeffghijklmnopqrstuvwyz")
_LONGEST_REMEMBERED = 40
_PERSONS = {"se": "me", "s": "m", "son": "mon", "sa": "ma", "ses": "mes", "his": "her their my"}


def pieces_of(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text.replace("ʼ", "'")))


def keys_in(text: str) -> Phrase:
    return tuple(key_of(piece[0]) for piece in pieces_of(text))


def speech_in(piece: str) -> str:
    """What stands between quotation marks, which make one word of it."""
    return piece[1:-1].strip() if _SPEECH.fullmatch(piece) else ""


def key_of(piece: str) -> str:
    # The same words come back in every post. A long speech is not kept.
    return _remembered_key(piece) if len(piece) <= _LONGEST_REMEMBERED else _key_of(piece)


def _key_of(piece: str) -> str:
    if _ARROW.fullmatch(piece):
        return "→"
    if piece.startswith(("..", "…")):
        return ":" if len(piece) > 4 else "…"  # "Cible ..... Loup A"
    piece = _STRETCHED.sub(r"\1", piece[:80])
    # "Le loup à la gorge" is not Loup A, and "où" offers no choice.
    if piece.isascii() or piece in ("à", "où", "Où"):
        return piece.lower()
    return fold(unicodedata.normalize("NFKC", piece)).translate(_SMALL_CAPITALS).replace("−", "-") or piece


_remembered_key = lru_cache(maxsize=8192)(_key_of)


def conjugated(keys: Phrase, language: str) -> Iterator[tuple[Phrase, str]]:
    """A verb given in the third person, in each person and tense. With each, `PAST`, `MAYBE` or nothing."""
    at = next(index for index, key in enumerate(keys) if key not in ("se", "s", "ne", "lui"))
    persons = {keys}
    for index, key in enumerate(keys):
        persons |= {(*keys[:index], other, *keys[index + 1 :]) for other in _PERSONS.get(key, "").split()}
    for person in persons:
        for word, mood in _french(keys[at]) if language == "fr" else _english(keys[at]):
            yield (*person[:at], word, *person[at + 1 :]), mood


def _french(word: str) -> Iterator[tuple[str, str]]:
    yield word, ""
    if len(word) < 4:
        return
    if word.endswith("e"):
        stems = {word[:-1], re.sub("(t|l)\\1$", "\\1", word[:-1]), re.sub("ge$", "gee", word)[:-1]}
        future, endings = word + "r", ["e", "es", "ent", "er", "a", "ai", "ant"]
    elif word.endswith("it"):
        stems, future, endings = {word[:-1], word[:-1] + "ss"}, word[:-1] + "r", ["s", "r", "re", "ant"]
    elif word.endswith(("d", "t")):
        stems, future, endings = {word, word + "t"}, word + "r", ["s", "re", "it", "is", "ant"]
    else:
        return
    yield from ((stem + ending, "") for stem in stems for ending in endings)
    yield from ((future + ending, "") for ending in ("a", "ai"))
    yield from ((stem + ending, "PAST") for stem in stems for ending in ("ait", "ais", "aient"))
    yield from ((future + ending, "MAYBE") for ending in ("ait", "ais"))


def _english(word: str) -> Iterator[tuple[str, str]]:
    yield word, ""
    if word.endswith("s") and not word.endswith("ss"):
        base = re.sub("ies$", "y", re.sub("(sh|ch|ss|o)es$", "\\1", word))
        base = word[:-1] if base == word else base
        yield base, ""
        for stem in (base.removesuffix("e"), base + base[-1]):
            yield from ((stem + ending, "") for ending in ("ed", "ing"))
