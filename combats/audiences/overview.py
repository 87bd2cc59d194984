"""Combats at a glance: a member's own, what waits for them, and those of a character.

Each function makes the same few queries however many combats there are.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from rpgcombat.community.models import Member
from rpgcombat.rules.state import Fighter, State

from ..awaiting import Awaited, Need, awaited
from ..history import History, NewerFormatError, histories, is_readable
from ..models import Combat, Declaration, Pause, Profile, Seat, Step
from .status import deadline_of, status


@dataclass(frozen=True)
class Face:
    name: str
    portrait: str


@dataclass(frozen=True)
class Listed:
    title: str
    url: str
    system: str
    round: int
    since: datetime
    ended: bool
    fighter: str = ""
    waits: str = ""
    """What the member is expected to do."""
    duplicate: int | None = None
    """The combat's id, for its GM."""
    status: str = ""
    """Where a player stands, when nothing is expected of them."""
    deadline: datetime | None = None
    pause: str = ""
    declared: int = 0
    players: int = 0
    missing: str = ""
    """The names of those whom the combat waits for."""
    sides: list[list[Face]] = field(default_factory=list)


GM_TASKS = {
    Need.RULING: gettext_lazy("A ruling to give"),
    Need.FIGHTERS: gettext_lazy("Fighters to add"),
    Need.ENDING: gettext_lazy("Ready to end"),
    Need.OPENING: gettext_lazy("A round to open"),
    Need.REPLAYING: gettext_lazy("A round to play again"),
}
PAUSES: dict[str, object] = {
    Pause.BY_GM: gettext_lazy("Paused"),
    Pause.SILENCE: gettext_lazy("Paused: nobody declares"),
}


def _listed(combat: Combat, step: Step | None, url: str, fighter: str = "") -> Listed:
    assert step
    since, system = combat.ended_at or combat.round_began_at, combat.rulebook.name
    ended = bool(combat.ended_at)
    return Listed(combat.title, url, system, step.round_after, since, ended, fighter)


def _sides(history: History, state: State[Fighter]) -> list[list[Face]]:
    sides = defaultdict(list)
    for fighter in state.present():
        sides[fighter.side].append(Face(fighter.name, history.portrait(fighter)))
    return list(sides.values())


def _declared(combats: Iterable[Combat]) -> dict[int, Declaration]:
    """By seat, the declarations for the present round."""
    rows = Declaration.objects.filter(
        seat__combat__in=combats, round=F("seat__combat__head__round_after"), extra=0
    )
    return {row.seat_id: row for row in rows}


def run_by(member: Member, *, ended: bool) -> list[Listed]:
    return for_gm(Combat.objects.run_by(member).filter(ended_at__isnull=not ended, draft=False), ended=ended)


def for_gm(combats: QuerySet[Combat], *, ended: bool) -> list[Listed]:
    combats = combats.select_related("head").prefetch_related("version__ruleset")
    if ended:
        combats = combats.defer("head__state", "head__events", "head__dice", "head__plan")
        return [_run(one) for one in combats]
    declared = _declared(combats)
    return [_for_gm(_run(history.combat), history, declared) for history in histories(combats)]


def _run(combat: Combat) -> Listed:
    return replace(_listed(combat, combat.head, combat.get_absolute_url()), duplicate=combat.pk)


def _for_gm(row: Listed, history: History, declared: dict[int, Declaration]) -> Listed:
    combat = history.combat
    assert combat.head
    try:
        state = history.state(combat.head)
    except NewerFormatError:
        return replace(row, waits=_("Needs a newer version of rpgcombat"))
    now = awaited(history, state, declared)
    pause = str(PAUSES.get(combat.pause, ""))
    row = replace(row, waits=_gm_task(combat, now), pause=pause, deadline=deadline_of(combat, now))
    row = replace(row, sides=_sides(history, state))
    if now.held or now.need in (Need.ENDING, Need.OPENING):  # no player can declare
        return row
    return replace(
        row,
        declared=len(now.declared),
        players=len(now.declared) + len(now.undeclared),
        missing=", ".join(state.fighter(one).name for one in now.holding_up),
    )


def _gm_task(combat: Combat, now: Awaited) -> str:
    """Nothing that the combat's pace will do by itself."""
    if now.held:
        return _("Results to publish")
    if now.need in GM_TASKS:
        return str(GM_TASKS[now.need])
    if now.need is Need.RESOLVING and not combat.on_the_clock:
        return _("Everyone has declared") if now.declared else _("A round to resolve")
    if combat.pause == Pause.BY_GM:
        return _("To resume")
    is_late = now.need is Need.DECLARATIONS and combat.deadline < timezone.now()
    return _("The deadline has passed") if is_late and not combat.moves_by_itself else ""


