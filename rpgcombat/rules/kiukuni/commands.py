"""What only a Kiùkuni GM does: choose the opening, call for a check, and set things by hand (C7)."""

from ..commands import Command, Open, present
from ..events import EffectSet, Narrated
from ..refusals import RefusedError
from ..rollers import GM
from ..system import AnySystem
from . import checks, events, gauges
from .profile import DEAD
from .state import Ambush, Fight, Surprise

RESTRAINED = "restrained"
SETTABLE = (RESTRAINED, DEAD)


class Begin(Command, frozen=True):
    """Open the first round: with an ambush (K5), a mutual surprise (K6) or neither."""

    kind = "open"
    opening: Ambush | Surprise | None = None

    def run(self, system: AnySystem, fight: Fight) -> None:
        state = fight.state
        if state.opened or state.round > 1:
            raise RefusedError("already_begun")
        sides = state.standing_sides()
        if self.opening and len(sides) < 2:
            raise RefusedError("needs_two_sides")
        if isinstance(self.opening, Ambush) and self.opening.side not in sides:
            raise RefusedError("no_such_side")
        state.opening = self.opening
        Open().run(system, fight)


class RollCheck(Command, frozen=True):
    """K16. It leaves a pending question as it is, so the GM can roll before giving a ruling."""

    kind = "roll"
    fighter: int
    skill: str = ""
    modifier: int = 0
    reason: str = ""
    name: str = ""

    def run(self, system: AnySystem, fight: Fight) -> None:
        fighter = present(fight, self.fighter)
        fight.actor = fighter.id
        # As its own receiver, so that a check slipped in after an undo does not move a restraint's die.
        check = checks.roll(fight, checks.skill_rate(fighter, self.skill, self.modifier), "check", fighter)
        fight.actor = GM
        fight.tell(events.Checked(fighter.id, check, self.skill, self.reason, self.name))


class NarrateFumbles(Command, frozen=True):
    """K10: a narration that lifts the flag of these fighters' fumbles."""

    kind = "narrate"
    text: str
    fighters: tuple[int, ...] = ()
    styled: bool = False

    def run(self, system: AnySystem, fight: Fight) -> None:
        for fighter_id in self.fighters:
            present(fight, fighter_id).fumbled_in = 0
        fight.tell(Narrated(self.text, self.styled))


class SetEffect(Command, frozen=True):
    """Restrain, free or kill a fighter. One that is no longer dead is down, until it is given HP."""

    kind = "adjust"
    fighter: int
    effect: str
    on: bool = True

    def run(self, system: AnySystem, fight: Fight) -> None:
        fighter = present(fight, self.fighter)
        if self.effect not in SETTABLE:
            raise RefusedError("unknown_effect")
        if self.on == (fighter.dead if self.effect == DEAD else fighter.restrained):
            raise RefusedError("no_change")
        if self.effect == RESTRAINED and not fighter.stands:
            raise RefusedError("target_down")
        fight.tell(EffectSet(fighter.id, self.effect, self.on))
        if self.effect == RESTRAINED:
            fighter.restrained = self.on
        elif fighter.stands:
            gauges.fall(fight, fighter, dead=True)
        else:
            fighter.dead = self.on


class SetGuard(Command, frozen=True):
    """Have a fighter guard `ward` until its next action; with no ward, lift its guard."""

    kind = "adjust"
    fighter: int
    ward: int = 0

    def run(self, system: AnySystem, fight: Fight) -> None:
        guard = present(fight, self.fighter)
        if guard.ward == self.ward:
            raise RefusedError("no_change")
        if self.ward:
            ward = present(fight, self.ward)
            if not (guard.stands and ward.stands):
                raise RefusedError("target_down")
            if ward is guard or ward.side != guard.side:
                raise RefusedError("not_an_ally")
        guard.ward = self.ward
        fight.tell(events.GuardSet(guard.id, self.ward))
