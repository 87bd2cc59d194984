"""A sample combat for each of the forum's systems, ready to resolve. The demo adds a duel and trainings."""

from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from characters.services.samples import sample_sheets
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
    state = _state(combat)
    # The first character is left for the visitor to play.
    for fighter in state.fighters[1 : len(party)]:
        if fighter.stands:
            player, proposal = (
                Player(History(combat).seat(fighter), gm),
                presenter.system.propose(state, fighter),
            )
            declaring.declare(combat, player, fighter.id, state.round, proposal.actions)
    return combat
