"""Fights that move by themselves, to drive from a test."""

from datetime import timedelta

from django.utils import timezone

from characters.services.samples import sample_sheets
from combats import clock
from combats.models import Combat
from combats.services import declaring, duels
from combats.services.authors import Player
from tests.combats.table import Table, rulebook_key
from tests.dice import SECRET, same_dice

SYSTEMS = ["paliers", "memtis", "kiukuni", "custom"]


def duel(system="paliers", ends_at=0, secret=SECRET, **settings):
    """A friendly between the first two sample characters, as a `Table` that has no GM."""
    party, _foes = sample_sheets(rulebook_key(system), None)
    settings = {"pace": "declared", "flashback": True, **settings}
    with same_dice(secret):
        combat = duels.start("Au premier sang", {one.name: [one] for one in party[:2]}, ends_at, **settings)
    return table_of(combat)


def table_of(combat):
    table = Table.__new__(Table)
    table.gm, table.pk = combat.gm, combat.pk
    return table


def play_sensibly(table, fighter_id):
    """The player declares what the site would propose."""
    scene = table.scene()
    fighter = scene.state.fighter(fighter_id)
    actions = scene.system.propose(scene.state, fighter).actions
    declaring.declare(
        scene.combat, Player(scene.history.seat(fighter)), fighter_id, scene.state.round, actions
    )


def miss_the_deadline(table, by=timedelta(seconds=1)):
    Combat.objects.filter(pk=table.pk).update(deadline=timezone.now() - by)
    clock.play_overdue()
