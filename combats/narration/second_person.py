"""A line of the log as it is said to one fighter's player: "Loup A hits Brann" becomes "Loup A hits you".

Only the common clauses are listed. A line with any other clause about that fighter stays as the log has it.
"""

import re
from functools import cache
from string import Formatter

from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from .lines import Span, Text

# While a sentence is rewritten it is a string, in which these stand for the reader and for the other spans.
_YOU = "\x01"
_MARK = re.compile("\x02(\\d+)\x03")


def clauses() -> dict[str, list[str]]:
    """Each of the narrators' clauses, with what it becomes. The reader is the placeholder left out."""
    found = {
        _("{actor} hits {target}: {amount}."): [
            _("You hit {target}: {amount}."),
            _("{actor} hits you: {amount}."),
        ],
        _("{actor} hits {target} a second time: {amount}."): [
            _("You hit {target} a second time: {amount}."),
            _("{actor} hits you a second time: {amount}."),
        ],
        _("{actor} hits {target} with the other hand: {amount}."): [
            _("You hit {target} with the other hand: {amount}."),
            _("{actor} hits you with the other hand: {amount}."),
        ],
        _("{actor} lands a {critical} on {target}: {amount}."): [
            _("You land a {critical} on {target}: {amount}."),
            _("{actor} lands a {critical} on you: {amount}."),
        ],
        _("{actor} misses {target}"): [_("You miss {target}"), _("{actor} misses you")],
        _("{actor} attacks {target}"): [_("You attack {target}"), _("{actor} attacks you")],
        _("{actor} casts {what}"): [_("You cast {what}")],
        _("{actor} casts {what} on {target}"): [
            _("You cast {what} on {target}"),
            _("{actor} casts {what} on you"),
        ],
        _("{actor} casts {what} on a whole side, {target}"): [_("You cast {what} on a whole side, {target}")],
        _("{actor} casts {what}, and misses {target}"): [
            _("You cast {what}, and miss {target}"),
            _("{actor} casts {what}, and misses you"),
        ],
        _("{actor} uses {what}"): [_("You use {what}")],
        _("{actor} uses {what} on {target}"): [
            _("You use {what} on {target}"),
            _("{actor} uses {what} on you"),
        ],
        _("{actor} dodges"): [_("You dodge")],
        _("{actor} fails to dodge"): [_("You fail to dodge")],
        _("{actor} parries"): [_("You parry")],
        _("{actor} fails to parry"): [_("You fail to parry")],
        _("{actor} defends ({what})"): [_("You defend ({what})")],
        _("{target} does not defend"): [_("You do not defend")],
        _("{fighter} loses this turn: {effect}."): [_("You lose this turn: {effect}.")],
        _("{effect}: {target} loses this turn."): [_("You lose this turn: {effect}.")],
        _("{actor} waits."): [_("You wait.")],
        _("{actor} rests: {amount}."): [_("You rest: {amount}.")],
        _("{actor} moves from {before} to {after}."): [_("You move from {before} to {after}.")],
        _("{actor} takes no second action."): [_("You take no second action.")],
        _("{actor} tries: {text}"): [_("You try: {text}")],
        _("{actor} cannot do what was declared: {action}."): [
            _("You cannot do what was declared: {action}.")
        ],
        _("Nothing was declared for {fighter}."): [_("You declared nothing.")],
        _("{effect} works on {target}."): [_("{effect} works on you.")],
        _("{effect} works on {target}: {amount}."): [_("{effect} works on you: {amount}.")],
        _("{fighter} is now under {effect}."): [_("You are now under {effect}.")],
        _("{fighter} is no longer under {effect}."): [_("You are no longer under {effect}.")],
        _("{fighter} resists {effect}."): [_("You resist {effect}.")],
        _("{target} is {ko}."): [_("You are {ko}.")],
        _("{fighter} gains {rewards}."): [_("You gain {rewards}.")],
        _("{deed}: {outcome}."): [_("You: {outcome}.")],
    }
    for count in (1, 2):
        found[
            ngettext(
                "{fighter} is under {effect} for {count} turn.",
                "{fighter} is under {effect} for {count} turns.",
                count,
            )
        ] = [
            ngettext(
                "You are under {effect} for {count} turn.", "You are under {effect} for {count} turns.", count
            )
        ]
        found[
            ngettext(
                "{fighter} is under {effect} for {count} round.",
                "{fighter} is under {effect} for {count} rounds.",
                count,
            )
        ] = [
            ngettext(
                "You are under {effect} for {count} round.",
                "You are under {effect} for {count} rounds.",
                count,
            )
        ]
    return found


@cache
def _rewritings(language: str | None) -> list[tuple[re.Pattern[str], str]]:
    """The longest first, since a short clause may be the start of a long one."""
    pairs = [(told, said) for told, wordings in clauses().items() for said in wordings]
    return [(_pattern(told, said), said) for told, said in sorted(pairs, key=lambda pair: -len(pair[0]))]


def _pattern(told: str, said: str) -> re.Pattern[str]:
    """It matches only a whole clause, so that no verb is left in the third person."""
    pattern = r"(?:^|(?<=[.!?…] ))"
    for literal, name, _format, _conversion in Formatter().parse(told):
        pattern += re.escape(literal)
        if name and f"{{{name}}}" in said:
            pattern += rf"(?P<{name}>[^.:{_YOU}]+?)"
        elif name:
            pattern += rf"{_YOU}(?: \([^()]*\))?"  # without the weapon that may follow a target's name
    return re.compile(pattern if told.endswith(".") else pattern + r"(?=\.|\s?:|$)")


def said_to(name: Span, sentence: Text) -> Text:
    def mark(at: int, span: Span) -> str:
        is_plain = span.kind == "text" and not re.search("[\x01-\x03]", span.text)
        return _YOU if span == name else span.text if is_plain else f"\x02{at}\x03"

    text = "".join(mark(at, span) for at, span in enumerate(sentence))
    for pattern, said in _rewritings(get_language()):
        while match := pattern.search(text):  # each pass takes one `_YOU` away
            text = text[: match.start()] + said.format(**match.groupdict()) + text[match.end() :]
    if _YOU in text:
        return sentence
    pieces = enumerate(_MARK.split(text))
    return [sentence[int(piece)] if at % 2 else Span("text", piece) for at, piece in pieces if piece]
