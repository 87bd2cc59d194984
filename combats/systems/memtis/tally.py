"""Which of Memtis' events are damage, for the summary, and where fighters stand, for posts."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from rpgcombat.rules.events import Event
from rpgcombat.rules.memtis import events
from rpgcombat.rules.memtis.state import State

from ...narration.narrator import figure
from ...records.blows import NOBODY, Blow

HAS_CRITICALS = False


def blows(happened: Iterable[Event]) -> Iterator[Blow]:
    for event in happened:
        match event:
            case events.Wounded():
                yield Blow(event.actor, event.target, event.total)
            case events.Ticked(heals=False):
                yield Blow(NOBODY, event.target, event.amount)
            case events.Bled():
                yield Blow(NOBODY, event.target, 1)  # M13
            case events.Aided() if not event.check.passed:
                yield Blow(NOBODY, event.target, 1)  # M14


def whereabouts(state: State) -> dict[int, str]:
    """M7. Nothing while everyone is at the same place."""
    if len({fighter.position for fighter in state.present()}) < 2:
        return {}
    return {one.id: _("position {number}").format(number=figure(one.position)) for one in state.present()}
