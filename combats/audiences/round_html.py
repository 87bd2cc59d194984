"""The log's rounds as HTML. Steps never change, so each audience and language renders one once."""

from collections import defaultdict
from hashlib import sha256
from typing import NamedTuple

from django.core.cache.backends.locmem import LocMemCache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from ..narration.lines import Change
from . import log
from .scene import Scene

_rendered = LocMemCache("rounds", {"TIMEOUT": 24 * 3600, "OPTIONS": {"MAX_ENTRIES": 1000}})


class Rendered(NamedTuple):
    html: SafeString
    changes: list[Change]
    portraits: dict[int, str]
    """By profile, those that it shows. They can change with no step."""


def round_parts(scene: Scene, first: int, last: int | None = None) -> dict[str, SafeString]:
    """By element id, in order."""
    found = _rounds(scene, first, last or scene.last_round)
    return {f"round-{number}": one.html for number, one in found.items() if one.html}


def changes_in(scene: Scene, number: int) -> list[Change]:
    """The gains and losses that a round's lines tell, without those that were undone."""
    if number not in scene.changes:
        _rounds(scene, number, number)
    return scene.changes.get(number, [])


def _rounds(scene: Scene, first: int, last: int) -> dict[int, Rendered]:
    keys = _keys(scene, first, last)
    found = _rendered.get_many(keys.values())
    portraits = scene.history.portraits({profile for one in found.values() for profile in one.portraits})
    found = {key: one for key, one in found.items() if one.portraits.items() <= portraits.items()}
    if missing := [number for number, key in keys.items() if key not in found]:
        fresh = dict.fromkeys((keys[number] for number in missing), Rendered(SafeString(""), [], {}))
        for one in log.rounds(scene, missing[0], missing[-1]):
            fresh[keys[one.number]] = _render(scene, one)
        _rendered.set_many(fresh)
        found |= fresh
    scene.changes |= {number: found[key].changes for number, key in keys.items()}
    return {number: found[key] for number, key in keys.items()}


def _render(scene: Scene, one: log.RoundLog) -> Rendered:
    in_force = (line for entry in one.entries if not entry.undone for line in entry.lines)
    faces = (line.face for entry in one.entries for line in entry.lines if line.face)
    return Rendered(
        render_to_string("combats/log/round.html", {"combat": scene.heading, "round": one}),
        changes=[change for line in in_force for change in line.changes],
        portraits={face.profile_id: face.portrait for face in faces},
    )


def _keys(scene: Scene, first: int, last: int) -> dict[int, str]:
    """For each round, a digest of all that its HTML depends on, portraits aside."""
    steps = scene.steps.filter(round_after__range=(first, last + 1)).order_by()
    # The time tells a step from one of the same number that a restored backup has dropped.
    outline = sorted(steps.values_list("number", "round", "round_after", "created_at"))
    undone = log.undone_numbers(scene, outline[0][0]) if outline else set()
    made_of = defaultdict(list)
    for number, began, ended, created_at in outline:
        for one in {began, ended}:
            made_of[one].append((number, number in undone, created_at.timestamp()))
    reader = (scene.combat.slug, scene.gm, get_language())
    return {
        one: sha256(repr((reader, one, made_of[one])).encode()).hexdigest()
        for one in sorted(made_of)
        if first <= one <= last
    }
