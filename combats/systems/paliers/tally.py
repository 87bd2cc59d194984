"""Which of Paliers' events are damage, for the summary."""

from collections.abc import Iterable, Iterator
from typing import Any

from rpgcombat.rules.events import Event
from rpgcombat.rules.paliers import events

from ...records.blows import NOBODY, Blow

HAS_CRITICALS = True


def blows(happened: Iterable[Event]) -> Iterator[Blow]:
    actor = NOBODY  # what a spell or an item does follows the event that names its user
    for event in happened:
        match event:
            case events.Cast() | events.Used():
                actor = event.actor
            case events.Struck():
                yield Blow(
                    event.actor, event.target, event.damage.total if event.damage else 0, event.critical
                )
            case events.Blasted():
                yield Blow(actor, event.target, event.damage.total)
            case events.Healed(gauge="hp") if event.amount < 0:
                yield Blow(actor, event.target, -event.amount)
            case events.Shared():
                yield Blow(NOBODY, event.target, event.amount)
            case events.Ticked() if event.amount < 0:
                yield Blow(NOBODY, event.target, -event.amount, share_of_maximum=True)


def whereabouts(state: Any) -> dict[int, str]:
    return {}
