"""A sample combat for each of the forum's systems, ready to resolve. The demo adds a few others."""

from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from characters.models import Character
from characters.services.samples import sample_boss, sample_sheets
from characters.services.sheets import set_open_for_training
from characters.system import Cast
from equipment.rulebooks import Rulebook, offered_rulebooks
from rpgcombat.community.models import Forum, Member
from rpgcombat.rules.commands import Open, Several
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.state import Fighter, State

from .history import History
from .models import Combat, Pace
from .services import creating, declaring, duels, entrants, playing, roster
from .services.authors import GM, Player
from .services.locked import DeclinedError
from .services.locking import lock
from .systems.registry import presenter_for


@transaction.atomic
def make_samples(member: Member, **signal: object) -> list[Combat]:
    """A ruleset has none if its sample sheets are gone, or no longer fit its rules."""
    made = []
    for rulebook in offered_rulebooks(Forum.current()).values():
        party, foes = sample_sheets(rulebook.key, None)
        misfits = (DeclinedError, RefusedError) if rulebook.ruleset else ()
        if party and foes:
            with suppress(*misfits), transaction.atomic():
                made.append(_sample(member, rulebook, (party, foes)))
    return made


@transaction.atomic
def make_sample_duel() -> Combat | None:
    """A friendly, in the first of the forum's systems that has two sample characters fit to fight."""
    for key in offered_rulebooks(Forum.current()):
        pair = [one for one in sample_sheets(key, None)[0] if not entrants.why_unable(one)][:2]
        if len(pair) == 2:
            with suppress(DeclinedError):
                sides = duels.sides_of(pair[:1], pair[1:])
                return duels.start(_("A duel at dawn"), sides, 0, pace=Pace.DECLARED, flashback=True)
    return None


@transaction.atomic
def make_sample_boss_fight(gm: Member) -> Combat | None:
    """Every player has declared, and the boss is one point of health above its first phase."""
    for rulebook in offered_rulebooks(Forum.current()).values():
        boss = sample_boss(rulebook.system)
        party = list(filter(roster.may_join, sample_sheets(rulebook.key, None)[0])) if boss else []
        if boss and party:
            with suppress(DeclinedError), transaction.atomic():
                return _boss_fight(gm, party, boss)
    return None


def _boss_fight(gm: Member, party: list[Character], boss: Character) -> Combat:
    combat = creating.create(gm, _("The lich's crypt"), boss.rulebook.key, flashback=True)
    whole = roster.profile_now(boss)
    wounded = replace(whole.start, gauges=whole.start.gauges | {"hp": whole.max_hp // 2 + 1})
    foe = roster.Recruit(boss.name, _("Foes"), replace(whole, start=wounded), boss, visibility=roster.VEILED)
    with lock(combat, GM(gm)) as write:
        heroes = [roster.rested(roster.recruit(one, _("Adventurers")), write) for one in party]
        roster.add_to(write, [*heroes, foe], allow_retired=True)
    _declare_for(combat, gm, _state(combat).fighters[: len(party)])
    return combat


@transaction.atomic
def open_sample_monsters(gm: Member) -> None:
    for key in offered_rulebooks(Forum.current()):
        for monster, _count in sample_sheets(key, None)[1]:
            set_open_for_training(monster, gm, True)


def _state(combat: Combat) -> State[Fighter]:
    assert combat.head
    return History(combat).state(combat.head)


def _sample(gm: Member, rulebook: Rulebook, cast: Cast) -> Combat:
    presenter, author, (party, foes) = presenter_for(rulebook.system), GM(gm), cast
    combat = creating.create(gm, str(presenter.sample_title), rulebook.key)
    recruits = [roster.recruit(character, _("Adventurers")) for character in party]
    recruits += [roster.recruit(foe, _("Foes"), count=count, visibility=roster.VEILED) for foe, count in foes]
    roster.add(combat, author, recruits, allow_retired=True)
    if setup := presenter.sample_setup(_state(combat).fighters[len(party) :]):
        playing.decide(combat, author, Several(tuple(setup)))
    if presenter.system.announces_order_in(_state(combat)):
        playing.decide(combat, author, Open())
    # The first character is left for the visitor to play.
    _declare_for(combat, gm, _state(combat).fighters[1 : len(party)])
    return combat


def _declare_for(combat: Combat, gm: Member, fighters: list[Fighter]) -> None:
    history, state = History(combat), _state(combat)
    for fighter in fighters:
        if fighter.stands:
            actions = history.system.propose(state, fighter).actions
            declaring.declare(combat, Player(history.seat(fighter), gm), fighter.id, state.round, actions)
