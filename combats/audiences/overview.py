"""A member's combats at a glance, for the home page."""

from dataclasses import dataclass
from datetime import datetime

from equipment.system_names import SYSTEM_NAMES
from rpgcombat.community.models import Member

from ..models import Combat, Seat

_LISTED = ("title", "system", "ended_at", "round_began_at", "head__round_after")


@dataclass(frozen=True)
class Listed:
    title: str
    url: str
    system: str
    round: int
    since: datetime
    ended: bool
    fighter: str = ""


def _listed(combat: Combat, url: str, round_number: int, fighter: str = "") -> Listed:
    since = combat.ended_at or combat.round_began_at
    return Listed(
        combat.title, url, SYSTEM_NAMES[combat.system], round_number, since, bool(combat.ended_at), fighter
    )


def combats_run_by(member: Member) -> list[Listed]:
    combats = Combat.objects.run_by(member).select_related("head").only(*_LISTED)
    listed = [
        _listed(combat, combat.get_absolute_url(), combat.head.round_after)
        for combat in combats
        if combat.head
    ]
    return sorted(listed, key=lambda one: one.ended)


def fighters_of(member: Member) -> list[Listed]:
    """Only those that the public can see in their combat: not in reserve, nor in a step held back."""
    seats = Seat.objects.filter(character__owner=member, for_player=True).order_by("-pk")
    listed = []
    for seat in seats.select_related("combat__published").prefetch_related("profiles"):
        step, profiles = seat.combat.published, {profile.pk for profile in seat.profiles.all()}
        if step and any(fighter["profile_id"] in profiles for fighter in step.state["fighters"]):
            listed.append(_listed(seat.combat, seat.get_absolute_url(), step.round_after, seat.name))
    return sorted(listed, key=lambda one: one.ended)
