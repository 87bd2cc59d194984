"""Finding a member's combats and encounters. Only as many are read as a page needs."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from rpgcombat.community.models import Member
from rpgcombat.community.names import fold
from rpgcombat.community.searching import matching, words_in
from rpgcombat.rules.registry import SYSTEM_NAMES, SYSTEMS

from .audiences import overview
from .audiences.overview import Listed
from .models import Combat, Encounter, EncounterSeat, Seat

RowT = TypeVar("RowT", Combat, Encounter)
_FIRST_BATCH = 25


def encounters(member: Member, query: str) -> QuerySet[Encounter]:
    seats = EncounterSeat.objects.filter(encounter=OuterRef("pk"))
    return _with_words(member.encounters.all(), query, ("name", "notes"), seats, ("name", "character__name"))


def run_by(member: Member, query: str, *, ended: bool) -> Iterator[Listed]:
    """Newest first."""
    combats = Combat.objects.run_by(member).filter(ended_at__isnull=not ended, draft=False)
    seats = Seat.objects.filter(combat=OuterRef("pk"))
    for batch in _batches(_with_words(combats, query, ("title",), seats, ("name",))):
        yield from overview.for_gm(Combat.objects.filter(pk__in=batch), ended=ended)


def played_in(seats: QuerySet[Seat], query: str = "", *, ended: bool) -> Iterator[Listed]:
    """Newest first. Only a combat's state says whether a seat is a secret, and what its fighter is called."""
    seats = seats.filter(combat__ended_at__isnull=not ended).order_by("-combat__ended_at", "-pk")
    words = [fold(word) for word in words_in(query)]
    for batch in _batches(seats):
        for row in overview.played_in(Seat.objects.filter(pk__in=batch), ended=ended):
            if all(word in fold(f"{row.title} {row.system} {row.fighter}") for word in words):
                yield row


def _with_words(
    rows: QuerySet[RowT],
    query: str,
    columns: Sequence[str],
    seats: QuerySet[Seat] | QuerySet[EncounterSeat],
    seat_columns: Sequence[str],
) -> QuerySet[RowT]:
    """Those that have each word in one of their columns, in their system's name or in one of their seats."""
    itself = rows.model.objects.filter(pk=OuterRef("pk"))
    shipped = {key: fold(name) for key, name in SYSTEM_NAMES.items() if not SYSTEMS[key].plays_rulesets}
    for word in words_in(query):
        rows = rows.filter(
            Q(system__in=[key for key, name in shipped.items() if fold(word) in name])
            | Exists(matching(itself, word, [*columns, "version__ruleset__name"]))
            | Exists(matching(seats, word, seat_columns))
        )
    return rows


def _batches(rows: QuerySet[Combat] | QuerySet[Seat]) -> Iterator[list[int]]:
    """Their ids. Each batch is larger than the last, so that a late page takes few queries."""
    ids, size = list(rows.values_list("pk", flat=True)), _FIRST_BATCH
    while ids:
        yield ids[:size]
        ids, size = ids[size:], min(2 * size, 400)
