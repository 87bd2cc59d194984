"""Creating a combat, and changing its settings."""

import hmac
from collections.abc import Iterable, Mapping
from typing import TypedDict, Unpack

import msgspec
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import gettext as _

from equipment.rulebooks import Rulebook, offered_rulebooks
from rpgcombat.community.models import Forum, Member
from rpgcombat.rules import codec
from rpgcombat.rules.registry import system_named

from .. import deadlines
from ..access import possible_gms, referees_for
from ..models import Absence, Combat, Kind, Pace, Step, StepKind
from .authors import GM, Staff
from .locked import DeclinedError, not_allowed, out_of_bounds
from .locking import lock

MAX_DAYS_A_ROUND = 365
UNTIL_THE_END = ("pace", "absence", "days_a_round", "hold_back", "flashback")
"""The settings that no longer change once the combat is over."""


class Settings(TypedDict, total=False):
    """The fields of a combat that its GMs choose, and that no step records."""

    topic_url: str
    pace: str
    absence: str
    days_a_round: int
    hold_back: bool
    flashback: bool


def create(
    gm: Member,
    title: str,
    system: str,
    options: Mapping[str, object] | None = None,
    **settings: Unpack[Settings],
) -> Combat:
    """`system` is a rulebook's key. The options that are not given are the forum's."""
    forum = Forum.current()
    if not (rulebook := offered_rulebooks(forum).get(system)):
        raise DeclinedError(_("This forum does not use that rule system."), "system_not_offered")
    options = {**codec.dump(forum.default_options(rulebook.key)), **(options or {})}
    return create_in_any_system(gm, title, rulebook, options, **settings)


@transaction.atomic
def create_draft(
    gm: Member,
    title: str,
    system: str,
    options: Mapping[str, object] | None = None,
    **settings: Unpack[Settings],
) -> Combat:
    """In which to prepare an encounter from nothing."""
    combat = create(gm, title, system, options, **settings)
    combat.draft = True
    combat.save(update_fields=["draft"])
    return combat


@transaction.atomic
def create_in_any_system(
    gm: Member,
    title: str,
    rulebook: Rulebook,
    options: Mapping[str, object] | None = None,
    **settings: Unpack[Settings],
) -> Combat:
    """Even in one that the forum no longer offers, so that a stored combat can have a sequel."""
    if not possible_gms().filter(pk=gm.pk).exists():
        raise DeclinedError(_("Only game masters can do this."), "not_allowed")
    return _create(Combat(gm=gm), title, rulebook, options or {}, settings)


@transaction.atomic
def create_without_gm(kind: Kind, title: str, rulebook: Rulebook, **settings: Unpack[Settings]) -> Combat:
    """Under the forum's own options."""
    if settings.get("pace", Pace.GM) == Pace.GM or settings.get("hold_back"):
        raise out_of_bounds()  # it would wait for a GM for ever
    forum = Forum.current()
    if rulebook.key not in offered_rulebooks(forum):
        raise DeclinedError(_("This forum does not use that rule system."), "system_not_offered")
    return _create(
        Combat(kind=kind), title, rulebook, codec.dump(forum.default_options(rulebook.key)), settings
    )


def _create(
    combat: Combat, title: str, rulebook: Rulebook, options: Mapping[str, object], settings: Settings
) -> Combat:
    version = rulebook.version
    try:
        state = codec.new_state(system_named(rulebook.system), options, version.text if version else "")
    except msgspec.ValidationError:
        raise out_of_bounds() from None
    state.seed = int.from_bytes(hmac.digest(combat.secret.encode(), b"tactics", "sha256")[:6])
    combat.system, combat.version = rulebook.system, version
    _apply(combat, title, settings)
    deadlines.restart(combat)
    combat.save()
    combat.head = combat.published = Step.objects.create(
        combat=combat,
        number=0,
        kind=StepKind.CREATE,
        author=combat.gm,
        round=1,
        round_after=1,
        state=codec.dump_state(state),
    )
    combat.save()
    return combat


def configure(
    combat: Combat,
    author: GM | Staff,
    co_gms: Iterable[Member] | None = None,
    *,
    title: str | None = None,
    gm: Member | None = None,
    **settings: Unpack[Settings],
) -> None:
    """What is not given stays as it is. Staff may only rename the combat and choose its GMs."""
    with lock(combat, author, by=(GM, Staff), ended=True) as write:
        locked = write.combat
        if (isinstance(author, Staff) and settings) or (locked.kind != Kind.RUN and "flashback" in settings):
            raise not_allowed()
        if locked.ended_at and settings.keys() & UNTIL_THE_END:
            raise DeclinedError(_("This combat is over: nothing can change any more."), "ended")
        if gm and gm != locked.gm and isinstance(author, GM) and author.member != locked.gm:
            raise not_allowed()
        _apply(locked, title, settings)
        if "days_a_round" in settings:
            deadlines.move(locked)
        if not locked.moves_by_itself:
            locked.pause, locked.silent_rounds = "", 0
        _appoint(locked, gm or locked.gm, list(locked.co_gms.all() if co_gms is None else co_gms))
        if locked.hold_back:
            write.tell_players()
        else:
            write.publish()


def _apply(combat: Combat, title: str | None, settings: Settings) -> None:
    if settings.keys() - Settings.__optional_keys__:
        raise not_allowed()
    if not 1 <= settings.get("days_a_round", 1) <= MAX_DAYS_A_ROUND:
        raise out_of_bounds()
    if (
        settings.get("pace", Pace.GM) not in Pace.values
        or settings.get("absence", Absence.WAIT) not in Absence.values
    ):
        raise out_of_bounds()
    for name, value in {**settings, **({} if title is None else {"title": title})}.items():
        field = Combat._meta.get_field(name)
        assert isinstance(field, models.Field)
        try:
            setattr(combat, name, field.clean(value, combat))
        except ValidationError as error:
            raise DeclinedError(" ".join(error.messages), "out_of_bounds") from None


def _appoint(combat: Combat, gm: Member | None, co_gms: list[Member]) -> None:
    """Only newcomers are checked: a co-GM who has lost the role must not block every other change."""
    newcomers = {*co_gms} - {combat.gm, *combat.co_gms.all()} | {gm} - {combat.gm}
    if newcomers and not newcomers <= set(possible_gms()):
        raise DeclinedError(_("Only a game master can run a combat."), "not_a_gm")
    if newcomers and not newcomers <= set(referees_for(combat)):
        raise DeclinedError(_("Nobody can run a fight in which they have a character."), "not_neutral")
    combat.gm, combat.gm_called_at = gm, None if gm else combat.gm_called_at
    combat.co_gms.set(member for member in co_gms if member != gm)