def _in_public_view(seats: QuerySet[Seat], *, removed: bool = True) -> dict[Seat, str]:
    """Each with its fighter's name. Not those in reserve, undone, held back, or in a step too new to tell.

    `removed`: whether to keep those whom the GM has taken out.
    """
    found = {}
    unread = (f"combat__published__{column}" for column in ("events", "dice", "plan", "discards", "withheld"))
    rows = list(seats.select_related("combat__published").defer(*unread).order_by("-pk"))
    seated = dict(Profile.objects.filter(seat__in=rows).values_list("pk", "seat")) if rows else {}
    for seat in rows:
        step = seat.combat.published
        fighters = step.state["fighters"] if step and is_readable(step) else []
        for one in fighters:
            if seated.get(one["profile_id"]) == seat.pk and (
                removed or one.get("fled") or not one["removed"]
            ):
                found[seat] = one["name"]
    return found


def played_in(seats: QuerySet[Seat], *, ended: bool) -> list[Listed]:
    """Each leads to its seat's private page."""
    seats = seats.filter(for_player=True, combat__ended_at__isnull=not ended)
    names = _in_public_view(seats.prefetch_related("combat__version__ruleset"))
    rows = {
        seat: _listed(seat.combat, seat.combat.published, seat.get_absolute_url(), name)
        for seat, name in names.items()
    }
    if ended:
        return sorted(rows.values(), key=lambda row: row.since, reverse=True)
    running = [seat.combat for seat in rows]
    declared, by_combat = _declared(running), {one.combat.pk: one for one in histories(running)}
    return [_for_player(row, by_combat[seat.combat_id], seat, declared) for seat, row in rows.items()]


def _for_player(row: Listed, history: History, seat: Seat, declared: dict[int, Declaration]) -> Listed:
    combat = history.combat
    assert combat.published
    try:
        state = history.state(combat.published)
    except NewerFormatError:
        return replace(row, waits=_("Needs a newer version of rpgcombat"))
    fighter = history.fighter_in(seat, state)
    assert fighter
    now = status(combat, state, fighter, awaited(history, state, declared))
    row = replace(row, deadline=now.deadline, sides=_sides(history, state))
    return replace(row, waits=now.title) if now.is_asked else replace(row, status=now.title)


def running_ids(seats: QuerySet[Seat]) -> set[int]:
    """Those of the combats that `played_in` would list as under way."""
    return {seat.combat_id for seat in _in_public_view(seats.filter(combat__ended_at=None))}


def by_urgency(running: list[Listed]) -> dict[str, list[Listed]]:
    """Those that wait for the reader, the nearest deadline first, and the others."""
    waiting = sorted((one for one in running if one.waits), key=lambda one: one.deadline or one.since)
    return {"waiting": waiting, "running": [one for one in running if not one.waits]}


def fought_by(
    character: Character, reader: Member, before: int | None, *, at_a_time: int
) -> Iterator[tuple[int, Listed]]:
    """Each with its id, newest first, from the one that precedes the id `before`.

    A log's address is a secret of sorts: only the character's player and GMs get it.
    """
    linked = reader.may_run_combats or reader.pk == character.owner_id
    ids = character.seats.order_by("-combat_id").values_list("combat_id", flat=True).distinct()
    while pks := list((ids if before is None else ids.filter(combat_id__lt=before))[:at_a_time]):
        seats = character.seats.filter(combat__in=pks).prefetch_related("combat__version__ruleset")
        for combat in sorted({seat.combat for seat in _in_public_view(seats)}, key=lambda one: -one.pk):
            yield combat.pk, _listed(combat, combat.published, combat.log_url if linked else "")
        before = pks[-1]


def engaged_in(characters: Iterable[Character], but: int = 0) -> dict[int, list[str]]:
    """By character, the titles of the combats that it is in, and that will write back to its sheet."""
    others = Seat.objects.filter(
        for_player=True, character__in=characters, combat__ended_at=None, combat__flashback=False
    ).exclude(combat=but)
    titles = defaultdict(list)
    for seat in _in_public_view(others, removed=False):
        if seat.character_id:
            titles[seat.character_id].append(seat.combat.title)
    return dict(titles)
