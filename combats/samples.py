"""A sample combat for each of the forum's systems, ready to resolve."""

from django.db import transaction
from django.utils.translation import gettext as _

from characters.services.samples import sample_sheets
from rpgcombat.community.models import Forum, Member
from rpgcombat.rules.commands import Open, Several
from rpgcombat.rules.state import Fighter, State

from .history import History
from .models import Combat
from .services import creating, declaring, playing, roster
from .services.authors import GM, Player
from .systems.registry import presenter_for


@transaction.atomic
def make_samples(member: Member, **signal: object) -> list[Combat]:
    return [_sample(member, system) for system in Forum.current().system_names]


def _state(combat: Combat) -> State[Fighter]:
    assert combat.head
    return History(combat).state(combat.head)


def _sample(gm: Member, system: str) -> Combat:
    presenter, author = presenter_for(system), GM(gm)
    party, foes = sample_sheets(system, None)
    combat = creating.create(gm, str(presenter.sample_title), system)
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
