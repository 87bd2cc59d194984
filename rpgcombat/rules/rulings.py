"""C9: what the GM's ruling does besides its sentence, in any system."""

from typing import Any

from . import events
from .commands import Command, present
from .dice import Dice, Roll
from .fight import AnyFight
from .formulas import free_rolls
from .refusals import RefusedError
from .rollers import GM
from .state import Fighter
from .system import AnySystem

AMOUNT = "ruling"
"""The purpose of the dice of its damage or healing."""


class RollForRuling(Command, frozen=True):
    """A step of its own, so that the log has the roll as soon as the GM has seen it."""

    kind = "roll"
    formula: str
    """It has been `free_rolls.checked`."""

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        if not fight.state.question or system.choices(fight.state):
            raise RefusedError("no_question")
        _roll(fight, self.formula)


def _roll(fight: AnyFight, formula: str) -> None:
    result = free_rolls.rolled(formula, lambda dice: fight.roll(dice, "free"))
    fight.tell(events.RulingRolled(formula, result))


class Outcome(Command, frozen=True, kw_only=True):
    """Part of an `Answer`. One roll of `damage` or `healing` serves for all the `targets`."""

    formula: str = ""
    targets: tuple[int, ...] = ()
    damage: Dice | None = None
    protection: str = ""
    """Which of the system's `protections` counts against the damage, if any."""
    healing: Dice | None = None
    effects: tuple[Any, ...] = ()
    """The system's own commands, each about one `fighter`."""

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        """No refusal depends on a die, which would then have been rolled unseen."""
        targets = [present(fight, one) for one in dict.fromkeys(self.targets)]
        if self.protection and self.protection not in system.protections(fight.state):
            raise RefusedError("no_such_choice")
        if self.damage and not all(_can_lose_health(system, one) for one in targets):
            raise RefusedError("target_down")
        actor, fight.actor, start = fight.actor, GM, len(fight.events)
        if self.formula:
            _roll(fight, self.formula)
        if self.damage and targets:
            self._hurt(system, fight, actor, targets, fight.roll(self.damage, AMOUNT))
        if self.healing and targets:
            roll = fight.roll(self.healing, AMOUNT)
            for target in targets:
                _heal(system, fight, target, roll)
        self._set_effects(system, fight)
        if count := len(fight.events) - start:
            fight.events.insert(start, events.RulingApplied(count))
        fight.actor = actor

    def _hurt(
        self, system: AnySystem, fight: AnyFight, actor: int, targets: list[Fighter], roll: Roll
    ) -> None:
        for target in targets:
            if _can_lose_health(system, target):  # it may have shared an earlier target's wound
                stopped = system.protection(fight, target, self.protection) if self.protection else None
                amount = max(roll.total - (stopped.amount if stopped else 0), 0)
                fight.tell(events.RulingHurt(actor, target.id, amount, roll, stopped))
                if amount:
                    system.hurt(fight, target, amount)

    def _set_effects(self, system: AnySystem, fight: AnyFight) -> None:
        for command in self.effects:
            try:
                command.run(system, fight)
            except RefusedError:
                # The dice may have made it pointless or impossible, or done it already.
                if not (self.damage or self.healing):
                    raise


def _can_lose_health(system: AnySystem, fighter: Fighter) -> bool:
    return fighter.hp > system.gauges(fighter)[0].minimum


def _heal(system: AnySystem, fight: AnyFight, target: Fighter, roll: Roll) -> None:
    health, amount, stood = system.gauges(target)[0], max(roll.total, 0), target.stands
    value = health.within(health.value + amount)
    fight.tell(events.RulingHealed(target.id, amount, roll, value - health.value))
    told = len(fight.events)
    system.set_gauge(fight, target, health.key, value)
    if target.stands and not stood and len(fight.events) == told:
        fight.tell(events.GotUp(target.id))
