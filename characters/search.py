"""Finding sheets. Sorted and searched here, since SQLite knows nothing of accents."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from equipment.rulebooks import Rulebook
from rpgcombat.community.models import Member
from rpgcombat.community.names import fold

from .models.character import Character
from .registry import SYSTEMS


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


def search(sheets: QuerySet[Character], query: str, rulebook: str) -> list[Character]:
    """Those whose name, or whose player's, has every word of the query. `rulebook` is a key, or nothing."""
    words = fold(query).split()
    texts = ((one, fold(f"{one.name} {one.owner or ''}")) for one in in_order(sheets))
    return [
        one
        for one, text in texts
        if rulebook in ("", one.rulebook.key) and all(word in text for word in words)
    ]
