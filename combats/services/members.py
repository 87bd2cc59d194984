"""What becomes of a member's links and combats when staff close the account or take its role away."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F

from rpgcombat.community.models import Member

from ..models import Combat, Seat, new_token
from .authors import Staff
from .creating import configure


@transaction.atomic
def replace_links_of(member: Member, **signal: object) -> None:
    """Replaced and not suspended, so that a GM can give the new link to a stand-in.

    Nothing may refuse this, so it takes no author. It raises no revision, so no form goes stale.
    """
    for seat in Seat.objects.filter(character__owner=member, for_player=True).order_by("combat_id"):
        Combat.objects.filter(pk=seat.combat_id).update(revision=F("revision"))  # the lock
        Seat.objects.filter(pk=seat.pk).update(token=new_token())


@transaction.atomic
def hand_over(combats: Iterable[Combat], author: Staff, heir: Member) -> None:
    """All of them, or none."""
    for combat in sorted(combats, key=lambda combat: combat.pk):  # locks are always taken in this order
        configure(combat, author, gm=heir)
