"""A sentence's amounts, which pages show beside it."""

import re

from django.utils.translation import gettext as _

from .lines import Span, Text, plain

_AMOUNT = re.compile(r"(?:[+−](?:\d+|\?)|^0)\u00a0")
_ANOTHERS = re.compile(r"[.!?…] \w+\s?: $")


def in_place_of_nothing() -> dict[str, str]:
    """What a sentence says where its amount would be 0."""
    return {
        "armour": _("the armour takes it all"),
        "resistance": _("magic resistance takes it all"),
        "parry": _("the parry stops it all"),
        "harmless": _("no damage"),
        "full": _("{unit} already full"),
    }


def is_amount(span: Span) -> bool:
    return span.kind not in ("text", "name", "prose") and bool(_AMOUNT.search(span.text))


def set_apart(sentence: Text) -> tuple[Text, Text]:
    """ "A hits B: −5 HP. B is KO." becomes "A hits B. B is KO." and "−5 HP".

    An amount that goes to someone else stays beside that name: "A hits B. A: +2 Rage."
    """
    rest: Text = []
    amounts: Text = []
    for span in sentence:
        if is_amount(span) and not _ANOTHERS.search(_outline(rest)):
            rest = trimmed(rest, " \u00a0:,.")
            amounts.append(span)
        elif not (span.text == "." and plain(rest[-1:]).endswith(("!", "?", "…")) and amounts):
            rest.append(span)
    return _without_lone_name(rest) if amounts else rest, amounts


def _without_lone_name(sentence: Text) -> Text:
    """ "B: −5 HP." leaves "B.", which needs no full stop, and goes if the next sentence names B."""
    name, after = sentence[:1], sentence[1:]
    if plain(after) == ".":
        return name
    if name and name[0] in after and plain(after[: after.index(name[0])]) == ". ":
        return after[after.index(name[0]) :]
    return sentence


def _outline(text: Text) -> str:
    return "".join("name" if span.kind == "name" else span.text for span in text)


def trimmed(text: Text, punctuation: str) -> Text:
    while text and text[-1].kind == "text":
        if kept := text[-1].text.rstrip(punctuation):
            return [*text[:-1], Span("text", kept)]
        text = text[:-1]
    return text
