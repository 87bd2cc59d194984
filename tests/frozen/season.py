"""The combats of a frozen site.

In each system, one has ended and one is stopped in mid-round. A boss fight and two duels are under way too.
"""

from django.test import Client

from characters.rewards import Loot, Reward
from combats import samples
from combats.services import balancing, challenges, declaring, ending, phases, referees
from combats.services.authors import Referee
from combats.services.entrants import Visitor
from rpgcombat.rules import commands
from rpgcombat.rules.dice import Dice
from tests.combats.fights import play_sensibly, table_of
from tests.combats.forum.posting.desk import Preview


def under_way(gm, browser):
    """The forum has had each one's opening."""
    for table in map(table_of, samples.make_samples(gm)):
        balancing.apply(table.combat, table.by_gm, "hp", 150)
        table.resolve()
        table.undo()
        table.decide(commands.RollDice(Dice(1, 20), "Vigilance"))
        table.resolve()
        Preview(browser, table).copy()
        table.decide(commands.Narrate("Le [b]vent[/b] se lève.\n« Tenez bon ! »", styled=True))
        yield table


def end(table):
    loot = (Loot("rapiere", tier=2, enchantment=5),) if table.combat.system == "paliers" else ()
    for fighter in table.state.fighters:  # so that the next combat starts with everyone standing
        health = table.scene().system.gauges(fighter)[0]
        table.decide(commands.SetGauge(fighter.id, health.key, health.maximum - 1))
    ending.end(table.combat, table.by_gm, {1: ending.Prize(Reward(30, 1, loot))})


def stop_on_a_question(table):
    """A defence in Memtis, an aimed blow in Kiùkuni, and elsewhere a free-form action."""
    system, hero = table.combat.system, table.state.fighters[0].name
    table.improvise("Assassin", visibility="reserve")
    table.improvise("Ogre", hp=500, dice="1", visibility="veiled")
    if system == "kiukuni":
        table.declare(hero, target="Ogre", part="tête", text="Pour l’aveugler", as_gm=True)
    elif system == "memtis":
        for fighter in table.state.fighters:
            declaring.set_stance(table.combat, table.by_gm, fighter.id, "ask")
    else:
        table.declare(hero, "free", text="Je grimpe sur le rocher", as_gm=True)
    while not table.state.question:
        table.resolve()


def boss_fight(gm, browser):
    """The lich has changed form and called its adds. It has phases to come, and an extra turn to play."""
    table = table_of(samples.make_sample_boss_fight(gm))
    phases.save(table.combat, table.by_gm, {"when": "hand", "text": "Le plafond cède"})
    table.resolve()
    Preview(browser, table).copy()
    stop_on_a_question(table)
    assert table.state.fired
    return table


def visitor(character):
    return Visitor(character.owner, character.owner.characters.all())


def challenge(first, second, **terms):
    terms = challenges.Terms(**terms)
    return challenges.send(visitor(first), [first], [second], terms)


def duel(first, second, **terms):
    """One round has been played, and only `first` has declared for the next."""
    sent = challenge(first, second, **terms)
    challenges.accept(sent, visitor(second))
    table = table_of(sent.combat)
    for one in (first, second, first):
        play_sensibly(table, table[one.name].id)
    assert (table.state.round, table.state.ended) == (2, False)
    return table


def call_a_gm(table, gm, browser):
    referees.call(table.combat, table.by_player(table.state.fighters[0].name), "Une règle nous échappe")
    referees.answer_call(table.combat, Referee(gm))
    table.gm = gm
    Preview(browser, table).copy()
    table.decide(commands.Narrate("Le coup était permis."))


def facts(combat):
    """What must never change, whatever the wording becomes."""
    state, steps = combat.published.state, Client().get(combat.log_url + "export.json").json()["steps"]
    players = combat.seats.filter(for_player=True)
    return {
        "gm": combat.get_absolute_url() if combat.gm else None,
        "log": combat.log_url,
        "player": combat.seats.first().get_absolute_url(),
        "awaited": [one.get_absolute_url() for one in players.exclude(declarations__round=state["round"])],
        "kind": combat.kind,
        "system": combat.system,
        "seal": combat.seal,
        "round": state["round"],
        "ended": state["ended"],
        "hp": {one["name"]: one["hp"] for one in state["fighters"] if not one["veiled"]},
        "kinds": " ".join(combat.steps.values_list("kind", flat=True)),
        "silent": [rank for rank, step in enumerate(steps) if not step["lines"]],
        "faces": " ".join(str(face) for step in combat.steps.all() for _, _, face in step.dice),
    }
