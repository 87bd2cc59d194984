"""Finding sheets. Sorted and searched here, since SQLite knows nothing of accents."""

from django.db.models import QuerySet

from rpgcombat.community.names import fold

from .models.character import Character
from .registry import SYSTEMS


def in_order(sheets: QuerySet[Character]) -> list[Character]:
    """With what a list shows of each, in one query."""
    return sorted(sheets.select_related("owner", *SYSTEMS), key=lambda one: fold(one.name))


def search(sheets: QuerySet[Character], query: str, system: str) -> list[Character]:
    """Those whose name, or whose player's, has every word of the query."""
    words = fold(query).split()
    texts = ((one, fold(f"{one.name} {one.owner or ''}")) for one in in_order(sheets))
    return [one for one, text in texts if system in ("", one.system) and all(word in text for word in words)]
