"""Gives a fighter more or less health than its sheet, to balance a fight."""

from . import events
from .commands import Refresh
from .fight import AnyFight
from .system import AnySystem


class Rescale(Refresh, frozen=True):
    """Swap in a profile from `System.scaled`. The fighter keeps its share of health, even if removed."""

    told: bool = False

    def run(self, system: AnySystem, fight: AnyFight) -> None:
        fighter = fight.state.fighter(self.fighter)
        before = system.gauges(fighter)[0]
        fighter.profile, fighter.profile_id = self.profile, self.profile_id
        after = before.share_of(self.profile.max_hp)
        system.store_gauge(fighter, before.key, after)
        if self.told and not fighter.removed and after != before.value:
            fight.tell(events.GaugeSet(fighter.id, before.key, before.value, after))
