"""Ending a combat, which is final: what each sheet takes home is previewed, then applied exactly once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from characters.registry import profile_of
from characters.rewards import Reward, last_changes
from characters.services.rewards import Settlement
from rpgcombat.community.models import Member
from rpgcombat.rules import commands
from rpgcombat.rules.events import Rewarded
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Fighter, State

from ..history import History, undone_among
from ..models import Combat, Profile, StepKind
from ..models.challenges import StakesDecision
from ..systems.registry import presenter_for
from .authors import GM
from .locked import DeclinedError, out_of_bounds
from .locking import check_author, lock

MAX_LEVELS = 20
MAX_LOOT = 10
MAX_XP = 9_999_999


@dataclass(frozen=True)
class Prize:
    """A reward, and the names of its loot for the log."""

    reward: Reward
    loot: tuple[str, ...] = ()


@dataclass(frozen=True)
class SheetUpdate:
    """What the end of the combat does to one character's sheet."""

    name: str
    changes: list[str]
    changed_meanwhile: bool
    overspent: list[str]
    """Items used in this combat that the sheet no longer has."""


def fighters_with_sheets(history: History, state: State[Fighter]) -> list[tuple[Fighter, Character]]:
    """Those with a sheet to go back to, even if they left the fight. A flashback has none."""
    seats = [] if history.combat.flashback else [(one, history.seat(one)) for one in state.fighters]
    return [(one, seat.character) for one, seat in seats if seat.for_player and seat.character]


def fingerprint(updates: Sequence[SheetUpdate]) -> str:
    return sha256(repr(list(updates)).encode()).hexdigest()


def preview(combat: Combat, author: GM, prizes: Mapping[int, Prize]) -> list[SheetUpdate]:
    """What `end` would do to the sheets. It takes no lock."""
    check_author(combat, author)
    history = History(combat)
    assert combat.head
    if (state := history.state(combat.head)).ended:
        return []
    state, _events = commands.execute(history.system, state, commands.End(), QuickRoller())
    return update_sheets(history, state, author.member, prizes, preview=True)


def end(combat: Combat, author: GM, prizes: Mapping[int, Prize] = {}, previewed: str | None = None) -> None:
    """`prizes` are by fighter. Refused unless the sheets change as the `fingerprint` that was `previewed`."""
    with lock(combat, author) as write:
        _check_prizes(write.history, write.state, prizes)
        won = [(key, prize.reward, prize.loot) for key, prize in prizes.items() if prize.reward != Reward()]
        rewards = tuple(Rewarded(key, one.xp, one.levels, loot) for key, one, loot in won)
        write.run(commands.End(rewards, write.history.beaten(write.state)))
        write.publish()
        write.combat.ended_at = timezone.now()
        updates = update_sheets(write.history, write.state, author.member, prizes)
        if previewed is not None and previewed != fingerprint(updates):
            unseen = _("Nothing is applied yet. Check what goes back to the sheets, then confirm.")
            raise DeclinedError(unseen, "not_previewed")
        if write.combat.has_real_stakes:  # its GM has no character in it, so this is their approval
            StakesDecision.objects.create(combat=write.combat, approved=True, gm=author.member)


def _check_prizes(history: History, state: State[Fighter], prizes: Mapping[int, Prize]) -> None:
    if prizes.keys() - {fighter.id for fighter, _sheet in fighters_with_sheets(history, state)}:
        raise DeclinedError(
            _("Only a character whose sheet this combat updates can be rewarded."), "no_sheet"
        )
    for reward in (prize.reward for prize in prizes.values()):
        if (
            not 0 <= reward.xp <= MAX_XP
            or not 0 <= reward.levels <= MAX_LEVELS
            or len(reward.loot) > MAX_LOOT
        ):
            raise out_of_bounds()


def update_sheets(
    history: History,
    state: State[Fighter],
    member: Member | None,
    prizes: Mapping[int, Prize] = {},
    *,
    preview: bool = False,
) -> list[SheetUpdate]:
    """`state` is the combat's last. Unless it is a `preview`, the caller holds its lock, and does it once."""
    combat, pairs = history.combat, fighters_with_sheets(history, state)
    sheets = [character for _fighter, character in pairs]
    settlement = Settlement(
        sheets, author=member, detail=combat.title, version=combat.version, preview=preview
    )
    # Before any write, since a sheet that left the fight and joined it again has two fighters.
    overspent = {
        fighter.id: _overspent(history, state, fighter, character)
        for fighter, character in _changed_meanwhile(history, pairs)
    }
    updates = []
    for fighter, character in pairs:
        before, after = fighter.profile.start, history.system.condition(fighter)
        reward = prizes[fighter.id].reward if fighter.id in prizes else Reward()
        try:
            changes = settlement.settle(character, before, after, reward)
        except ValidationError as error:
            problem = _("{name}: {problem}").format(name=fighter.name, problem=" ".join(error.messages))
            raise DeclinedError(problem, "invalid_sheet") from None
        updates.append(
            SheetUpdate(fighter.name, changes, fighter.id in overspent, overspent.get(fighter.id, []))
        )
    return updates


def _changed_meanwhile(
    history: History, pairs: list[tuple[Fighter, Character]]
) -> list[tuple[Fighter, Character]]:
    """Those whose sheet has changed since they joined."""
    combat = history.combat
    if not (changed := last_changes([character for _fighter, character in pairs], combat.created_at)):
        return []
    seats = dict(Profile.objects.filter(seat__combat=combat).values_list("pk", "seat"))
    arrivals = combat.steps.filter(kind=StepKind.JOIN).exclude(number__in=undone_among(combat.steps.all()))
    joined: dict[int, datetime] = {}
    for step in arrivals.only("combat", "created_at", "state").iterator(chunk_size=20):
        for one in step.state["fighters"]:
            joined.setdefault(seats[one["profile_id"]], step.created_at)
    return [
        (fighter, character)
        for fighter, character in pairs
        if character.pk in changed and changed[character.pk] > joined[history.seat(fighter).pk]
    ]


def _overspent(history: History, state: State[Fighter], fighter: Fighter, character: Character) -> list[str]:
    if all(fighter.items.get(key, 0) >= count for key, count in fighter.profile.start.items.items()):
        return []
    try:
        held = profile_of(character, history.combat.version).start.items
    except ValidationError:  # a sheet that needs correcting can still take its wounds home
        return []
    presenter = presenter_for(history.combat.system)
    return [
        f"{missing} × {presenter.item_name(state, fighter, key)}"
        for key, count in fighter.profile.start.items.items()
        if (missing := count - fighter.items.get(key, 0) - held.get(key, 0)) > 0
    ]
