"""The party's foes, as Balance may change them. The search and the change that applies it both ask here."""

from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from rpgcombat.rules import phases
from rpgcombat.rules.balance import Goal, Lever
from rpgcombat.rules.script import Role
from rpgcombat.rules.state import MAX_FIGHTERS, Fighter, Profile, State

from .history import History
from .models import Seat
from .naming import side_named, without_mark
from .scripts import script_with_seats

MOST_ADDED = 20


@dataclass(frozen=True)
class Foe:
    seat: Seat
    name: str
    side: str
    profile: Profile
    profile_id: int
    fighter: Fighter | None = None
    """None until it enters."""
    callers: tuple[int, ...] = ()
    """The phases that will bring it in."""

    @property
    def kind(self) -> tuple[object, ...]:
        veiled = self.fighter and self.fighter.veiled
        return self.seat.character_id, without_mark(self.name), self.side, veiled, self.callers


class Opposition:
    def __init__(self, history: History, state: State[Fighter]) -> None:
        self.history, self.state = history, state
        self.script, self._role_seats = script_with_seats(history, state)
        self.parties = {one.side for one in state.standing() if history.seat(one).for_player}

    def problem(self) -> str:
        """Why this fight cannot be balanced."""
        if self.state.ended:
            return _("This combat is over, so there is nothing left to balance.")
        if not self.parties:
            return _("Balance needs a party. Add the players' characters to a combat, then come back.")
        if len(self.parties) > 1:
            return _("Balance needs all the players on one side.")
        if len(self.state.standing_sides()) < 2 and not phases.awaits_a_wave(self.state, self.script):
            return _("The party has no foe standing. Add monsters, then come back.")
        return ""

    @cached_property
    def seats(self) -> list[Seat]:
        """With the reserve, even if no phase calls it."""
        sides = {self.history.seat(one): one.side for one in self.state.present()}
        sides |= {seat: side_named(seat.side, self.parties) for seat in self.history.reserves(self.state)}
        return [seat for seat, side in sides.items() if not seat.for_player and side not in self.parties]

    @cached_property
    def fighting(self) -> list[Foe]:
        """Those who stand, then those whom a phase brings in by itself."""
        foes = [
            Foe(self.history.seat(one), one.name, one.side, one.profile, one.profile_id, one)
            for one in self.state.standing()
        ]
        roles = {role.profile_id: role for one in self.script if one.when != "hand" for role in one.calls}
        for key, role in roles.items():
            callers = tuple(one.id for one in self.script if role in one.calls)
            foes.append(Foe(self._role_seats[key], role.name, role.side, role.profile, key, None, callers))
        return [one for one in foes if one.seat in self.seats]

    def later_forms(self) -> list[Role[Profile]]:
        forms = (one.becomes for one in self.script if one.becomes)
        return [one for one in forms if self._role_seats[one.profile_id] in self.seats]

    @cached_property
    def groups(self) -> list[list[Foe]]:
        """Those whose number may change: the packs, or else the weakest foe. Never a boss."""
        bosses = set(self.history.combat.phases.values_list("seat", flat=True))
        alike: dict[tuple[object, ...], list[Foe]] = {}
        for one in self.fighting:
            is_transformed = one.fighter and self.history.form(one.fighter)
            if one.seat.pk not in bosses and one.profile.turns == 1 and not is_transformed:
                alike.setdefault(one.kind, []).append(one)
        packs = [group for group in alike.values() if len(group) > 1]
        return packs or sorted(alike.values(), key=lambda group: group[0].profile.max_hp)[:1]

    @cached_property
    def fewer(self) -> list[Foe]:
        """In the order that keeps the groups in proportion. One of each stays."""
        ranked = ((at / len(group), one) for group in self.groups for at, one in enumerate(group) if at)
        return [one for _rank, one in sorted(ranked, key=lambda pair: -pair[0])]

    @cached_property
    def more(self) -> list[Foe]:
        """Those to copy, in the same way. A group of N gains at most 2 N + 4."""
        room = MAX_FIGHTERS - len(self.state.fighters) - len(self.history.reserves(self.state))
        ranked = (((at + 0.5) / len(one), one[0]) for one in self.groups for at in range(2 * len(one) + 4))
        return [one for _rank, one in sorted(ranked, key=lambda pair: pair[0])][: min(room, MOST_ADDED)]

    def changed_by(self, added: int) -> list[Foe]:
        """Those to copy or, below 0, to take out."""
        return self.more[:added] if added > 0 else self.fewer[:-added]

    def goal(self, target: int, lever: Lever) -> Goal:
        [side] = self.parties
        seats = {one.profile_id: self.history.seat(one) for one in self.state.present()} | self._role_seats
        return Goal(
            side=side,
            target=target,
            lever=lever,
            foes=tuple(key for key, seat in seats.items() if seat in self.seats),
            fewer=tuple(one.profile_id for one in self.fewer),
            more=tuple(one.profile_id for one in self.more),
        )
