"""The lock, the checks of the author and of a stale form, and the appending of steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from rpgcombat.rules import codec
from rpgcombat.rules.commands import Command, execute
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.rollers import SealedRoller
from rpgcombat.rules.state import Fighter, State

from ..history import History, NewerFormatError, in_force
from ..live.announcements import announce
from ..models import Combat, Step, StepKind, StoredPlan
from ..systems.registry import presenter_for
from .authors import GM, Author, Player


class DeclinedError(Exception):
    """Nothing was changed. The message is for the user, in their language; the `code` is for programs.

    When the rules refuse, the code is that of their `Refusal`.
    """

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def not_allowed() -> DeclinedError:
    return DeclinedError(_("You may not do this in this combat."), "not_allowed")


def out_of_bounds() -> DeclinedError:
    return DeclinedError(_("That value is out of bounds."), "out_of_bounds")


def declaration_changed() -> DeclinedError:
    message = _("A declaration has just changed, so nothing was done. Check, then retry.")
    return DeclinedError(message, "declaration_changed")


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
        """The fighter that the author acts for. A player has only the one in their seat."""
        fighter = self.state.find(fighter_id)
        if not fighter:
            raise RefusedError("no_such_fighter")
        if isinstance(self.author, Player) and self.history.seat(fighter) != self.author.seat:
            raise not_allowed()
        return fighter

    def run(self, command: Command, *, kind: StepKind | None = None, plan: StoredPlan | None = None) -> None:
        """Play the command with the sealed dice, as one step."""
        roller = SealedRoller(self.combat.secret)
        state, events = execute(self.system, self.state, command, roller)
        step = Step(
            parent=in_force(self.head),
            kind=kind or StepKind(command.kind),
            round=self.state.round,
            plan=codec.dump(plan) if plan else {},
            events=codec.dump(events),
            dice=codec.dump(roller.rolled),
        )
        self.append(step, state)

    def append(self, step: Step, state: State[Fighter]) -> None:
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
    combat: Combat,
    author: Author,
    *,
    by: tuple[type[Author], ...] = (GM,),
    exact: bool = False,
    ended: bool = False,
) -> Iterator[LockedCombat]:
    """Lock the combat, and on leaving save it and announce the change. Raises `DeclinedError`.

    `by`: the kinds of author that may do this.
    `exact`: even a declaration that the GM has not seen makes the form stale.
    `ended`: allowed on a combat that is over.
    """
    with transaction.atomic():
        Combat.objects.filter(pk=combat.pk).update(revision=F("revision") + 1)
        locked = Combat.objects.select_related("head").get(pk=combat.pk)
        check_author(locked, author, by)
        if not locked.is_held:
            locked.published = locked.head
        try:
            if locked.ended_at and not ended:
                raise RefusedError("ended")
            if isinstance(author, GM) and author.seen is not None:
                _check_seen(locked, author.seen, exact=exact)
            yield LockedCombat(locked, author)
        except RefusedError as error:
            words = presenter_for(combat.system).refusal_text(error.refusal)
            raise DeclinedError(words, error.refusal.code) from None
        except NewerFormatError as error:
            raise DeclinedError(str(error), "newer_format") from None
        if isinstance(author, GM):
            locked.gm_revision = locked.revision
        locked.save()
        transaction.on_commit(partial(announce, combat.pk), robust=True)
    for field in Combat._meta.concrete_fields:
        setattr(combat, field.attname, getattr(locked, field.attname))


def lock_quietly(combat: Combat, author: GM) -> Combat:
    """Lock the combat until the caller's transaction ends, with no new revision and no announcement.

    It is for a service that changes nothing that a page shows. Returns the combat as it is now.
    """
    Combat.objects.filter(pk=combat.pk).update(revision=F("revision"))
    locked = Combat.objects.get(pk=combat.pk)
    check_author(locked, author)
    return locked


def check_author(combat: Combat, author: Author, by: tuple[type[Author], ...] = (GM,)) -> None:
    if not isinstance(author, by):
        raise not_allowed()
    if barred := author.why_barred(combat):
        raise DeclinedError(barred, "not_allowed")


def _check_seen(locked: Combat, seen: int, *, exact: bool) -> None:
    if not locked.gm_revision <= seen < locked.revision:
        raise DeclinedError(
            _("The combat has moved on since this was shown, so nothing was done. Check, then retry."),
            "stale",
        )
    if exact and seen != locked.revision - 1:
        raise declaration_changed()
