"""Where a combat stands for one player. Their page opens on it, and the home page repeats it."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rpgcombat.rules.state import Fighter, State

from ..awaiting import Awaited, Need, is_decided
from ..models import Combat, Kind, Pause
from ..services.declaring import why_closed, why_paused
from ..systems.registry import presenter_for

WITHDRAWN = gettext_lazy("A GM has withdrawn your declaration.")


@dataclass(frozen=True)
class Status:
    code: str
    title: str
    detail: str = ""
    deadline: datetime | None = None

    @property
    def is_asked(self) -> bool:
        """Whether the combat waits for this player."""
        return self.code in ("turn", "unfinished", "defence")

    @property
    def explains_closing(self) -> bool:
        """Whether it already says why nothing can be declared."""
        return self.code in ("over", "held", "left", "played")


def deadline_of(combat: Combat, now: Awaited) -> datetime | None:
    """Where the GM sets the pace, it is only the day by which players are asked to declare."""
    if combat.kind == Kind.TRAINING or now.held:
        return None
    counts = combat.on_the_clock if combat.moves_by_itself else now.need is Need.DECLARATIONS
    return combat.deadline if counts else None


def status(combat: Combat, state: State[Fighter], fighter: Fighter, now: Awaited) -> Status:
    """`state` is the published one."""
    if state.ended:
        return _outcome(state, fighter)
    if now.held:
        return Status(
            "held", _("The GM is writing"), _("The results will appear here once they are published.")
        )
    if fighter.removed:
        return Status("left", _("You have fled") if fighter.fled else _("You have left the fight"))
    may_declare = fighter.id in now.undeclared and not why_closed(combat, state, fighter, gm=False)
    offer = _offer(state, fighter, now) if may_declare else ""
    if fighter.id in now.to_answer:
        if paused := why_paused(combat):
            return Status("paused", _("Paused"), paused)
        return _defence(state, fighter, deadline_of(combat, now))
    if combat.pause:
        return Status("paused", _("Paused"), _why_paused(combat, offer))
    if fighter.id in now.holding_up:
        return _asked(combat, fighter, now)
    code, title = _idle(state, fighter, now)
    sentences = [_awaiting(combat, state, now)]
    if code == "down":
        fate = presenter_for(combat.system).status_name(state, fighter)
        sentences.insert(0, _("{deed}: {outcome}.").format(deed=fighter.name, outcome=fate))
    elif offer:
        sentences.append(offer)
    return Status(code, title, " ".join(sentences), deadline_of(combat, now))


def _outcome(state: State[Fighter], fighter: Fighter) -> Status:
    winner = next(iter(state.standing_sides()), "") if is_decided(state) else ""
    if not winner:
        return Status("over", _("The combat is over"), _("No side has won."))
    has_won = winner == fighter.side and not fighter.removed
    title = _("You have won") if has_won else _("The combat is over")
    return Status("over", title, _("Winner: {side}.").format(side=winner))


def _offer(state: State[Fighter], fighter: Fighter, now: Awaited) -> str:
    if state.place_left(fighter) == 1:
        return _("You can already declare your second action.")
    if fighter.id in now.unfinished:
        return _("You can already declare another action.")
    offer = _("You can already declare.")
    return f"{WITHDRAWN} {offer}" if fighter.id in now.withdrawn else offer


def _why_paused(combat: Combat, offer: str) -> str:
    if combat.pause == Pause.SILENCE:
        return _("Nobody has declared for two rounds. The combat resumes as soon as someone does.")
    paused = _("The GM has paused the combat.")
    return f"{paused} {offer}".strip()


def _defence(state: State[Fighter], fighter: Fighter, deadline: datetime | None) -> Status:
    assert state.question
    if (target := state.fighter(state.question.fighter)).id == fighter.id:
        return Status("defence", _("A defence to choose"), deadline=deadline)
    optional = _("The blow is aimed at {name}, so you do not have to answer.").format(name=target.name)
    return Status("defence", _("You can step in"), optional, deadline)


def _asked(combat: Combat, fighter: Fighter, now: Awaited) -> Status:
    if fighter.id in now.unfinished:
        advice = _("The round waits for you: add an action, or press “That is all”.")
        return Status("unfinished", _("Still your turn"), advice, deadline_of(combat, now))
    why = str(WITHDRAWN) if fighter.id in now.withdrawn else ""
    return Status("turn", _("Your turn"), why, deadline_of(combat, now))


def _idle(state: State[Fighter], fighter: Fighter, now: Awaited) -> tuple[str, str]:
    if not fighter.stands:
        return "down", _("You are down")
    if now.need is Need.ENDING:
        return "decided", _("The fight is decided")
    if fighter.id in state.acted and state.place_left(fighter) is None:
        is_under_way = state.turn is not None and state.turn.fighter == fighter.id
        return "played", _("Your turn is being played") if is_under_way else _("You have played")
    if fighter.id in now.declared:
        return "declared", _("You have declared")
    if fighter.id in now.undeclared or now.need is Need.OPENING:
        return "early", _("Not your turn yet")
    return "idle", _("Nothing to declare")


def _awaiting(combat: Combat, state: State[Fighter], now: Awaited) -> str:
    names = ", ".join(state.fighter(one).name for one in now.holding_up)
    if names:
        template = _("Waiting for a defence from: {names}.") if now.to_answer else _("Waiting for: {names}.")
        return template.format(names=names)
    if now.need is Need.RESOLVING and combat.on_the_clock:
        return _("The round will be played at the deadline.")
    return {
        Need.RULING: _("Waiting for a GM's ruling."),
        Need.OPENING: _("Waiting for the GM to open the round."),
        Need.ENDING: _("Waiting for the GM to end the combat."),
        Need.REPLAYING: _("Waiting for the GM to play this round again."),
    }.get(now.need, _("Waiting for the GM."))
