"""A deadline is the end of a day in the forum's time zone."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from rpgcombat.community.models import Forum

from .models import Combat

END_OF_DAY = time(23, 59, 59, fold=1)  # the later one, where clocks go back at midnight
SLACK = timedelta(minutes=5)
"""The clock plays just after midnight. That day counts as whole, or a weekly round would slip each week."""


def _end_of_day(moment: datetime, days_later: int = 0) -> datetime:
    zone = ZoneInfo(Forum.current_zone())
    day = moment.astimezone(zone).date() + timedelta(days_later)
    return datetime.combine(day, END_OF_DAY, zone).astimezone(UTC)


def after(start: datetime, days: int) -> datetime:
    """It leaves `days` whole days, and the rest of the first."""
    return _end_of_day(start - SLACK, days)


def restart(combat: Combat) -> None:
    """Counted from now, so that however long the site was down, only one deadline has passed."""
    combat.waiting_since = timezone.now()
    combat.deadline = after(combat.waiting_since, combat.days_a_round)


def move(combat: Combat) -> None:
    """After a change of `days_a_round`. It never makes the clock play before tonight."""
    combat.deadline = after(combat.waiting_since, combat.days_a_round)
    if combat.moves_by_itself:
        combat.deadline = max(combat.deadline, _end_of_day(timezone.now()))
