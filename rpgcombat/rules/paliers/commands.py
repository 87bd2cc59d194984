"""C7 for Paliers: the GM sets an effect by hand."""

from ..commands import Command, present
from ..events import EffectSet
from ..refusals import RefusedError
from ..system import AnySystem
from . import effects
from .effects import EFFECTS, TIMELESS
from .state import Fight

SETTABLE = tuple(key for key in EFFECTS if key != "ko")
"""KO is set through HP."""


class SetEffect(Command, frozen=True):
    """`duration` replaces the usual number of turns or actions, or gives an end to an effect with none."""

    kind = "adjust"
    fighter: int
    effect: str
    on: bool = True
    duration: int = 0

    def run(self, system: AnySystem, fight: Fight) -> None:
        fighter = present(fight, self.fighter)
        if self.effect not in SETTABLE:
            raise RefusedError("unknown_effect")
        effect = EFFECTS[self.effect]
        if self.on and fighter.hp <= 0 and not effect.persists:
            raise RefusedError("ko_clears_it")
        if self.duration and self.effect == TIMELESS:
            raise RefusedError("timeless")
        for key in effect.parts or (effect.key,):
            if self.on:
                effects.put_on(fight, fighter, key)
                if self.duration:
                    fighter.effects[key] = self.duration
            else:
                fighter.effects.pop(key, None)
        fight.tell(EffectSet(fighter.id, self.effect, self.on, self.duration))
