"""A private link shows what its character has declared, so a GM who fights that character must not get it."""

from django.db.models import QuerySet

from characters.models import Character
from rpgcombat.community.models import Member

from .models import Combat, Kind


def rivals_of(member: Member) -> QuerySet[Character]:
    """Other people's characters that share a running duel with one of the member's."""
    duels = Combat.objects.filter(kind=Kind.DUEL, ended_at=None, seats__character__owner=member)
    return Character.objects.filter(seats__combat__in=duels).exclude(owner=member)


def is_rival(member: Member, character: Character) -> bool:
    return rivals_of(member).filter(pk=character.pk).exists()
