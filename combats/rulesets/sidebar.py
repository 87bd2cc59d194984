"""The editor's list of parts, with how much each holds and which are at fault."""

from collections import Counter
from dataclasses import dataclass

from . import catalogue
from .drafts import Draft
from .example_checks import verdicts_of
from .parts import SECTIONS, Part, every_part


@dataclass(frozen=True)
class Entry:
    title: str
    url: str = ""
    adds: str = ""
    """The section, if it is a button that adds to it."""
    count: str = ""
    tone: str = ""
    mistakes: int = 0
    is_member: bool = False
    is_current: bool = False


def sidebar(draft: Draft, current: Part) -> list[Entry]:
    """The actions are always listed. Defences and effects are, while one of them is open or at fault."""
    faults = Counter(Part.at(draft, one.place) for one in draft.mistakes)
    rows, parts, entries = catalogue.counts(draft.ruleset), every_part(draft), []

    def entry(part: Part, count: str, tone: str = "") -> Entry:
        return Entry(
            part.title(draft),
            url=part.url(draft),
            count=count,
            tone=tone,
            mistakes=faults[part],
            is_member=bool(part.member),
            is_current=part == current,
        )

    for key, section in SECTIONS.items():
        head, *members = (one for one in parts if one.section == key)
        is_open = section.paged and (
            key in ("actions", current.section) or any(faults[one] for one in members)
        )
        count, tone = _count(draft, key)
        entries.append(entry(head, "" if is_open else count, tone))
        if is_open:
            entries += [entry(one, str(rows[one.member] or "")) for one in members]
            entries.append(Entry(str(section.title), adds=key, is_member=True))
    return entries


def _count(draft: Draft, key: str) -> tuple[str, str]:
    if key == "examples":
        verdicts = verdicts_of(draft.ruleset)
        passed = sum(not one.misses for one in verdicts)
        return f"{passed}/{len(verdicts)}" * bool(verdicts), "good" if passed == len(verdicts) else "bad"
    held = (
        0
        if key in ("round", "general")
        else sum(len(draft.document.get(one, ())) for one in SECTIONS[key].roots)
    )
    return str(held or ""), ""
