"""The lines that forum engines put around a post."""

import re
from typing import NamedTuple

_LONGEST = 300
_DAY = (
    r"(?:lun|mar|mer|jeu|ven|sam|dim)(?:di|credi|dredi|edi|anche)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri"
    r"|sat(?:ur)?|sun)(?:day)?|aujourd.hui|hier|today|yesterday"
)
_MONTH = (
    r"jan(?:v|vier|uary)?|f[ée]v(?:r|rier)?|feb(?:ruary)?|mar(?:s|ch)?|avr(?:il)?|apr(?:il)?|ma[iy]|juin|june?"
    r"|juil(?:let)?|july?|ao[uû]t?|aug(?:ust)?|sep(?:t|tembre|tember)?|oct(?:obre|ober)?|nov(?:embre|ember)?"
    r"|d[ée]c(?:embre|ember)?"
)
_TIME = r"\d\d?[:h]\d\d(?::\d\d)?(?: ?[ap]m)?"
_PART = rf"(?>(?:{_DAY}|{_MONTH}|le|à|at|on)\b|\d{{1,4}}(?:er|st|nd|rd|th)?(?![\d:h]))[ ,./-]*+"
_AGO = r"il y a \w+ \w+|\w+ \w+ ago"
_WHEN = rf"(?:(?:{_PART}){{0,9}}{_TIME}(?: \(?\d{{4}}\)?)?|(?:{_PART}){{3,6}}|{_AGO})(?: #\d+)?"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_ABOVE = _pattern(rf"(?:message|post)? ?(?:sujet|subject|post[ée] le|posted|publié(?: le)?) ?:.*{_TIME}.*")
_BY = r"(?:(?:.*(?:message|post)|post[ée]|posted|publié|écrit) ?)?(?:par|by) "
_NAMED = (
    _pattern(rf"{_BY}(.{{1,80}}?) ?» ?.*\d.*"),
    _pattern(rf"{_BY}(.{{1,80}}?)[ ,]+{_WHEN}"),
    _pattern(rf"{_WHEN},? (?:par|by) (.{{1,80}})"),
)
_DATE = _pattern(rf"(?:message|empty|[—–↑ ])*+{_WHEN}")
_DISCORD = _pattern(rf"(.{{1,80}}?),? ?(?:[—–]| -) ?{_WHEN}")
_BESIDE = _pattern(rf"(.{{1,60}}?)[ ,·•]+{_WHEN}")
_HAS_DATE = _pattern(r"\d\d?[:h/]\d\d|\d{4}|il y a| ago")

STAMP = _pattern(rf"\[ ?{_TIME} ?\] ?|{_TIME}$")
"""Discord's next message by the same author."""
EDIT_NOTE = _pattern(
    r"(?:derni[èe]re (?:modification|[ée]dition)|modifi[ée] en dernier|last edited) (?:par|by) "
)
FOOTER = _pattern(
    r"(?:haut|top|aller en bas|contenu sponsorisé|sponsored content)$|revenir en haut|back to top"
)
PROFILE = _pattern(
    r"(?:messages?|posts?|nombre de messages|date d.inscription|inscription|inscrite?(?:\(e\))? le"
    r"|enregistré le|joined|join date|localisation) ?:|feuille de personnage$"
)
SIGNATURE_RULE = _pattern(r"_{10,}|--$")
QUOTE_OPENER = _pattern(r"(?:(.{1,80}?) (?:a [ée]crit|wrote)|citation|quote) ?: ?↑? ?")
SPOILER_TITLE = _pattern(r"\W{0,3}spoiler\b.{0,40}$")
TOPIC_TITLE = _pattern(r"(?:message ?)?(?:sujet(?: du message)? ?: ?|re ?: )")


class Header(NamedTuple):
    name: str
    """Nothing if the author is on another line."""
    only_if_known: bool = False
    """Many a line is some words and a time."""


def header_in(line: str) -> Header | None:
    if len(line) > _LONGEST or not _HAS_DATE.search(line) or EDIT_NOTE.match(line):
        return None
    if _ABOVE.fullmatch(line):
        return Header("")
    for pattern in _NAMED:
        if found := pattern.fullmatch(line):
            return Header(found[1])
    if "—" not in line[1:] and is_date(line):
        return Header("")
    if found := _DISCORD.fullmatch(line):
        return Header(found[1])
    found = _BESIDE.fullmatch(line)
    return Header(found[1], only_if_known=True) if found else None


def is_date(line: str) -> bool:
    return len(line) <= _LONGEST and bool(_DATE.fullmatch(line))
