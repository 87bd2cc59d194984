"""What ending the combat would change on each character's sheet. For the GM."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from rpgcombat.rules.commands import End, execute
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Fighter

from ..narration.narrator import signed
from .scene import Scene


@dataclass(frozen=True)
class Homecoming:
    name: str
    changes: list[str]


def preview(scene: Scene) -> list[Homecoming]:
    state = scene.state if scene.state.ended else execute(scene.system, scene.state, End(), QuickRoller())[0]
    seats = ((fighter, scene.history.seat(fighter)) for fighter in state.fighters)
    return [
        Homecoming(one.name, _changes(scene, one))
        for one, seat in seats
        if seat.for_player and seat.character_id
    ]


def _changes(scene: Scene, fighter: Fighter) -> list[str]:
    presenter, state = scene.presenter, scene.state
    before, after = fighter.profile.start, scene.system.condition(fighter)
    changes = [
        f"{signed(value - before.gauges[key])}\u00a0{presenter.units[key]}"
        for key, value in after.gauges.items()
        if value != before.gauges[key]
    ]
    for key in before.items | after.items:
        if change := after.items.get(key, 0) - before.items.get(key, 0):
            name = presenter.label(state, fighter, scene.system.action_type(do="use", item=key)).title
            changes.append(f"{signed(change)}\u00a0{name}")
    for key in dict.fromkeys(before.effects + after.effects):
        if (key in before.effects) != (key in after.effects):
            sentence = _("now under {effect}") if key in after.effects else _("no longer under {effect}")
            changes.append(sentence.format(effect=presenter.effect_name(state, key)))
    return changes
