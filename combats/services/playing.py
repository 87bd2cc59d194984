"""Resolving a round, answering what it asks, and the GM's last word."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from rpgcombat.rules import commands, rounds
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rulings import RollForRuling
from rpgcombat.rules.state import Answer

from .. import planning
from ..models import MAX_PROSE, Combat
from . import pacing, turns
from .authors import GM, Player
from .declaring import check_open, why_paused
from .locked import DeclinedError, not_allowed, out_of_bounds
from .locking import lock

_NOT_DECISIONS = (commands.Join, commands.Refresh, commands.Play, commands.BeginPhase, commands.End)
"""Each has a service of its own, which checks and stores more than the rules do."""


def decide(combat: Combat, author: GM, command: commands.Command) -> None:
    """C7: the GM's last word, such as setting a gauge, narrating or rolling dice."""
    with lock(combat, author) as write:
        _check_decision(command)
        write.run(command)


def _check_decision(command: commands.Command) -> None:
    if isinstance(command, _NOT_DECISIONS):
        raise not_allowed()
    if isinstance(command, commands.Narrate) and len(command.text) > MAX_PROSE:
        raise out_of_bounds()
    for part in command.commands if isinstance(command, commands.Several) else ():
        _check_decision(part)


def resolve(combat: Combat, author: GM, *, whole_round: bool = True) -> None:
    with lock(combat, author, exact=True) as write:
        if write.system.announces_order_in(write.state) and not write.state.opened:
            raise DeclinedError(_("Open the round first."), "not_open")
        turns.play(write, whole_round=whole_round)


def answer(combat: Combat, author: GM, given: Answer) -> None:
    """The GM may answer for anyone. The round then plays on, so they must have seen its declarations."""
    with lock(combat, author, exact=True) as write:
        if len(given.text) > MAX_PROSE:
            raise out_of_bounds()
        turns.play(write, answer=given)


def roll_for_ruling(combat: Combat, author: GM, formula: str) -> None:
    with lock(combat, author, exact=True) as write:
        write.run(RollForRuling(formula))


def choose(combat: Combat, author: Player, fighter_id: int, step_number: int, choice: str) -> None:
    """A player's answer to the question that step `step_number` asked."""
    with lock(combat, author, by=(Player,)) as write:
        check_open(write)
        if paused := why_paused(write.combat):
            raise DeclinedError(paused, "paused")
        if write.head.number != step_number:
            # It may show under the next question, which can read just like the one that was answered.
            late = _("Your answer came too late, and was not counted: the combat had moved on.")
            raise DeclinedError(late, "no_question")
        fighter = write.fighter(fighter_id)
        if not any(
            one.key == choice and one.fighter == fighter.id for one in write.system.choices(write.state)
        ):
            raise RefusedError("no_such_choice")
        pacing.note_a_player(write)
        turns.play(write, answer=Answer(choice=choice))


def publish(combat: Combat, author: GM) -> None:
    with lock(combat, author) as write:
        if not write.combat.is_held:
            raise DeclinedError(_("Everything is already published."), "no_change")
        write.publish()


def reorder(combat: Combat, author: GM, order: Sequence[int]) -> None:
    """`order` indexes the places still to be played. Those left out, of the fallen, go last."""
    with lock(combat, author, exact=True) as write:
        plan = planning.plan_of(planning.intents(write.history, write.state))
        if list(order) == sorted(order) and len(set(order)) == len(order):
            raise RefusedError("no_change")
        rest = (
            index for index in range(len(rounds.order(write.system, write.state, plan))) if index not in order
        )
        write.run(commands.Reorder(plan, (*order, *rest)))
