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
        _("The spell strikes {target}: {amount}."): [_("The spell strikes you: {amount}.")],
        _("{actor} uses {what}"): [_("You use {what}")],
        _("{actor} uses {what} on {target}"): [
            _("You use {what} on {target}"),
            _("{actor} uses {what} on you"),
        ],
        _("{actor} feeds on the wound: {amount}."): [_("You feed on the wound: {amount}.")],
        _("{actor} feeds on the wounds: {amount}."): [_("You feed on the wounds: {amount}.")],
        _("{fighter} is held, and will lose an action."): [_("You are held, and will lose an action.")],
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
        _("{actor} no longer needs to close in."): [_("You no longer need to close in.")],
        _("{actor} takes no second action."): [_("You take no second action.")],
        _("{actor} declares: “{text}”"): [_("You declare: “{text}”")],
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
        _("Nothing was declared for {fighter}, who repeats the last action."): [
            _("You declared nothing, so you repeat your last action.")
        ],
        _("Nothing was declared for {fighter}, who follows the proposed tactics."): [
            _("You declared nothing, so you follow the proposed tactics.")
        ],
        _("No defence was chosen for {fighter}, who takes the best chance."): [
            _("You chose no defence, so you take your best chance.")
        ],
        _("{actor} switches weapon."): [_("You switch weapon.")],
        _("{actor} flees the fight."): [_("You flee the fight.")],
        _("{fighter} gives up."): [_("You give up.")],
        _("{fighter} leaves the fight."): [_("You leave the fight.")],
        _("{actor} cannot do what was declared."): [_("You cannot do what was declared.")],
        _("{actor} dodges with {what}"): [_("You dodge with {what}")],
        _("{actor} parries with {what}"): [_("You parry with {what}")],
        _("{actor} tries {what}, in vain"): [_("You try {what}, in vain")],
        _("{actor} parries in place of {target}"): [
            _("You parry in place of {target}"),
            _("{actor} parries in your place"),
        ],
        _("{actor} fails to parry for {target}"): [
            _("You fail to parry for {target}"),
            _("{actor} fails to parry for you"),
        ],
        _("{actor} strikes {target} on the ground"): [
            _("You strike {target} on the ground"),
            _("{actor} strikes you on the ground"),
        ],
        _("{actor} gives {what} to {target}"): [
            _("You give {what} to {target}"),
            _("{actor} gives you {what}"),
        ],
        _("{actor} restrains {target}."): [_("You restrain {target}."), _("{actor} restrains you.")],
        _("{actor} fails to restrain {target}."): [
            _("You fail to restrain {target}."),
            _("{actor} fails to restrain you."),
        ],
        _("{actor} breaks free, and loses this action."): [_("You break free, and lose this action.")],
        _("{actor} rests."): [_("You rest.")],
        _("{actor} goes round an obstacle."): [_("You go round an obstacle.")],
        _("{actor} switches weapon: {weapon}."): [_("You switch weapon: {weapon}.")],
        _("{actor} strikes at thin air: {target} is under {effect}."): [
            _("You strike at thin air: {target} is under {effect}."),
            _("{actor} strikes at thin air: you are under {effect}."),
        ],
        _("{effect} has no hold on {fighter}."): [_("{effect} has no hold on you.")],
        _("{fighter} is already under {effect}."): [_("You are already under {effect}.")],
        _("{fighter} is under {effect} until the next round."): [
            _("You are under {effect} until the next round.")
        ],
        _("{fighter} acts in spite of {effect}."): [_("You act in spite of {effect}.")],
        _("{target} bleeds: {amount}."): [_("You bleed: {amount}.")],
        _("{target} lies on the ground, {fate}."): [_("You lie on the ground, {fate}.")],
        _("{target} comes round."): [_("You come round.")],
        _("{target} gets back up."): [_("You get back up.")],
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
