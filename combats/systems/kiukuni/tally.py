"""Which of Kiùkuni's events are damage, for the summary."""

from collections.abc import Iterable, Iterator
from typing import Any

from rpgcombat.rules.events import Event
from rpgcombat.rules.kiukuni import events

from ...records.blows import Blow

HAS_CRITICALS = True


def blows(happened: Iterable[Event]) -> Iterator[Blow]:
    for event in happened:
        if isinstance(event, events.Struck):
            yield Blow(event.actor, event.target, event.damage.total if event.damage else 0, event.critical)


def whereabouts(state: Any) -> dict[int, str]:
    return {}
