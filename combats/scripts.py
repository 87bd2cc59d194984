"""A combat's phases as the rules take them, with every sheet as it is now."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import cast

from django.core.exceptions import ValidationError
from msgspec.structs import replace

from characters.models import Character
from characters.registry import SYSTEMS, profile_of
from equipment.rulesets import RulesetVersion
from rpgcombat.rules import codec
from rpgcombat.rules import state as rules
from rpgcombat.rules.script import EffectChange, Phase, Role, Script, When

from .history import History
from .models import CombatPhase, Profile, Seat
from .naming import side_named

_IdOf = Callable[[Seat, Character | None, rules.Profile], int]


def joining_profile(sheet: Character, version: RulesetVersion | None) -> rules.Profile:
    """Raises ValidationError if the sheet needs correcting."""
    profile = replace(profile_of(sheet, version), sheet_name=sheet.name)
    if not sheet.is_monster:
        return profile
    turns, tactics, favours = Character.objects.values_list("turns", "tactics", "favours").get(pk=sheet.pk)
    return replace(profile, turns=turns, tactics=tactics, favours=tuple(favours))


def phases_ahead(history: History, state: rules.State[rules.Fighter]) -> list[CombatPhase]:
    """Those that have not begun."""
    if not history.combat.phases.exists():  # as in most combats, and it is far quicker to ask
        return []
    rows = history.combat.phases.exclude(pk__in=state.fired).select_related("becomes", "seat__character")
    return list(rows.prefetch_related("calls__character"))


def script_to_play(history: History, state: rules.State[rules.Fighter]) -> Script:
    """The caller holds the lock, since it stores any new profile that a phase would give."""

    @cache
    def latest() -> dict[tuple[int, int | None], Profile]:
        rows = Profile.objects.filter(seat__combat=history.combat).order_by("pk")
        return {(row.seat_id, row.form_id): row for row in rows}

    def stored(seat: Seat, form: Character | None, profile: rules.Profile) -> int:
        last = latest().get((seat.pk, form.pk if form else None))
        if last and history.read_profile(last) == profile:
            return last.pk
        return Profile.objects.create(seat=seat, form=form, content=codec.dump(profile)).pk

    return _Writer(history, state, stored).script()


def script_to_simulate(history: History, state: rules.State[rules.Fighter]) -> Script:
    return script_with_seats(history, state)[0]


def script_with_seats(history: History, state: rules.State[rules.Fighter]) -> tuple[Script, dict[int, Seat]]:
    """To simulate: the ids of its profiles are made up. With the seat of each."""
    seats: dict[int, Seat] = {}

    def made_up(seat: Seat, form: Character | None, profile: rules.Profile) -> int:
        seats[profile_id := -1 - len(seats)] = seat
        return profile_id

    return _Writer(history, state, made_up).script(), seats


class _Writer:
    def __init__(self, history: History, state: rules.State[rules.Fighter], id_of: _IdOf) -> None:
        self.history, self.state, self.id_of = history, state, id_of
        self.version = history.combat.version
        self.sides_of_adds: dict[int, str] = {}
        self.profiles: dict[Character, rules.Profile | None] = {}
        self.roles: dict[tuple[Seat, Character | None], Role[rules.Profile]] = {}

    def script(self) -> Script:
        """A phase waits while the sheet that it turns its fighter into needs correcting."""
        ahead = phases_ahead(self.history, self.state)
        rows = [row for row in ahead if not row.becomes or self._profile(row.becomes)]
        if not rows:
            return ()
        waiting = set(self.history.reserves(self.state))
        self.sides_of_adds = self.history.sides_of_adds(self.state)
        phases = [self._phase(row, waiting) for row in rows]
        ids: dict[int | None, list[int]] = {}
        for fighter in self.state.fighters:
            ids.setdefault(self.history.seat(fighter).pk, []).append(fighter.profile_id)
        for (seat, _form), role in self.roles.items():
            ids.setdefault(seat.pk, []).append(role.profile_id)
        # No profile has the id 0. With no subject, it would be a phase of the whole combat.
        return tuple(
            replace(phase, subject=tuple(ids.get(row.seat_id, [0])) if row.seat_id else ())
            for row, phase in zip(rows, phases, strict=True)
        )

    def _phase(self, row: CombatPhase, waiting: set[Seat]) -> Phase[rules.Profile]:
        changes = [(one, False) for one in row.take_off] + [(one, True) for one in row.put_on]
        known = SYSTEMS[self.history.combat.system].effects_in([row], self.version) if changes else {}
        return Phase(
            id=row.pk,
            when=cast(When, row.when),
            number=row.number,
            after=row.after_id or 0,
            text=row.text,
            styled=row.styled,
            becomes=self._role(row.seat, row.becomes) if row.seat and row.becomes else None,
            refill=row.refill,
            effects=tuple(
                EffectChange(known[one].key, on, known[one].definition) for one, on in changes if one in known
            ),
            calls=tuple(self._role(seat, None) for seat in row.calls.all() if seat in waiting),
        )

    def _role(self, seat: Seat, form: Character | None) -> Role[rules.Profile]:
        """A reserve whose sheet needs correcting enters as it was put there."""
        if (seat, form) not in self.roles:
            sheet = form or seat.character
            profile = self._profile(sheet) if sheet else None
            profile = profile or self.history.read_profile(seat.profiles.filter(form=None).latest("pk"))
            profile = self.history.system.scaled(profile, seat.hp_percent)
            name = sheet.name if sheet else seat.name
            sides = (one.side for one in self.state.fighters)
            side = side_named(self.sides_of_adds.get(seat.pk, seat.side), sides)
            self.roles[seat, form] = Role(name, side, profile, self.id_of(seat, form, profile))
        return self.roles[seat, form]

    def _profile(self, sheet: Character) -> rules.Profile | None:
        if sheet not in self.profiles:
            self.profiles[sheet] = None
            with suppress(ValidationError):
                self.profiles[sheet] = joining_profile(sheet, self.version)
        return self.profiles[sheet]
