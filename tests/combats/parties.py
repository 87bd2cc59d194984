"""A GM's combat that moves by itself, among fighters too sturdy to fall."""

from msgspec.structs import replace

from combats.models import PLAYED
from combats.services import declaring, roster
from rpgcombat.rules import commands
from tests.combats.table import Table

PLAYERS = ("Aude", "Basile")


def party(gm, system="paliers", pace="declared", **settings):
    """Aude and Basile against an ogre. Round 1 is open."""
    table = Table(gm, system)
    for name in PLAYERS:
        table.improvise(name, "Héros", hp=900, dice="1d2", for_player=True)
    table.improvise("Ogre", hp=900, dice="1d2")
    open_round(table)
    table.configure(pace=pace, **settings)
    return table


def open_round(table):
    scene = table.scene()
    if scene.system.announces_order_in(scene.state):
        table.decide(commands.Open())


def blow_to_come(gm, pace="declared"):
    """In Memtis, a wolf that cannot miss attacks Aude once, and she chooses each defence."""
    table = Table(gm, "memtis")
    for name in PLAYERS:
        table.improvise(name, "Héros", hp=900, for_player=True)
    profile = replace(table["Aude"].profile, overrides={"physical_precision": 100})
    roster.add(table.combat, table.by_gm, [roster.Recruit("Loup", "Meute", profile)])
    open_round(table)
    table.declare("Loup", target="Aude")
    declaring.set_stance(table.combat, table.by_gm, table["Aude"].id, "ask")
    table.configure(pace=pace)
    return table


def attack(table, name, times=1, target="Ogre", **how):
    """The player declares the plain attack, which each system puts first."""
    scene, fighter = table.scene(), table[name]
    action = replace(scene.system.menu(scene.state, fighter)[0], target=table[target].id)
    declaring.declare(
        scene.combat, table.by_player(name), fighter.id, scene.state.round, [action] * times, **how
    )
    return action


def awaited(table):
    scene = table.scene(gm=False)
    return [scene.state.fighter(one).name for one in scene.awaited.holding_up]


def played(table, name, number):
    """What the last step of that round had in its plan for the fighter."""
    step = table.combat.steps.filter(kind__in=PLAYED, round=number).last()
    return [(one.do, one.target) for one in table.scene().history.plan(step).actions[table[name].id]]
