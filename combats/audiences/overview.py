"""Combats at a glance: a member's own, what waits for them, and those of a character.

Each function makes the same few queries however many combats there are.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from rpgcombat.community.models import Member

from ..awaiting import Need, awaited
from ..history import History, NewerFormatError, histories, is_readable
from ..models import Combat, Declaration, Seat, Step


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


GM_TASKS = {
    Need.RULING: gettext_lazy("A ruling to give"),
    Need.FIGHTERS: gettext_lazy("Fighters to add"),
    Need.ENDING: gettext_lazy("Ready to end"),
    Need.OPENING: gettext_lazy("A round to open"),
    Need.REPLAYING: gettext_lazy("A round to play again"),
    Need.RESOLVING: gettext_lazy("Everyone has declared"),
}


def _listed(
    combat: Combat,
    step: Step | None,
    url: str,
    *,
    fighter: str = "",
    waits: str = "",
    duplicate: int | None = None,
) -> Listed:
    assert step
    since, system = combat.ended_at or combat.round_began_at, combat.rulebook.name
    ended = bool(combat.ended_at)
    return Listed(combat.title, url, system, step.round_after, since, ended, fighter, waits, duplicate)


def _declared(combats: Iterable[Combat]) -> dict[int, Declaration]:
    """By seat, the declarations for the present round."""
    rows = Declaration.objects.filter(seat__combat__in=combats, round=F("seat__combat__head__round_after"))
    return {row.seat_id: row for row in rows}


def run_by(member: Member, *, ended: bool) -> list[Listed]:
    combats = Combat.objects.run_by(member).filter(ended_at__isnull=not ended).select_related("head")
    combats = combats.prefetch_related("version__ruleset")
    if ended:
        combats = combats.defer("head__state", "head__events", "head__dice", "head__plan")
        return [_listed(one, one.head, one.get_absolute_url(), duplicate=one.pk) for one in combats]
    declared = _declared(combats)
    return [
        _listed(one, one.head, one.get_absolute_url(), duplicate=one.pk, waits=_for_gm(history, declared))
        for history in histories(combats)
        for one in [history.combat]
    ]


def _for_gm(history: History, declared: dict[int, Declaration]) -> str:
    combat = history.combat
    assert combat.head
    try:
        now = awaited(history, history.state(combat.head), declared)
    except NewerFormatError:
        return _("Needs a newer version of rpgcombat")
    if now.held:
        return _("Results to publish")
    if now.need is Need.DECLARATIONS and combat.deadline < timezone.now():
        return _("The deadline has passed")
    return str(GM_TASKS.get(now.need, ""))


def _in_public_view(seats: QuerySet[Seat], *, removed: bool = True) -> dict[Seat, str]:
    """Each with its fighter's name. Not those in reserve, undone, held back, or in a step too new to tell.

    `removed`: whether to keep those who have left the combat.
    """
    found = {}
    seats = seats.select_related("combat__published").prefetch_related("profiles", "combat__version__ruleset")
    for seat in seats.order_by("-pk"):
        step, profiles = seat.combat.published, {profile.pk for profile in seat.profiles.all()}
        fighters = step.state["fighters"] if step and is_readable(step) else []
        for one in fighters:
            if one["profile_id"] in profiles and (removed or not one["removed"]):
                found[seat] = one["name"]
    return found


def played_by(member: Member, *, ended: bool) -> list[Listed]:
    mine = Seat.objects.filter(character__owner=member, for_player=True, combat__ended_at__isnull=not ended)
    seats = _in_public_view(mine)
    running = [] if ended else [seat.combat for seat in seats]
    declared, by_combat = _declared(running), {one.combat.pk: one for one in histories(running)}
    return [
        _listed(
            seat.combat,
            seat.combat.published,
            seat.get_absolute_url(),
            fighter=name,
            waits="" if ended else _for_player(by_combat[seat.combat_id], seat, declared),
        )
        for seat, name in seats.items()
    ]


def _for_player(history: History, seat: Seat, declared: dict[int, Declaration]) -> str:
    combat = history.combat
    assert combat.published
    try:
        state = history.state(combat.published)
    except NewerFormatError:
        return _("Needs a newer version of rpgcombat")
    fighter, now = history.fighter_in(seat, state), awaited(history, state, declared)
    if not fighter or now.held:
        return ""
    if fighter.id in now.to_answer:
        return _("A question to answer")
    return _("An action to declare") if fighter.id in now.to_declare else ""


def fighters_names(member: Member) -> dict[int, str]:
    """For searching: by combat that the member runs, the names of its fighters."""
    names: dict[int, str] = defaultdict(str)
    for combat, name in Seat.objects.filter(combat__in=Combat.objects.run_by(member)).values_list(
        "combat", "name"
    ):
        names[combat] += f" {name}"
    return names


def fought_by(character: Character, reader: Member) -> list[Listed]:
    """A log's address is a secret of sorts: only the character's player and GMs get it."""
    linked = reader.may_run_combats or reader.pk == character.owner_id
    combats = dict.fromkeys(seat.combat for seat in _in_public_view(character.seats.all()))
    return [_listed(combat, combat.published, combat.log_url if linked else "") for combat in combats]


def engaged_elsewhere(combat: Combat) -> dict[int, list[str]]:
    """By character, the titles of the other combats that it is in, and that will write back to its sheet."""
    others = Seat.objects.filter(
        for_player=True, combat__system=combat.system, combat__ended_at=None, combat__flashback=False
    ).exclude(combat=combat)
    titles = defaultdict(list)
    for seat in _in_public_view(others, removed=False):
        if seat.character_id:
            titles[seat.character_id].append(seat.combat.title)
    return dict(titles)
