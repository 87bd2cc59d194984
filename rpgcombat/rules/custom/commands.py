"""What a GM does by hand under a forum's own rules (C7)."""

from ..commands import Command, present
from ..events import EffectSet
from ..formulas.mistakes import FormulaError
from ..refusals import RefusedError
from ..system import AnySystem
from . import events, steps
from .explaining import reckoning_in, workings_of
from .state import Fight


class SetEffect(Command, frozen=True):
    """With no `turns`, it lasts as the ruleset says. Taking it off takes every stack."""

    kind = "adjust"
    fighter: int
    effect: str
    on: bool = True
    turns: int = 0

    def run(self, system: AnySystem, fight: Fight) -> None:
        fighter = present(fight, self.fighter)
        if not (effect := fight.state.ruleset.effects.get(self.effect)):
            raise RefusedError("unknown_effect")
        if self.turns < 0:
            raise RefusedError("out_of_bounds")
        reckoning = reckoning_in(fight, "step", receiver=fighter)
        if self.on:
            try:
                turns = self.turns or steps.duration(reckoning, fighter, effect)
            except FormulaError:
                raise RefusedError("needs_a_duration") from None
            added = steps.add_effect(fighter, effect, turns)
            if not added or added.ignored:
                raise RefusedError("no_change" if added else "needs_a_duration")
        elif fighter.stacks(effect.key):
            fighter.effects = [held for held in fighter.effects if held.key != effect.key]
        else:
            raise RefusedError("no_change")
        fight.tell(EffectSet(fighter.id, effect.key, self.on, self.turns))
        if workings := workings_of(reckoning):
            fight.tell(events.Timed(fighter.id, workings))
        steps.check_out(fight, fighter, alone=True)


class Recharge(Command, frozen=True):
    """Ends a fighter's cooldowns, and gives it back its uses."""

    kind = "adjust"
    fighter: int

    def run(self, system: AnySystem, fight: Fight) -> None:
        fighter = present(fight, self.fighter)
        if not fighter.cooldowns and not fighter.used:
            raise RefusedError("no_change")
        fighter.cooldowns, fighter.used = {}, {}
        fight.tell(events.Recharged(fighter.id))
