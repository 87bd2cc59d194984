"""What becomes of a member's links and combats when staff close the account or take its role away."""

from collections.abc import Iterable

from django.db import transaction

from rpgcombat.community.models import Member

from ..models import Combat
from . import links
from .authors import Staff
from .creating import configure


@transaction.atomic
def replace_links_of(member: Member, **signal: object) -> None:
    """Replaced and not suspended, so that a GM can give the new link to a stand-in."""
    for character in member.characters.order_by("pk"):
        links.renew(character)


@transaction.atomic
def hand_over(combats: Iterable[Combat], author: Staff, heir: Member) -> None:
    """All of them, or none."""
    for combat in sorted(combats, key=lambda combat: combat.pk):  # locks are always taken in this order
        configure(combat, author, gm=heir)
