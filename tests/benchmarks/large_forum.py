"""Builds a forum of any size in a few seconds, always the same one: see docs/benchmarks.md.

`build(LARGE)` fills the current database. `python -m tests.benchmarks.large_forum [SCALE]` fills the empty
site in RPGCOMBAT_DATA, and prints links that sign in.
"""

import os
import sys
from dataclasses import dataclass
from random import Random

import django

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rpgcombat.settings")
    django.setup()

from django.core.management import call_command
from django.db import transaction

from characters.models import Character
from characters.services.samples import prepare_demo, sample_sheets
from combats import samples
from combats.history import History
from combats.models import Combat, Encounter, Pace
from combats.models.challenges import Challenge
from combats.services import challenges, creating, duels, encounters, ending, playing, roster
from combats.services.authors import GM
from combats.services.entrants import Visitor
from combats.services.links import link_of
from equipment.rulebooks import offered_rulebooks
from rpgcombat.community.links import sign_in_path
from rpgcombat.community.models import Forum, Member
from rpgcombat.rules.commands import Open
from tests.benchmarks.crowd import Crowd
from tests.dice import same_dice

LARGE, USUAL = 1.0, 0.1


@dataclass
class Corner:
    """What the forum has in one rule system, whatever its size."""

    party: list[Character]
    """The first is the player's, and has been in a third of the system's combats."""
    monster: Character
    """It has been in half of them."""
    running: Combat
    ended: Combat
    duel: Combat
    challenge: Challenge
    encounter: Encounter


@dataclass
class Landmarks:
    """What every size of forum has. It is made through the services, and the rest is copied from it."""

    staff: Member
    gm: Member
    """Has run a fifth of the combats."""
    player: Member
    corners: dict[str, Corner]


def build(scale):
    with same_dice():  # other dice could kill a character that is needed
        landmarks = found()
    grow(landmarks, scale)
    return landmarks


@transaction.atomic
def found():
    staff = Member.objects.create_superuser("Staff")
    gm = Member.objects.create_user("Maëlle", is_gm=True)
    player, rival = Member.objects.create_user("Joueuse"), Member.objects.create_user("Rival")
    prepare_demo()
    corners = {}
    for key, rulebook in offered_rulebooks(Forum.current()).items():
        party, foes = sample_sheets(key, None)
        corners[rulebook.system] = _corner(gm, player, rival, party, foes[0][0])
    samples.make_sample_boss_fight(gm)
    return Landmarks(staff, gm, player, corners)


@transaction.atomic
def grow(landmarks, scale):
    """Adds `scale` times the large forum to what is there."""
    Crowd(landmarks, scale, Random(Character.objects.count())).add()


def _corner(gm, player, rival, party, monster):
    for sheet, owner in zip(party, (player, rival), strict=False):
        sheet.owner = owner
        sheet.save()
    monster.open_for_training = True
    monster.save()
    link_of(party[0])

    def combat(title, heroes):
        made = creating.create(gm, title, monster.rulebook.key)
        recruits = [roster.recruit(one, "Héros") for one in heroes]
        roster.add(made, GM(gm), [*recruits, roster.recruit(monster, "Ennemis", count=2)])
        made.refresh_from_db()
        history = History(made)
        if history.system.announces_order_in(history.state(made.head)):
            playing.decide(made, GM(gm), Open())
            made.refresh_from_db()
        return made

    ended = combat("Le vieux pont", party[:2])
    playing.resolve(ended, GM(gm))
    ending.end(ended, GM(gm))
    ended.refresh_from_db()
    for sheet in party:
        sheet.refresh_from_db()
    running = combat("La tour noire", party)
    encounter = encounters.save(running, GM(gm), f"Embuscade ({monster.rulebook.name})")
    sides = duels.sides_of(party[:1], party[1:2])
    duel = duels.start("Un duel", sides, 0, pace=Pace.DECLARED, flashback=True)
    challenge = challenges.send(
        Visitor(rival, rival.characters.all()), party[1:2], party[:1], challenges.Terms()
    )
    return Corner(party, monster, running, ended, duel, challenge, encounter)


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    built = build(float(sys.argv[1]) if sys.argv[1:] else LARGE)
    for member in (built.staff, built.gm, built.player):
        print(member, sign_in_path(member))
