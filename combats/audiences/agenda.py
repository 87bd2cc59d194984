"""The round under way: who will do what, in which order, and what it waits for."""

from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from django.utils.translation import gettext as _

from rpgcombat.rules import declaring
from rpgcombat.rules.state import Action, Slot

from .. import planning
from ..history import in_force
from ..models import Declaration
from ..narration.narrator import as_percent
from ..narration.steps import step_title
from .scene import Scene


@dataclass(frozen=True)
class Row:
    fighter: int
    name: str
    index: int = 0
    score: str = ""
    again: bool = False
    """The fighter's second place in this round."""
    actions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    silent_since: datetime | None = None
    locked: bool = False


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    chance: int | None


@dataclass(frozen=True)
class Prompt:
    text: str
    options: list[Option]
    for_gm: bool


@dataclass(frozen=True)
class Agenda:
    must_open: bool
    asks_how_to_open: bool
    rows: list[Row]
    acted: list[str]
    players: int
    declared: int
    prompt: Prompt | None
    decided: bool
    winner: str
    replayed: bool
    undo: str
    """What an undo would discard, for the GM."""


def percent(chance: Fraction) -> int:
    """Rounded, but never to a certainty that it is not."""
    return int(chance * 100) if chance in (0, 1) else min(max(round(chance * 100), 1), 99)


def prompt(scene: Scene, fighter_id: int = 0) -> Prompt | None:
    """The GM gets every possible answer; a player, those of their own fighter."""
    state, presenter = scene.state, scene.presenter
    if not state.question:
        return None
    choices = scene.system.choices(state)
    mine = [choice for choice in choices if scene.gm or choice.fighter == fighter_id]
    options = [Option(choice.key, presenter.choice_label(state, choice), choice.chance) for choice in mine]
    return Prompt(presenter.question_text(state), options, for_gm=not choices)


def agenda(scene: Scene) -> Agenda:
    state, intents = scene.state, scene.intents
    must_open = scene.system.announces_order and not state.opened
    slots = [] if must_open or state.ended else scene.system.order(state, planning.plan_of(intents))
    players = [one for one in intents.values() if one.seat.for_player and one.fighter.stands]
    sides = state.standing_sides()
    decided = len(sides) < 2 and len({fighter.side for fighter in state.fighters}) > 1
    undoable = in_force(scene.step) if scene.gm and not state.ended else None
    return Agenda(
        must_open=must_open,
        asks_how_to_open=state.round == 1 and scene.presenter.opening_form is not None,
        rows=[row for index, slot in enumerate(slots) if (row := _row(scene, index, slot))],
        acted=[state.fighter(one).name for one in dict.fromkeys(state.acted) if state.fighter(one).stands],
        players=len(players),
        declared=sum(bool(one.actions) for one in players),
        prompt=prompt(scene),
        decided=decided,
        winner=next(iter(sides), "") if decided else "",
        replayed=state.round <= scene.combat.replayed_until,
        undo=step_title(undoable) if undoable and undoable.parent_id else "",
    )


def _row(scene: Scene, index: int, slot: Slot) -> Row | None:
    state, intent = scene.state, scene.intents[slot.fighter]
    fighter, for_player = intent.fighter, intent.seat.for_player
    if not fighter.stands and not (intent.actions and for_player):
        return None
    # What the GM's own fighters will do is the GM's secret; only an announced order names them.
    if not scene.gm and not for_player:
        announced = scene.system.announces_order
        return Row(fighter.id, fighter.name, score=slot.score, again=bool(slot.nth)) if announced else None
    actions = scene.system.played_in(slot, intent.actions)
    silent = for_player and not intent.actions and not slot.nth
    refusal = None
    if scene.gm and fighter.id not in state.acted and not slot.nth:
        refusal = declaring.check(scene.system, state, fighter, intent.actions)
    return Row(
        fighter=fighter.id,
        name=fighter.name,
        index=index if scene.gm else 0,
        score=slot.score,
        again=bool(slot.nth),
        actions=[scene.presenter.describe(state, fighter, action) for action in actions],
        notes=_notes(scene, intent, actions) if scene.gm and actions else [],
        problem=scene.presenter.refusal_text(refusal) if refusal else "",
        silent_since=scene.combat.round_began_at if silent else None,
        locked=fighter.id in state.acted,
    )


def _notes(scene: Scene, intent: planning.Intent, actions: tuple[Action, ...]) -> list[str]:
    state, presenter, fighter = scene.state, scene.presenter, intent.fighter
    notes = [presenter.summary(state, fighter, intent.actions)]
    if len(actions) == 1:
        chance = scene.system.chance(state, fighter, actions[0])
        notes.append(presenter.label(state, fighter, actions[0]).detail)
        notes.append(
            "" if chance is None else _("{chance} to hit").format(chance=as_percent(percent(chance)))
        )
    if intent.reason:
        notes.append(_("Proposed: {reason}").format(reason=presenter.reasons[intent.reason]))
    else:
        sources: dict[str, str] = {
            Declaration.Source.PLAYER: _("declared on the player's page"),
            Declaration.Source.GM: _("declared by the GM"),
            Declaration.Source.POST: _("read in their post"),
            Declaration.Source.PROPOSED: _("as proposed"),
        }
        notes.append(sources[intent.source])
    return [note for note in notes if note]
