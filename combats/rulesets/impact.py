"""What publishing a draft would do to the sheets and to the catalogue."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.custom.models import CustomSheet
from characters.custom.profiles import profile_in
from characters.models import Character
from equipment.custom import addresses
from equipment.custom.mistakes import explained
from equipment.custom.rows import ids_of
from equipment.rulesets import Ruleset
from rpgcombat.rules.custom import sheets
from rpgcombat.rules.custom.definitions import NEVER, Stat
from rpgcombat.rules.custom.ids import Ids
from rpgcombat.rules.custom.mistakes import RulesetError
from rpgcombat.rules.custom.profile import Profile
from rpgcombat.rules.formulas.mistakes import Mistake
from rpgcombat.rules.formulas.values import Value, fold

from . import catalogue
from .completions import figure
from .drafts import Draft


@dataclass
class Consequence:
    text: str
    is_warning: bool = False
    sheets: list[tuple[Character, str]] = field(default_factory=list)
    """Each with what is its own in it, if anything."""


def misfit_rows(draft: Draft, ids: Ids) -> list[tuple[str, str]]:
    """Why the catalogue does not fit the draft, each time with the address at which to mend it."""
    rows = catalogue.stored_rows(draft.ruleset, ids, retired=True) | catalogue.waiting(draft.document)
    try:
        ids.rules.checked_rows(rows.values())
    except RulesetError as error:
        return [
            (explained(ids.rules.definitions, one), _list_url(draft.ruleset, ids, one))
            for one in error.mistakes
        ]
    return []


def _list_url(ruleset: Ruleset, ids: Ids, mistake: Mistake) -> str:
    is_row = mistake.place[:1] == ("catalogue",)
    return addresses.list_url(ruleset, ids.list_id(str(mistake.place[1]))) if is_row else ""


def _default(stat: Stat) -> str:
    return stat.choices[stat.default] if isinstance(stat.default, str) else figure(stat.default)


def _for_all(old: Ids, new: Ids, past: set[str]) -> Iterator[Consequence]:
    for section in ("stats", "gauges"):
        before, after = (one.by_id(section, getattr(one.rules, section)) for one in (old, new))
        for lasting, one in after.items():
            if lasting in before:
                continue
            if lasting in past:
                message = _("“{name}” comes back, with the values that sheets had for it.")
            elif isinstance(one, Stat) and not one.formula:
                message = _("Every sheet gets “{name}”, at {value}.")
            else:
                message = _("Every sheet gets “{name}”.")
            yield Consequence(
                message.format(name=one.label, value=_default(one) if isinstance(one, Stat) else "")
            )
        for one in (before[lasting] for lasting in before if lasting not in after):
            message = _("“{name}” leaves the sheets. Its values are kept, in case it comes back.")
            yield Consequence(message.format(name=one.label))
    if old.id_of("gauges", old.rules.health) != new.id_of("gauges", new.rules.health):
        yield Consequence(
            _("Health is now “{name}”.").format(name=new.rules.gauges[new.rules.health].label), True
        )


Finding = tuple[str, bool, str]
"""A consequence's text, whether it is a warning, and the sheet's own detail."""


def _stats(old: Ids, new: Ids, sheet: CustomSheet, before: Profile, after: Profile) -> Iterator[Finding]:
    stored = new.stats_from_store(sheet.stats)
    for key, stat in new.rules.stats.items():
        was = old.rules.stats.get(old.key_of("stats", new.id_of("stats", key)))
        if not was or was.formula:
            continue
        had = before.figures[was.key]
        shown = was.choices[had] if isinstance(had, str) else figure(had)
        if stat.formula:
            yield (
                _("“{name}” is now worked out, in place of the sheet's own value.").format(name=stat.label),
                True,
                shown,
            )
            continue
        has = after.figures[key]
        now = stat.choices[has] if isinstance(has, str) else figure(has)
        if has != had and key not in stored:
            yield _("“{name}” follows its default.").format(name=stat.label), False, f"{shown} → {now}"
        elif has != had and stored[key] == has:
            yield _("A choice of “{name}” has a new name.").format(name=stat.label), False, f"{shown} → {now}"
        elif has != had:
            yield (
                _("“{name}” no longer fits, and takes its default.").format(name=stat.label),
                True,
                f"{shown} → {now}",
            )
        elif _is_outside(stat, has) and not _is_outside(was, had):
            yield (
                _("“{name}” is outside its new bounds, and stays as it is.").format(name=stat.label),
                True,
                now,
            )


def _is_outside(stat: Stat, value: Value) -> bool:
    if isinstance(value, str):
        return False
    low, high = stat.minimum, stat.maximum
    return (low is not None and value < low) or (high is not None and value > high)


def _held(profile: Profile) -> set[str]:
    return {row.name for rows in (profile.gear, profile.spells, profile.items) for row in rows.values()}


def _for_one(old: Ids, new: Ids, sheet: CustomSheet, published: CustomSheet) -> Iterator[Finding]:
    """`published` is the same sheet, with its rows as they will be."""
    try:
        after = profile_in(new, published)
    except ValidationError as error:
        yield _("These sheets could not join a combat. {mistake}").format(mistake=error.messages[0]), True, ""
        return
    for failure in sheets.stats_of(new.rules, sheets.fighter_of(after), 1).values():
        if isinstance(failure, Mistake):
            mistake = explained(new.rules.definitions, failure)
            yield _("A formula fails for these sheets. {mistake}").format(mistake=mistake), True, ""
    with suppress(ValidationError):
        before = profile_in(old, sheet)
        yield from _stats(old, new, sheet, before, after)
        for key, top in new.by_key("gauges", old.by_id("gauges", before.maxima)).items():
            if top != after.maxima[key]:
                message = _("The maximum of “{name}” moves.").format(name=new.rules.gauges[key].label)
                yield message, False, f"{top} → {after.maxima[key]}"
        if lost := sorted(_held(before) - _held(after), key=fold):
            yield _("Some gear, techniques or items no longer fit, and are set aside."), True, ", ".join(lost)
        if len(after.start.effects) < len(before.start.effects):
            yield _("An effect that was on the sheet no longer counts."), True, ""
        if after.stance == NEVER != before.stance:
            yield _("Their usual defence is gone, so they will not defend."), True, ""


def on_sheets(draft: Draft, new: Ids, past: set[str]) -> list[Consequence]:
    """`past` are the ids that any version has had."""
    old, found = ids_of(draft.ruleset.version), dict[str, Consequence]()
    every = CustomSheet.objects.filter(character__ruleset=draft.ruleset, character__retired=False)
    listed = sorted(catalogue.with_waiting_rows(every, old, {}), key=lambda one: fold(one.character.name))
    rows = catalogue.waiting(draft.document)
    published = {one.pk: one for one in catalogue.with_waiting_rows(every, new, rows)} if rows else {}
    for sheet in listed:
        findings = _for_one(old, new, sheet, published.get(sheet.pk, sheet))
        for text, is_warning, detail in dict.fromkeys(findings):
            found.setdefault(text, Consequence(text, is_warning)).sheets.append((sheet.character, detail))
    consequences = [*_for_all(old, new, past), *found.values()] if listed else []
    return sorted(consequences, key=lambda one: not one.is_warning)
