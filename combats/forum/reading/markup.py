"""A paste as lines, without BBCode and Markdown, nor what they quote or strike out."""

import re

from rpgcombat.rules.text_files import composed

# Lines that stand for what markup said. No paste holds them, since its control characters are dropped.
QUOTE_CUT = "\x01"
QUOTE_UNCLOSED = "\x02"
QUOTE_UNOPENED = "\x03"
SIGNATURE = "\x04"
SPOILER = "\x05"

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_INVISIBLE = re.compile("[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_DROPPING = re.compile(r"\[(/?)(quote|citation|s|strike|del)(?:[= :][^\[\]\n]*+)?\]", re.IGNORECASE)
_STYLING = re.compile(
    r"\[/?(?:(?P<block>center|left|right|justify|align|list|spoiler|hide|table|t[dhr]|hr|code|h[1-6])"
    r"|(?P<item>\*)|[biu]|colou?r|size|font|url|su[bp]|blur|scroll|mention)(?:[= :][^\[\]\n]*+)?\]",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\[img[^\[\]]*+\][^\[\]]*+\[/img\]", re.IGNORECASE)
_STRUCK = re.compile("~~(?:[^~\n]|~(?!~))*+~~|(?:.[\u0335\u0336])+")


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)


def lines_of(text: str) -> list[str]:
    text = _STYLING.sub(_unstyled, _PICTURE.sub(" ", _without_quotes(text)))
    lines = []
    for line in _STRUCK.sub(" ", text).splitlines():
        # Only now: a zero-width space is what keeps a name such as "[b]" from being a tag.
        line = " ".join(composed(_INVISIBLE.sub("", line)).split())
        if line.startswith(">>> "):
            lines += [QUOTE_UNCLOSED, line[4:]]
        elif line:
            lines.append(QUOTE_CUT if line.startswith(">") else line)
    return lines


def _unstyled(tag: re.Match[str]) -> str:
    return "\n• " if tag["item"] else "\n" if tag["block"] else ""


def _without_quotes(text: str) -> str:
    pieces: list[str] = []
    opened: list[tuple[bool, int]] = []
    position = 0
    for tag in _DROPPING.finditer(text):
        pieces.append(text[position : tag.start()])
        position, quote = tag.end(), tag[2].lower() in ("quote", "citation")
        if not tag[1]:
            opened.append((quote, len(pieces)))
            pieces.append(f"\n{QUOTE_UNCLOSED}\n")
            continue
        while quote and opened and not opened[-1][0]:
            opened.pop()
        if opened and opened[-1][0] == quote:
            pieces[opened.pop()[1] :] = [f"\n{QUOTE_CUT}\n" if quote else " "]
        else:
            pieces.append(f"\n{QUOTE_UNOPENED}\n")
    return "".join(pieces) + text[position:]
