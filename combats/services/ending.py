"""Ending a combat, which is final: what each sheet takes home is previewed, then applied exactly once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from characters.registry import profile_of
from characters.rewards import Reward, changed_since
from characters.services.rewards import settle
from rpgcombat.community.models import Member
from rpgcombat.rules import commands
from rpgcombat.rules.events import Rewarded
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Fighter, State

from ..history import History, undone_among
from ..models import Combat, StepKind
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


@transaction.atomic
def preview(combat: Combat, author: GM, prizes: Mapping[int, Prize]) -> list[SheetUpdate]:
    """Does to the sheets what `end` would, then rolls it back."""
    check_author(combat, author)
    history = History(combat)
    assert combat.head
    if (state := history.state(combat.head)).ended:
        return []
    state, _events = commands.execute(history.system, state, commands.End(), QuickRoller())
    updates = update_sheets(history, state, author.member, prizes)
    transaction.set_rollback(True)
    return updates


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
    history: History, state: State[Fighter], member: Member | None, prizes: Mapping[int, Prize] = {}
) -> list[SheetUpdate]:
    """`state` is the combat's last. The caller holds its lock, and sees that this is done only once."""
    steps = history.combat.steps
    arrivals = steps.filter(kind=StepKind.JOIN).exclude(number__in=undone_among(steps.all()))
    joins = list(arrivals.only("combat", "created_at", "state"))
    found = {}
    # In the order of the sheets, so that two combats that end at once never wait for each other's locks.
    for fighter, character in sorted(fighters_with_sheets(history, state), key=lambda pair: pair[1].pk):
        profiles = set(history.seat(fighter).profiles.values_list("pk", flat=True))
        joined = next(
            step for step in joins if any(one["profile_id"] in profiles for one in step.state["fighters"])
        )
        meanwhile = changed_since(character, joined.created_at)
        before, after = fighter.profile.start, history.system.condition(fighter)
        reward = prizes[fighter.id].reward if fighter.id in prizes else Reward()
        overspent = _overspent(history, state, fighter, character) if meanwhile else []
        try:
            changes = settle(
                character,
                before,
                after,
                reward,
                author=member,
                detail=history.combat.title,
                version=history.combat.version,
            )
        except ValidationError as error:
            problem = _("{name}: {problem}").format(name=fighter.name, problem=" ".join(error.messages))
            raise DeclinedError(problem, "invalid_sheet") from None
        found[fighter.id] = SheetUpdate(fighter.name, changes, meanwhile, overspent)
    return [found[key] for key in sorted(found)]


def _overspent(history: History, state: State[Fighter], fighter: Fighter, character: Character) -> list[str]:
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
