"""What an encounter holds, in words for its owner."""

from collections import Counter
from dataclasses import dataclass

from django.utils.translation import gettext as _

from characters.phase_words import PhaseWords, phase_words
from characters.registry import SYSTEMS

from ..models import Encounter, EncounterSeat
from ..naming import without_mark
from ..services.encounters import name_of, sheets_of
from ..services.roster import RESERVE, VEILED


@dataclass(frozen=True)
class Group:
    name: str
    count: int
    side: str
    remarks: tuple[str, ...]
    portrait: str


def groups(encounter: Encounter) -> list[Group]:
    """Fighters that differ only by their letter are counted together."""
    found: dict[tuple[str, str, tuple[str, ...]], list[EncounterSeat]] = {}
    for seat in encounter.seats.all():
        found.setdefault((without_mark(name_of(seat)), seat.side, _remarks(seat)), []).append(seat)
    return [
        Group(base if len(seats) > 1 else name_of(seats[0]), len(seats), side, remarks, _portrait(seats[0]))
        for (base, side, remarks), seats in found.items()
    ]


def _portrait(seat: EncounterSeat) -> str:
    return seat.character.portrait_url if seat.character else ""


def _remarks(seat: EncounterSeat) -> tuple[str, ...]:
    remarks = (
        (_("hidden figures"), seat.visibility == VEILED),
        (_("in reserve"), seat.visibility == RESERVE),
        (_("made on the spot"), not seat.character),
        (_("health at {percent}%").format(percent=seat.hp_percent), seat.hp_percent != 100),
    )
    return tuple(words for words, is_so in remarks if is_so)


def phases(encounter: Encounter) -> list[tuple[str, PhaseWords]]:
    """Each with the name that its fighter will have by then."""
    rows = encounter.phases.select_related("seat__character", "becomes", "after__becomes")
    effects = SYSTEMS[encounter.system].effects_in(rows, encounter.rulebook.version)
    return [
        (
            row.after.becomes.name
            if row.after and row.after.becomes
            else name_of(row.seat)
            if row.seat
            else "",
            phase_words(row, effects, Counter(map(name_of, row.calls.all())).items()),
        )
        for row in rows.prefetch_related("calls__character")
    ]


def warnings(encounter: Encounter) -> list[str]:
    """What has changed since it was saved, but keeps no combat from starting."""
    retired = _("The sheet of {name} has been retired. It still fights in this encounter.")
    found = [retired.format(name=sheet.name) for sheet in sheets_of(encounter) if sheet.retired]
    old, new = encounter.version, encounter.rulebook.version
    if old and new and old != new:
        words = _(
            "It was saved under version {old} of the rules, and will be played under version {new}. "
            "Fighters made on the spot lose whatever that version no longer has."
        )
        found.append(words.format(old=old.number, new=new.number))
    return found
