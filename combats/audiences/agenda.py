"""The round under way: who will do what, in which order, and what it waits for."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import groupby

from django.utils import timezone
from django.utils.translation import gettext as _

from rpgcombat.rules import declaring, rounds
from rpgcombat.rules.state import Action, Slot

from .. import planning
from ..awaiting import is_decided
from ..history import in_force
from ..models import Absence, Declaration, Kind, Pause
from ..narration.narrator import victory
from ..narration.steps import step_title
from ..narration.writing import percent as percent
from ..narration.writing import times
from .pace import PaceNotice, pace_notice
from .scene import Scene

LONG_SILENCE = timedelta(days=1)


@dataclass(frozen=True)
class AgendaRow:
    """One place in the round's order."""

    fighter: int
    name: str
    index: int = 0
    score: str = ""
    again: bool = False
    """The fighter's second place in this round."""
    turn: int = 0
    """For the GM, of a fighter with several turns: which one, from 1."""
    actions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    will_wait: bool = False
    """A player's fighter that has no action, and whose player is not asked for one."""
    pending: bool = False
    """Nothing is declared for this place yet."""
    otherwise: str = ""
    """What is played there if that stays so."""
    unfinished: bool = False
    silent_since: datetime | None = None
    """Set if its player was asked to declare a day ago or more."""
    declined: bool = False
    """A player's second place, with nothing declared for it."""
    hidden: bool = False
    """In a duel: something is declared, and stays secret until it is played."""
    flag: str = ""
    portrait: str = ""

    @property
    def extra(self) -> int:
        return max(self.turn - 1, 0)


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    chance: int | None
    help: str = ""


@dataclass(frozen=True)
class Prompt:
    text: str
    options: list[Option]
    for_gm: bool


@dataclass(frozen=True)
class Agenda:
    must_open: bool
    asks_how_to_open: bool
    rows: list[AgendaRow]
    acted: list[str]
    players: int
    declared: int
    remindable: bool
    prompt: Prompt | None
    decided: bool
    winner: str
    """A sentence."""
    replayed: bool
    undo: str
    """What an undo would discard, for the GM."""
    accepted: str
    moment: str
    """It changes whenever the round is played on, or taken back."""
    nobody_declared: bool
    """Whether resolving now would cost every player their turn."""
    all_would_wait: bool
    pace: PaceNotice | None
    paused_by_gm: bool
    up_to_the_gm: bool
    """Whether nothing moves until the GM acts, where the rows do not make that plain."""


def prompt(scene: Scene, fighter_id: int = 0) -> Prompt | None:
    """The GM gets every possible answer; a player, those of their own fighter."""
    state, presenter = scene.state, scene.presenter
    if not state.question:
        return None
    choices = scene.system.choices(state)
    mine = [choice for choice in choices if scene.gm or choice.fighter == fighter_id]
    options = [
        Option(one.key, presenter.choice_label(state, one), one.chance, presenter.choice_help(state, one))
        for one in mine
    ]
    text = presenter.question_for_gm(state) if scene.gm else presenter.question_text(state)
    return Prompt(text, options, for_gm=not choices)


