"""A narrated line: spans of plain text, each with a meaning that every output dresses in its own way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from string import Formatter
from typing import Literal, NamedTuple

from rpgcombat.community.styled.reading import Styled, read, words

Kind = Literal["text", "name", "die", "harm", "heal", "magic", "notable", "prose"]
Tone = Literal["", "critical", "follows", "quiet", "decision", "story"]


class Change(NamedTuple):
    """A gain or a loss, as the reader is told it. A loss may exceed what was left."""

    fighter: int
    gauge: str
    amount: int
    up_to: bool = False
    """A veil covers how much of this gain there was room for."""


class Span(NamedTuple):
    kind: Kind
    text: str
    explained_at: str = ""
    """For an effect, the page of the rules that says what it does."""
    fighter: int = 0
    """For a fighter's name, its id."""
    change: Change | None = None
    """For an amount, what it does to a gauge."""
    styled: Styled = ()
    """For a GM's prose, its style. `text` has the bare words."""


Text = list[Span]
Part = Span | Text | str | int


class Face(NamedTuple):
    """A fighter as it was at one line: a phase may have changed its name and its sheet since."""

    fighter: int
    name: str
    profile_id: int
    portrait: str = ""
    """Its address. Narrators know no sheet, so the log fills it in."""


@dataclass
class Line:
    round: int
    sentence: Text
    tone: Tone = ""
    """`follows` continues the line before; `decision` is the GM's last word (C7); `story`, the GM's prose."""
    working: list[Text] = field(default_factory=list)
    """The dice and modifiers behind the sentence."""
    of_a_phase: bool = False
    face: Face | None = None
    """The fighter who acts, or else the one whom the line is about."""

    @property
    def actor(self) -> int | None:
        return self.face.fighter if self.face else None

    @property
    def changes(self) -> list[Change]:
        """Read from what is written, so they tell no more than it does."""
        spans = (span for text in (self.sentence, *self.working) for span in text)
        return [span.change for span in spans if span.change and span.change.amount]


def narration(text: str, *, styled: bool) -> Span:
    passages = read(text) if styled else ()
    return Span("prose", words(passages) if styled else text, styled=passages)


def text_of(*parts: Part) -> Text:
    text: Text = []
    for part in parts:
        if isinstance(part, list):
            text += part
        else:
            text.append(part if isinstance(part, Span) else Span("text", str(part)))
    return text


@lru_cache(maxsize=2048)
def _pieces(template: str) -> tuple[tuple[str, str | None], ...]:
    return tuple((literal, name) for literal, name, _, _ in Formatter().parse(template))


def fill(template: str, /, **parts: Part) -> Text:
    """Like `str.format`, keeping what each part means."""
    text: Text = []
    for literal, name in _pieces(template):
        if literal:
            text.append(Span("text", literal))
        if name:
            text += text_of(parts[name])
    return text


def joined(parts: Iterable[Part], separator: str) -> Text:
    text: Text = []
    for part in parts:
        text += text_of(separator, part) if text else text_of(part)
    return text


def plain(text: Text) -> str:
    return "".join(f"[{span.text}]" if span.kind == "die" else span.text for span in text)
