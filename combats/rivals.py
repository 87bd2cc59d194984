"""A private link shows what its character has declared, so a GM who fights that character must not get it."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from characters.models import Character
from rpgcombat.community.models import Member

from .models import Combat, Kind, Seat
from .models.challenges import Challenge, Duellist


def rivals_of(member: Member) -> QuerySet[Character]:
    """Other people's characters in the open challenges and running duels where the member has a part."""
    is_theirs = Q(author=member) | Q(duellists__character__owner=member) | Q(duellists__member=member)
    challenges = Challenge.objects.filter(is_theirs, status=Challenge.Status.OPEN)
    duels = Combat.objects.filter(kind=Kind.DUEL, ended_at=None).played_by(member)
    places = Duellist.objects.filter(Q(challenge__in=challenges) | Q(challenge__combat__in=duels))
    seats = Seat.objects.filter(combat__in=duels)
    involved = Q(pk__in=places.values("character")) | Q(pk__in=seats.values("character"))
    # A sheet may have no owner, and be played through its link.
    answered_for = places.filter(member=member, character__isnull=False).values("character")
    return Character.objects.filter(involved).exclude(owner=member).exclude(pk__in=answered_for)


def is_rival(member: Member, character: Character) -> bool:
    return rivals_of(member).filter(pk=character.pk).exists()


def rival_reason(character: Character) -> str:
    reason = _("You are in a challenge or a duel with {name}, so you cannot see or replace this link.")
    return reason.format(name=character.name)


def refuse_a_rival(request: HttpRequest, character: Character) -> None:
    """For a private page. A GM's history or notifications may still lead there."""
    member = request.user
    if member.is_authenticated and member.may_run_combats and is_rival(member, character):
        raise PermissionDenied(rival_reason(character))
