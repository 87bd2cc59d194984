"""Sample fights in any system, played as the rules would propose."""

from combats.services import declaring, playing, roster
from rpgcombat.rules.commands import Open
from rpgcombat.rules.registry import KEYS
from rpgcombat.rules.state import Answer
from tests.combats.table import Table
from tests.replaying import replayed

SYSTEMS = KEYS


@replayed
def sample_fight(gm, system):
    """The sample party against its veiled foes, with the first round open."""
    table = Table(gm, system)
    party, foes = table.cast()
    recruits = [roster.recruit(sheet, "Aventuriers") for sheet in party]
    recruits += [roster.recruit(foe, "Meute", count=count, visibility="veiled") for foe, count in foes]
    roster.add(table.combat, table.by_gm, recruits)
    if table.scene().system.announces_order_in(table.state):
        table.decide(Open())
    return table


def play(table, rounds=1):
    """Stops early if only one side is left."""
    for _ in range(rounds):
        scene = table.scene()
        system, state = scene.system, scene.state
        if len(state.standing_sides()) < 2:
            return
        for fighter in state.standing():
            if system.has_room(state, fighter, ()) and (actions := system.propose(state, fighter).actions):
                declaring.declare(table.combat, table.by_gm, fighter.id, state.round, actions)
        table.resolve()
        while table.state.question:
            choices = system.choices(table.state)
            playing.answer(table.combat, table.by_gm, Answer(choice=choices[0].key if choices else ""))
