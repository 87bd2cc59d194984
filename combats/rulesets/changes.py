"""What a draft changes in the rules, in the editor's own words."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from equipment.rulesets import Ruleset, RulesetVersion
from rpgcombat.rules.custom import documents, keys
from rpgcombat.rules.custom.ids import IdTable, places

from . import renaming
from .drafts import Draft, Spot
from .forms import boxes
from .forms.nodes import lines
from .parts import SECTIONS, Part, every_part

_WITH_CARDS = ("stats", "gauges", "gear", "tables", "dice")
"""Those whose members share a page."""


@dataclass
class Passage:
    title: str
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Each is `added`, `removed` or nothing, and its text."""


def draft_of(ruleset: Ruleset, version: RulesetVersion) -> Draft:
    return Draft(ruleset, documents.read(version.text), version.ids, {})


def written_out(draft: Draft) -> dict[Part, Passage]:
    found = {}
    for part in every_part(draft):
        section = SECTIONS[part.section]
        title = f"{section.title} › {part.title(draft)}" if part.member else part.title(draft)
        if told := [("", line) for line in lines(part.form(draft))]:
            found[part] = Passage(title, told)
    return found


def align(old: Draft, new: Draft) -> list[str]:
    """Gives `old` the new names, so that a renaming is told once, not in each formula."""
    told, now = [], places(new.ids)
    moved: list[tuple[str, Spot]] = []
    for lasting in (one for one in places(old.ids) if one in now):
        before, after = old.at(*places(old.ids)[lasting]), new.at(*now[lasting])
        if boxes.label_of(before) != boxes.label_of(after):
            told.append(
                _("“{old}” is now called “{new}”.").format(
                    old=boxes.label_of(before), new=boxes.label_of(after)
                )
            )
        before["label"].put(boxes.label_of(after))
        if before.key != after.key:  # by way of a key that nothing has, since two may be swapped
            renaming.rename(old, before.place, f"renamed_{len(moved)}_", "")
            moved.append((lasting, after))
    for lasting, after in moved:
        place = places(old.ids)[lasting]
        key = after.key if after.key not in renaming.taken(old, place) else f"{after.key}_"
        renaming.rename(old, place, key, keys.spelling(boxes.label_of(after), key))
    return told


def _order(old: Draft, new: Draft, section: str) -> Passage | None:
    before, after = (
        [one for one in every_part(draft) if one.member and one.section == section] for draft in (old, new)
    )
    if [one for one in before if one in after] == [one for one in after if one in before]:
        return None
    told = _("New order: {names}.").format(names=", ".join(one.title(new) for one in after))
    return Passage(str(SECTIONS[section].title), [("", told)])


def _reorder(old: Spot, new: Spot) -> Passage | None:
    """Gives `old` the new order, so that a card that has moved is not told as removed and added."""
    before, after = list(old.raw or ()), list(new.raw or ())
    kept = [key for key in after if key in before]
    has_new_health = old.key == "gauges" and before[0] != after[0]  # that is more than an order
    if kept == [key for key in before if key in after] or has_new_health:
        return None
    moved = iter(kept)
    old.put({key: old.raw[key] for key in (next(moved) if one in after else one for one in before)})
    told = _("New order: {names}.").format(names=", ".join(boxes.labels(new).values()))
    return Passage(Part.at(new.draft, new.place).title(new.draft), [("", told)])


def _examples(old: Draft, new: Draft) -> Passage | None:
    """They are not rules, so each takes one line."""
    before, after = (
        [(boxes.shown(one["label"]), one.raw) for one in draft.at("examples").each()] for draft in (old, new)
    )
    gone, come = (
        [one[0] for one in these if one not in those] for these, those in ((before, after), (after, before))
    )
    told = [("removed", name) for name in gone if name not in come]
    told += [
        ("", _("“{name}” has changed.").format(name=name)) if name in gone else ("added", name)
        for name in come
    ]
    return Passage(str(SECTIONS["examples"].title), told) if told else None


def changes(draft: Draft, table: IdTable) -> list[Passage]:
    """Since the newest version. The draft has no mistake, and `table` has the ids that it would get."""
    old = draft_of(draft.ruleset, draft.ruleset.version)
    new = Draft(draft.ruleset, draft.document, table, {})
    renamed = align(old, new)
    reordered = [_reorder(old.at(key), new.at(key)) for key in _WITH_CARDS]
    found = [Passage(_("New names"), [("", one) for one in renamed])] if renamed else []
    before, after = written_out(old), written_out(new)
    for part, passage in (after | {one: before[one] for one in before if one not in after}).items():
        was, now = (
            [text for _mark, text in one[part].lines] if part in one else [] for one in (before, after)
        )
        marked = []
        for verb, start, end, new_start, new_end in SequenceMatcher(
            None, was, now, autojunk=False
        ).get_opcodes():
            if verb != "equal":
                marked += [("removed", one) for one in was[start:end]] + [
                    ("added", one) for one in now[new_start:new_end]
                ]
        if marked and part.section != "examples":
            found.append(Passage(passage.title, marked))
    found += filter(None, [_examples(old, new), *reordered, *(_order(old, new, key) for key in SECTIONS)])
    if rows := len(new.rules.rows):
        message = ngettext(
            "{count} row from a file is added, or replaces the row with its name.",
            "{count} rows from a file are added, or replace the rows with their names.",
            rows,
        )
        found.append(Passage(_("Catalogue"), [("added", message.format(count=rows))]))
    return found