def agenda(scene: Scene) -> Agenda:
    state, intents = scene.state, scene.intents
    must_open = scene.system.announces_order_in(state) and not state.opened
    slots = [] if must_open or state.ended else rounds.order(scene.system, state, planning.plan_of(intents))
    awaited, decided = scene.awaited, is_decided(state)
    undoable = in_force(scene.step) if scene.gm and not state.ended else None
    is_in_usual_turn = state.turn and not state.fighter(state.turn.fighter).extra_turns
    finished = state.acted[:-1] if is_in_usual_turn else state.acted
    rows = [row for index, slot in enumerate(slots) if (row := _row(scene, index, slot))]
    players = [one for one in intents.values() if one.seat.for_player and one.fighter.stands]
    combat = scene.combat
    is_idle = not (combat.on_the_clock or combat.pause or state.question)
    return Agenda(
        must_open=must_open,
        asks_how_to_open=state.round == 1 and scene.presenter.opening_form is not None,
        rows=rows,
        acted=[state.fighter(one).name for one in dict.fromkeys(finished) if state.fighter(one).stands],
        players=len(awaited.declared) + len(awaited.undeclared),
        declared=len(awaited.declared),
        remindable=bool(awaited.holding_up),
        prompt=prompt(scene),
        decided=decided,
        winner=next((victory(state).format(side=side) for side in state.standing_sides() if decided), ""),
        replayed=state.round <= scene.combat.replayed_until,
        undo=step_title(undoable) if undoable and undoable.parent_id else "",
        accepted=accepted_key(scene) if scene.gm else "",
        moment=f"{state.round} {must_open} {state.places_played} {state.question and state.question.fighter}",
        nobody_declared=bool(awaited.undeclared)
        and not (any(one.declared for one in players) or state.acted or must_open or decided),
        all_would_wait=not any(one.actions for one in players),
        pace=pace_notice(scene),
        paused_by_gm=combat.pause == Pause.BY_GM,
        up_to_the_gm=combat.has_gm
        and is_idle
        and (not rows or (combat.moves_by_itself and not awaited.holding_up)),
    )


def accepted_key(scene: Scene) -> str:
    """It changes when something is accepted from posts, so that a page can tell that its reading is old."""
    intents = scene.intents.items()
    read = {one: it.declaration for one, it in intents if it.source == Declaration.Source.POST}
    marks = [f"{one}:{declaration.revision}" for one, declaration in read.items() if declaration]
    return " ".join(sorted(marks + [f"{one}:{it.seat.stance}" for one, it in intents if it.seat.stance]))


def _row(scene: Scene, index: int, slot: Slot) -> AgendaRow | None:
    if slot.extra and not scene.gm:  # how many turns it has is on its sheet
        return None
    scene = scene.for_turn(slot.fighter, slot.extra)
    state, intent = scene.state, scene.intents[slot.fighter]
    fighter, for_player = intent.fighter, intent.seat.for_player
    shows_actions = scene.gm or not scene.combat.hides_declarations
    if not fighter.stands and not (intent.actions and for_player and shows_actions):
        return None
    score = "" if slot.extra else scene.presenter.score(slot, veiled=fighter.veiled and not scene.gm)
    # What the GM's own fighters will do is the GM's secret; only an announced order names them.
    if not scene.gm and not for_player:
        announced = scene.system.announces_order_in(scene.state)
        return AgendaRow(fighter.id, fighter.name, score=score, again=bool(slot.nth)) if announced else None
    is_asked = fighter.id in scene.awaited.to_declare and (not slot.nth or fighter.id in state.acted)
    is_long = (
        scene.combat.kind != Kind.TRAINING and timezone.now() - scene.combat.waiting_since >= LONG_SILENCE
    )
    since = scene.combat.waiting_since if is_asked and is_long else None
    row = AgendaRow(fighter.id, fighter.name, index if scene.gm else 0, score, bool(slot.nth))
    row = replace(row, portrait=scene.history.portrait(fighter))
    row = replace(row, turn=slot.extra + 1) if fighter.profile.turns > 1 else row
    if not shows_actions:  # nor how many there are
        hidden, pending = fighter.id in scene.awaited.declared, fighter.id in scene.awaited.undeclared
        return replace(row, hidden=hidden, pending=pending, silent_since=since)
    return _with_actions(scene, replace(row, silent_since=since), slot)


