"""Challenges and calls for a GM, as pages show them. A list makes the same queries however long it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from characters.search import in_order
from rpgcombat.community.models import Member

from ..audiences import terms
from ..models import Combat, Kind
from ..models.challenges import Challenge, Duellist
from ..naming import listed
from ..services import challenges
from ..services.entrants import Visitor, at_stake
from ..services.locked import DeclinedError

DECLINED_STAYS = timedelta(days=7)


@dataclass(frozen=True)
class Row:
    title: str
    url: str
    since: datetime | None
    state: str
    waits: bool
    """Whether it is for the reader to act."""


def challenges_of(visitor: Visitor) -> list[Row]:
    """Those that are open, and those that were declined lately, unless by the visitor."""
    plays = visitor.plays()
    own = Q(pk__in=Duellist.objects.filter(character__in=plays).values("challenge"))
    if visitor.member:
        own |= Q(author=visitor.member)
    declined = Q(status=Challenge.Status.DECLINED, closed_at__gt=timezone.now() - DECLINED_STAYS)
    found = list(
        Challenge.objects.filter(own, Q(status=Challenge.Status.OPEN) | declined)
        .select_related("author")
        .prefetch_related("duellists")
    )
    sheets = Character.objects.filter(duellists__challenge__in=found)
    by_pk = {one.pk: one for one in in_order(sheets)} if found else {}
    staked = at_stake(one.character_id for challenge in found for one in challenge.duellists.all())
    rows = []
    for challenge in found:
        duellists = list(challenge.duellists.all())
        for one in duellists:
            one.character = by_pk.get(one.character_id or 0)
        if not any(one.accepted is False and one.character_id in plays for one in duellists):
            rows.append(_row(challenge, duellists, plays, staked))
    return sorted(rows, key=lambda row: not row.waits)


def _row(
    challenge: Challenge, duellists: Sequence[Duellist], plays: set[int], staked: Mapping[int, str]
) -> Row:
    waits = False
    if not challenge.is_open:
        state = _("Declined")
    elif challenges.obstacle(challenge, duellists, staked):
        state = _("Cannot be accepted for now")
    elif waits := any(one.character_id in plays and not one.agrees for one in duellists):
        state = _("A challenge to answer")
    else:
        state = _("Waiting for: {names}").format(names=listed(one for one in duellists if not one.agrees))
    return Row(challenge.title, challenge.get_absolute_url(), challenge.created_at, state, waits)


def for_referee(member: Member | None) -> list[Row]:
    """The calls and the stakes that this member could take on, oldest first."""
    if not member or not member.may_run_combats:
        return []
    waiting = Combat.objects.exclude(kind=Kind.RUN).filter(
        Q(gm_called_at__isnull=False, ended_at=None) | Q(awaits_approval=True)
    )
    return [
        Row(
            combat.title,
            reverse("combats:referee", args=[combat.pk]),
            combat.ended_at or combat.gm_called_at,
            _("Stakes to approve") if combat.awaits_approval else _("A GM is called"),
            waits=True,
        )
        for combat in waiting.neutral_for(member).order_by("pk")
    ]


@dataclass(frozen=True)
class ShownDuellist:
    name: str
    portrait: str
    sheet_url: str
    agrees: bool
    declined: bool


@dataclass(frozen=True)
class ShownChallenge:
    """Anyone who has the link may read it."""

    title: str
    url: str
    status: str
    author: str
    system: str
    sides: list[list[ShownDuellist]]
    terms: list[tuple[str, str]]
    obstacle: str
    key: str
    """It changes whenever someone answers."""

    # For this reader
    on_both_sides: str
    plays: bool
    to_answer: str
    """The names of those for whom they have yet to agree."""
    is_author: bool


def key_of(challenge: Challenge, duellists: Sequence[Duellist]) -> str:
    return "".join([challenge.status, *(str(int(one.agrees)) for one in duellists)])


def shown(challenge: Challenge, visitor: Visitor) -> ShownChallenge:
    duellists, on_both_sides = challenges.duellists_of(challenge), ""
    try:
        own = challenges.answered_by(visitor, duellists)
    except DeclinedError as error:
        own, on_both_sides = [], str(error)
    agreed = terms.in_words(challenge, challenge.ends_at, real_stakes=challenge.real_stakes)
    return ShownChallenge(
        title=challenge.title,
        url=challenge.get_absolute_url(),
        status=challenge.status,
        author=str(challenge.author),
        system=next((one.character.rulebook.name for one in duellists if one.character), ""),
        sides=[
            [_duellist(one, visitor) for one in duellists if one.is_challenger == side]
            for side in (True, False)
        ],
        terms=agreed + terms.pace_in_words(challenge),
        obstacle=challenges.obstacle(challenge, duellists, at_stake(one.character_id for one in duellists)),
        key=key_of(challenge, duellists),
        on_both_sides=on_both_sides,
        plays=bool(own),
        to_answer=listed(one for one in own if not one.agrees),
        is_author=visitor.member == challenge.author,
    )


def _duellist(one: Duellist, visitor: Visitor) -> ShownDuellist:
    sheet = one.character
    return ShownDuellist(
        name=str(one),
        portrait=sheet.portrait_url if sheet else "",
        sheet_url=sheet.get_absolute_url() if sheet and visitor.member else "",
        agrees=one.agrees,
        declined=one.accepted is False,
    )
