"""Who writes to a combat. Each service says which kinds of author it accepts: see `locking.lock`.

A new kind of author is a new subclass. It may do nothing until a service accepts it.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from django.utils.translation import gettext as _

from rpgcombat.community.models import Member

from ..access import gms_of, referees_for
from ..models import Combat, Seat


class Author(ABC):
    member: Member | None
    """The account that the author's steps record, if there is one."""

    @abstractmethod
    def why_barred(self, combat: Combat) -> str:
        """Why this author may not write to the combat; nothing if it may.

        It asks the database, since a role or a link can be withdrawn while a request is under way.
        """


@dataclass(frozen=True)
class GM(Author):
    """The combat's GM or a co-GM."""

    member: Member
    seen: int | None = None
    """The revision that their form showed. None if there was no form, and so nothing can be stale."""

    def why_barred(self, combat: Combat) -> str:
        among = referees_for(combat) if combat.gm_id == self.member.pk else gms_of(combat)
        runs_it = among.filter(pk=self.member.pk).exists()
        return "" if runs_it else _("This is not one of the combats that you run.")


@dataclass(frozen=True)
class Player(Author):
    """Whoever holds a seat's private link, signed in or not. `seat` is as that link found it."""

    seat: Seat
    member: Member | None = None

    def why_barred(self, combat: Combat) -> str:
        if combat.seats.filter(pk=self.seat.pk, token=self.seat.token, for_player=True).exists():
            return ""
        return _(
            "This link does not open any fighter's page. The GM may have replaced it: ask for the new one."
        )


@dataclass(frozen=True)
class Referee(Author):
    """Any GM with no character in a duel or a training, who need not run it."""

    member: Member

    def why_barred(self, combat: Combat) -> str:
        is_neutral = referees_for(combat).filter(pk=self.member.pk).exists()
        return "" if is_neutral else _("Only a game master who has no character in this fight can do this.")


@dataclass(frozen=True)
class Site(Author):
    """The site itself. It sets duels and trainings up, and plays what a combat's pace allows."""

    member: None = None

    def why_barred(self, combat: Combat) -> str:
        return ""


@dataclass(frozen=True)
class Staff(Author):
    """A member of staff, who need not run the combat, but must not play in it if it is a duel."""

    member: Member

    def why_barred(self, combat: Combat) -> str:
        is_staff = self.member.is_still_staff()
        return Referee(self.member).why_barred(combat) if is_staff else _("Only staff can do this.")