def _with_actions(scene: Scene, row: AgendaRow, slot: Slot) -> AgendaRow:
    state, intent = scene.state, scene.intents[slot.fighter]
    fighter, actions = intent.fighter, scene.system.played_in(slot, intent.actions)
    refusal = None
    if scene.gm and (not slot.nth or fighter.id in state.acted):
        refusal = declaring.check(scene.system, state, fighter, intent.actions)
    words = _counted([scene.presenter.describe(state, fighter, action) for action in actions])
    is_missing = _is_missing(scene, intent, slot)
    otherwise = _otherwise(scene, intent, words) if is_missing else ""
    may_declare = not slot.nth and state.round > scene.combat.replayed_until
    pending = is_missing and (may_declare or scene.combat.moves_by_itself or bool(otherwise))
    # Where the GM sets the pace, nothing happens to the absent until the GM says so.
    is_foretold = scene.gm or scene.combat.moves_by_itself
    if pending and is_foretold and not (otherwise or slot.nth or scene.combat.kind == Kind.TRAINING):
        otherwise = _("Otherwise: waits")
    return replace(
        row,
        actions=[] if pending else words,
        notes=_notes(scene, intent, () if pending else actions, slot.nth) if scene.gm else [],
        problem=scene.presenter.refusal_text(refusal) if refusal else "",
        will_wait=intent.seat.for_player and not (pending or intent.actions or slot.nth),
        pending=pending,
        otherwise=otherwise,
        unfinished=bool(actions and intent.declared) and fighter.id in scene.awaited.undeclared,
        silent_since=row.silent_since if is_missing else None,
        declined=bool(slot.nth) and not (pending or actions),
        flag=scene.presenter.flag(state, fighter) if scene.gm and not slot.nth else "",
    )


def _is_missing(scene: Scene, intent: planning.Intent, slot: Slot) -> bool:
    """Not in an undone round, where what the absent did is settled."""
    is_settled = intent.declaration is not None and intent.declaration.source in Absence.values
    is_awaited = intent.fighter.id in scene.awaited.undeclared and not is_settled
    return is_awaited and not scene.system.played_in(slot, intent.declared)


def _otherwise(scene: Scene, intent: planning.Intent, words: list[str]) -> str:
    """Nothing for a fighter that would wait. Only the GM's scene works out what the absent would do."""
    if scene.gm:
        return _("Otherwise: {actions}").format(actions=", ".join(words)) if words else ""
    sentences: dict[str, str] = {
        Absence.REPEAT: _("Otherwise: the last action again, if possible"),
        Absence.TACTICS: _("Otherwise: the proposed tactics"),
    }
    return "" if intent.declared else sentences.get(intent.seat.absence or scene.combat.absence, "")


def _counted(actions: list[str]) -> list[str]:
    return [times(action, len(list(run))) for action, run in groupby(actions)]


def _notes(scene: Scene, intent: planning.Intent, actions: tuple[Action, ...], nth: int) -> list[str]:
    state, presenter, fighter = scene.state, scene.presenter, intent.fighter
    notes = []
    if len(actions) == 1:
        chance = scene.system.chance(state, fighter, actions[0], intent.actions[:nth])
        notes.append(presenter.label(state, fighter, actions[0]).detail)
        notes += presenter.prospects(state, fighter, actions[0], chance, nth, gm=True)
    if actions and fighter.id not in state.acted:
        notes.append(presenter.summary(state, fighter, intent.actions))
    stance = intent.seat.stance or scene.system.default_stance(fighter)
    if stance in scene.system.stances_in(state):
        notes.append(_("Defence: {stance}").format(stance=presenter.stance_name(state, stance)))
    if actions:
        notes.append(_origin(scene, intent))
    if actions and intent.reason and fighter.id in state.recast:
        notes.append(_("chosen again when its turn comes"))
    return [note for note in notes if note]


def _origin(scene: Scene, intent: planning.Intent) -> str:
    if intent.reason:
        return _("Proposed: {reason}").format(reason=scene.presenter.reasons[intent.reason])
    sources: dict[str, str] = {
        Declaration.Source.PLAYER: _("declared on the player's page"),
        Declaration.Source.GM: _("declared by the GM"),
        Declaration.Source.POST: _("read in their post"),
        Declaration.Source.PROPOSED: _("as proposed"),
        Declaration.Source.REPEAT: _("the last action again, since nothing is declared"),
        Declaration.Source.TACTICS: _("the proposed tactics, since nothing is declared"),
    }
    return sources[intent.source]
