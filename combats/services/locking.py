"""The lock, the check that a form is not stale, and the appending of steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from rpgcombat.community.models import Member
from rpgcombat.rules import codec
from rpgcombat.rules.commands import Command, execute
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Fighter, State

from ..history import History, in_force
from ..live.announcements import announce
from ..models import Combat, Step
from ..systems import presenter_for


class DeclinedError(Exception):
    """Nothing was changed. The message is for the user, in their language."""


@dataclass(frozen=True)
class Author:
    """Who writes. A GM's form carries the revision that it showed; a player has none."""

    member: Member | None = None
    seen: int | None = None


class LockedCombat:
    """A combat under lock, as it is now."""

    def __init__(self, combat: Combat, author: Author) -> None:
        assert combat.head
        self.combat = combat
        self.author = author
        self.history = History(combat)
        self.system = self.history.system
        self.head = combat.head
        self.state = self.history.state(self.head)

    def fighter(self, fighter_id: int) -> Fighter:
        fighter: Fighter | None = self.state.find(fighter_id)
        if not fighter:
            raise RefusedError("no_such_fighter")
        return fighter

    def run(self, command: Command, *, kind: str = "", plan: dict[str, Any] | None = None) -> None:
        """Play the command with the sealed dice, as one step."""
        roller = SealedRoller(self.combat.secret)
        state, events = execute(self.system, self.state, command, roller)
        step = Step(
            parent=in_force(self.head),
            kind=kind or command.kind,
            round=self.state.round,
            plan=plan or {},
            events=codec.dump(events),
            dice=codec.dump(roller.rolled),
        )
        self.append(step, state)

    def append(self, step: Step, state: State[Any]) -> None:
        combat, was_held = self.combat, self.combat.is_held
        step.combat, step.number, step.author = combat, self.head.number + 1, self.author.member
        step.state, step.round_after = codec.dump_state(state), state.round
        step.save()
        self.head = combat.head = step
        self.state = state
        combat.gm_revision = combat.revision
        if not combat.hold_back:
            self.publish()
        elif not was_held:
            self.tell_players()  # that the GM is writing

    def publish(self) -> None:
        combat = self.combat
        # A round's clock starts when players can see it.
        if combat.published and combat.published.round_after != self.head.round_after:
            combat.round_began_at = timezone.now()
        combat.published = self.head
        self.tell_players()

    def tell_players(self) -> None:
        self.combat.public_revision += 1


@contextmanager
def lock(
    combat: Combat, author: Author, *, exact: bool = False, ended: bool = False
) -> Iterator[LockedCombat]:
    """Lock the combat, and on leaving save it and announce the change. Raises `DeclinedError`.

    `exact`: even a declaration that the author has not seen makes the form stale.
    `ended`: allowed on a combat that is over.
    """
    with transaction.atomic():
        Combat.objects.filter(pk=combat.pk).update(revision=F("revision") + 1)
        locked = Combat.objects.select_related("head").get(pk=combat.pk)
        if not locked.is_held:
            locked.published = locked.head
        try:
            if locked.ended_at and not ended:
                raise RefusedError("ended")
            _check_seen(locked, author.seen, exact=exact)
            yield LockedCombat(locked, author)
        except RefusedError as error:
            raise DeclinedError(presenter_for(combat.system).refusal_text(error.refusal)) from None
        if author.seen is not None:
            locked.gm_revision = locked.revision
        locked.save()
        transaction.on_commit(partial(announce, combat.pk), robust=True)
    for field in Combat._meta.concrete_fields:
        setattr(combat, field.attname, getattr(locked, field.attname))


def _check_seen(locked: Combat, seen: int | None, *, exact: bool) -> None:
    if seen is None:
        return
    if not locked.gm_revision <= seen < locked.revision:
        raise DeclinedError(
            _("The combat has moved on since this was shown, so nothing was done. Check, then retry.")
        )
    if exact and seen != locked.revision - 1:
        raise DeclinedError(_("A declaration has just changed, so nothing was done. Check, then retry."))
