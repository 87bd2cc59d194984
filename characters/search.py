"""Finding sheets. Sorted and searched here, since SQLite knows nothing of accents."""

from django.db.models import Q, QuerySet

from rpgcombat.community.models import Forum
from rpgcombat.community.names import fold

from .models.character import Character
from .registry import SYSTEMS


def listed(sheets: QuerySet[Character]) -> QuerySet[Character]:
    """Without the shipped monsters of systems that the forum does not play.

    What the forum's members made stays listed, whatever its system.
    """
    return sheets.filter(Q(system__in=Forum.current().system_names) | Q(is_monster=False) | Q(key=None))


def in_order(sheets: QuerySet[Character]) -> list[Character]:
    """With what a list shows of each, in one query."""
    relations = (system.model.relation() for system in SYSTEMS.values())
    return sorted(sheets.select_related("owner", *relations), key=lambda one: fold(one.name))


def search(sheets: QuerySet[Character], query: str, system: str) -> list[Character]:
    """Those whose name, or whose player's, has every word of the query."""
    words = fold(query).split()
    texts = ((one, fold(f"{one.name} {one.owner or ''}")) for one in in_order(sheets))
    return [one for one, text in texts if system in ("", one.system) and all(word in text for word in words)]
