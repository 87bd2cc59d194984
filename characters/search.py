"""Finding sheets, whatever the case and the accents."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Q, QuerySet

from equipment.rulebooks import Rulebook, rulebook_named
from rpgcombat.community.models import Member
from rpgcombat.community.names import fold
from rpgcombat.community.searching import matching, words_in

from .models.character import Character
from .registry import SYSTEMS

_NAMES = ("name", "owner__username")


def seen_by(member: Member) -> QuerySet[Character]:
    """Players never read a monster's sheet. Only staff read those of a ruleset that is not yet published."""
    sheets = (
        Character.objects.all() if member.is_staff else Character.objects.exclude(ruleset__newest__number=0)
    )
    return sheets if member.may_run_combats else sheets.filter(is_monster=False)


def listed(sheets: QuerySet[Character], rulebooks: Iterable[Rulebook]) -> QuerySet[Character]:
    """Without the shipped monsters of any other rulebook. What the forum's members made stays listed."""
    kept = Q(is_monster=False) | Q(key=None)
    for book in rulebooks:
        kept |= Q(system=book.system, ruleset=book.ruleset)
    return sheets.filter(kept)


def in_order(sheets: QuerySet[Character]) -> list[Character]:
    """With what a list shows of each, in as many queries for thirty as for three."""
    models = [system.model for system in SYSTEMS.values()]
    paths = (f"{model.relation()}__{path}" for model in models for path in model.LISTED_WITH)
    sheets = sheets.select_related("owner", *(model.relation() for model in models))
    return sorted(sheets.prefetch_related("ruleset__newest", *paths), key=lambda one: fold(one.name))


def search(sheets: QuerySet[Character], query: str, rulebook: str) -> QuerySet[Character]:
    """Those whose name, or whose player's, has every word of the query. `rulebook` is a key, or nothing."""
    if rulebook:
        book = rulebook_named(rulebook)
        sheets = sheets.filter(system=book.system, ruleset=book.ruleset) if book else sheets.none()
    return matching(sheets, query, _NAMES)


def by_name_or_effect(sheets: QuerySet[Character], query: str) -> QuerySet[Character]:
    """A word may also be in the name of a lasting effect. Those are translated, so no query can tell."""
    words = words_in(query)
    effects = dict(_lasting_effects(sheets)) if words else {}
    found = sheets
    for word in words:
        bearers = [pk for pk, names in effects.items() if fold(word) in names]
        found = found.filter(Q(pk__in=matching(sheets, word, _NAMES).values("pk")) | Q(pk__in=bearers))
    return found


def _lasting_effects(sheets: QuerySet[Character]) -> Iterator[tuple[int, str]]:
    for model in (system.model for system in SYSTEMS.values()):
        rows: QuerySet[Any] = model._default_manager.filter(model.afflicted(), pk__in=sheets.values("pk"))
        paths = ("character__ruleset__newest", *model.LISTED_WITH)
        for sheet in rows.select_related("character").prefetch_related(*paths):
            yield sheet.pk, fold(" ".join(sheet.lasting_effects()))
