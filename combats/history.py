"""Reads stored steps back into the rules' own types. History is read, never recomputed."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet, prefetch_related_objects
from django.utils.translation import gettext as _

from characters.models import Character
from rpgcombat.community.names import fold
from rpgcombat.rules import codec
from rpgcombat.rules import state as rules
from rpgcombat.rules.events import Event, RoundOpened
from rpgcombat.rules.registry import system_named

from .models import PLAYED, Combat, Declaration, Profile, Seat, Step, StepKind, StoredPlan


class NewerFormatError(PermissionDenied):
    """A row was stored by a later release. Pages show the message, as for any `PermissionDenied`."""

    def __init__(self) -> None:
        super().__init__(
            _("This combat was saved by a newer version of rpgcombat. The site must be updated to open it.")
        )


def is_readable(row: Step | Profile | Declaration) -> bool:
    return row.format <= codec.FORMAT


def check_format(row: Step | Profile | Declaration) -> None:
    """Call it before looking into the row's JSON, which in a later format could be misread."""
    if not is_readable(row):
        raise NewerFormatError


class History:
    """One combat's steps. It loads each profile once, so keep it for the length of a request."""

    def __init__(self, combat: Combat) -> None:
        self.combat = combat
        self.system = system_named(combat.system)
        self._profiles: dict[int, rules.Profile] = {}
        self._rows: dict[int, Profile] = {}

    def state(self, step: Step) -> rules.State[rules.Fighter]:
        check_format(step)
        self._load(fighter["profile_id"] for fighter in step.state["fighters"])
        version = self.combat.version
        return codec.load_state(self.system, step.state, self._profiles, version.text if version else "")

    def events(self, step: Step) -> list[Event]:
        check_format(step)
        return codec.load_events(self.system, step.events)

    def opens_a_round(self, step: Step) -> bool:
        return any(isinstance(event, RoundOpened) for event in self.events(step))

    def plan(self, step: Step) -> StoredPlan:
        """`step` is of a kind that is `PLAYED`."""
        check_format(step)
        return codec.load(step.plan, StoredPlan)

    def actions(self, row: Declaration) -> tuple[rules.Action, ...]:
        check_format(row)
        return codec.load_actions(self.system, row.actions)

    def seat(self, fighter: rules.Fighter) -> Seat:
        self._load([fighter.profile_id])
        return self._rows[fighter.profile_id].seat

    def form(self, fighter: rules.Fighter) -> Character | None:
        """The monster that a phase has turned it into."""
        self._load([fighter.profile_id])
        return self._rows[fighter.profile_id].form

    def sheet(self, fighter: rules.Fighter) -> Character | None:
        return self.form(fighter) or self.seat(fighter).character

    def portrait(self, fighter: rules.Fighter) -> str:
        return self.portraits({fighter.profile_id})[fighter.profile_id]

    def portraits(self, profile_ids: set[int]) -> dict[int, str]:
        self._load(profile_ids)
        sheets = {one: self._rows[one].form or self._rows[one].seat.character for one in profile_ids}
        return {one: sheet.portrait_url if sheet else "" for one, sheet in sheets.items()}

    def profile(self, profile_id: int) -> rules.Profile:
        self._load([profile_id])
        return self._profiles[profile_id]

    def fighter_in(self, seat: Seat, state: rules.State[rules.Fighter]) -> rules.Fighter | None:
        """The fighter that sits there, even if it was removed."""
        return next((fighter for fighter in state.fighters if self.seat(fighter).pk == seat.pk), None)

    def reserves(self, state: rules.State[rules.Fighter]) -> list[Seat]:
        """Each with the `side` on which it would enter now."""
        seated = {self.seat(fighter).pk for fighter in state.fighters}
        marked = self.combat.seats.filter(reserve=True).select_related("character")
        waiting = [seat for seat in marked if seat.pk not in seated]
        sides = self.sides_of_adds(state) if waiting else {}
        for seat in waiting:
            seat.side = sides.get(seat.pk, seat.side)
        return waiting

    def sides_of_adds(self, state: rules.State[rules.Fighter]) -> dict[int, str]:
        """By seat, for those that came with a monster that has since changed side: they follow it.

        It is worked out, not stored, so that an undo takes them back too.
        """
        seated = {self.seat(one).pk: one for one in state.fighters}
        moved = {pk: one.side for pk, one in seated.items() if fold(one.side) != fold(self.seat(one).side)}
        if not moved:
            return {}
        calls = self.combat.phases.filter(origin__isnull=False, calls__side=F("seat__side"))
        adds: dict[int, str] = {}
        for caller, add in sorted(calls.values_list("seat", "calls")):  # a caller is seated before its adds
            if side := (moved if caller in seated else adds).get(caller):
                adds[add] = side
        return adds

    def beaten(self, state: rules.State[rules.Fighter]) -> tuple[int, ...]:
        """The fallen of the sides that have no player; in a combat with none, of those that have lost."""
        party = {one.side for one in state.fighters if self.seat(one).for_player} or state.standing_sides()
        return tuple(one.id for one in state.fighters if one.status != "standing" and one.side not in party)

    def read_profile(self, row: Profile) -> rules.Profile:
        check_format(row)
        return codec.load(row.content, self.system.profile_type)

    def _load(self, profile_ids: Iterable[int]) -> None:
        if missing := {one for one in profile_ids if one not in self._profiles}:
            rows = Profile.objects.filter(pk__in=missing).select_related("seat__character")
            prefetch_related_objects([row for row in rows if row.form_id], "form")  # few have one
            for row in rows:
                self.keep(row)

    def keep(self, row: Profile) -> None:
        self._profiles[row.pk] = self.read_profile(row)
        self._rows[row.pk] = row


def histories(combats: Iterable[Combat]) -> list[History]:
    """With the profiles of them all loaded in one query."""
    found = {combat.pk: History(combat) for combat in combats}
    for row in Profile.objects.filter(seat__combat__in=found).select_related("seat__character", "form"):
        if is_readable(row):  # if not, only its own combat is refused, when that is read
            found[row.seat.combat_id].keep(row)
    return list(found.values())


def in_force(step: Step) -> Step:
    """The step whose state this one has: itself, or the one that an undo went back to."""
    return step.parent if step.kind == StepKind.UNDO and step.parent else step


def undone_among(steps: QuerySet[Step]) -> set[int]:
    """The numbers of the steps that the undos among `steps` discarded."""
    undos = steps.filter(kind=StepKind.UNDO)
    return {number for discards in undos.values_list("discards", flat=True) for number in discards}


def before_the_fight(head: Step) -> Step:
    """The last step before the first turn in force; `head` if there is none."""
    steps = head.combat.steps.all()
    first = steps.filter(kind__in=PLAYED).exclude(number__in=undone_among(steps)).first()
    return first.parent if first and first.parent else head


def rolls_before(step: Step) -> list[Step]:
    """The rolls made since the round stopped on its question, newest first, as `step` finds them."""
    waiting = takewhile(lambda one: one.kind not in PLAYED and one.state.get("question"), lineage(step))
    return [one for one in waiting if one.kind == StepKind.ROLL]


def lineage(step: Step) -> Iterator[Step]:
    """The steps that led here and can be undone, newest first."""
    step = in_force(step)
    while step.parent:
        yield step
        step = step.parent
