"""The log's rounds as HTML. Steps never change, so each audience and language renders one once."""

from collections import defaultdict
from hashlib import sha256

from django.core.cache.backends.locmem import LocMemCache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from . import log
from .scene import Scene

_rendered = LocMemCache("rounds", {"TIMEOUT": 24 * 3600, "OPTIONS": {"MAX_ENTRIES": 1000}})


def round_parts(scene: Scene, first: int, last: int | None = None) -> dict[str, SafeString]:
    """By element id, in order."""
    keys = _keys(scene, first, last or scene.last_round)
    html = _rendered.get_many(keys.values())
    if missing := [number for number, key in keys.items() if key not in html]:
        fresh = dict.fromkeys((keys[number] for number in missing), SafeString(""))
        for one in log.rounds(scene, missing[0], missing[-1]):
            context = {"combat": scene.heading, "round": one}
            fresh[keys[one.number]] = render_to_string("combats/log/round.html", context)
        _rendered.set_many(fresh)
        html |= fresh
    return {f"round-{number}": html[key] for number, key in keys.items() if html[key]}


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
    reader = (scene.combat.slug, scene.gm, get_language())
    return {
        one: sha256(repr((reader, one, made_of[one])).encode()).hexdigest()
        for one in sorted(made_of)
        if first <= one <= last
    }
