"""The log's rounds as HTML. Steps never change, so each audience and language renders one once."""

from collections import defaultdict
from hashlib import sha256
from typing import NamedTuple

from django.core.cache.backends.locmem import LocMemCache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from ..models import Profile
from ..narration.lines import Change
from . import log
from .scene import Scene

_rendered = LocMemCache("rounds", {"TIMEOUT": 24 * 3600, "OPTIONS": {"MAX_ENTRIES": 1000}})


class Rendered(NamedTuple):
    html: SafeString
    changes: list[Change]


def round_parts(scene: Scene, first: int, last: int | None = None) -> dict[str, SafeString]:
    """By element id, in order."""
    found = _rounds(scene, first, last or scene.last_round)
    return {f"round-{number}": one.html for number, one in found.items() if one.html}


def changes_in(scene: Scene, number: int) -> list[Change]:
    """The gains and losses that a round's lines tell, without those that were undone."""
    return [change for one in _rounds(scene, number, number).values() for change in one.changes]


def _rounds(scene: Scene, first: int, last: int) -> dict[int, Rendered]:
    keys = _keys(scene, first, last)
    found = _rendered.get_many(keys.values())
    if missing := [number for number, key in keys.items() if key not in found]:
        fresh = dict.fromkeys((keys[number] for number in missing), Rendered(SafeString(""), []))
        for one in log.rounds(scene, missing[0], missing[-1]):
            html = render_to_string("combats/log/round.html", {"combat": scene.heading, "round": one})
            lines = (line for entry in one.entries if not entry.undone for line in entry.lines)
            fresh[keys[one.number]] = Rendered(html, [change for line in lines for change in line.changes])
        _rendered.set_many(fresh)
        found |= fresh
    return {number: found[key] for number, key in keys.items()}


def _keys(scene: Scene, first: int, last: int) -> dict[int, str]:
    """For each round, a digest of all that its HTML depends on."""
    steps = log.visible_steps(scene).filter(round_after__range=(first, last + 1)).order_by()
    # The time tells a step from one of the same number that a restored backup has dropped.
    outline = sorted(steps.values_list("number", "round", "round_after", "created_at"))
    undone = log.undone_numbers(scene, outline[0][0]) if outline else set()
    made_of = defaultdict(list)
    for number, began, ended, created_at in outline:
        for one in {began, ended}:
            made_of[one].append((number, number in undone, created_at.timestamp()))
    reader = (scene.combat.slug, scene.gm, get_language(), _portraits(scene))
    return {
        one: sha256(repr((reader, one, made_of[one])).encode()).hexdigest()
        for one in sorted(made_of)
        if first <= one <= last
    }


def _portraits(scene: Scene) -> list[tuple[str, ...]]:
    """Lines show them, and they change with no step."""
    profiles = Profile.objects.filter(seat__combat=scene.combat).order_by("pk")
    rows = profiles.values_list("seat__character__portrait", "form__portrait", "pk")
    return [(own, of_form, str(pk)) for own, of_form, pk in rows if own or of_form]
