"""P25, P26 and K17 from the pages. Fixed dice make the sealed ones harmless."""

import re

import pytest
from msgspec.structs import replace

from combats.audiences.recap import recap
from combats.forum.reading.roster import Roster
from combats.narration.lines import plain
from combats.services import roster
from rpgcombat.rules import odds
from rpgcombat.rules.commands import SetGauge
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.fight import Fight
from rpgcombat.rules.kiukuni import profile as kiukuni
from rpgcombat.rules.kiukuni.commands import Begin
from rpgcombat.rules.paliers import profile as paliers
from rpgcombat.rules.paliers import spells
from rpgcombat.rules.rollers import ScriptedRoller
from tests.combats.forum.reading.pastes import outcome, phpbb
from tests.combats.table import Table, text_of
from tests.replaying import replayed

HTMX = {"HX-Request": "true"}


@pytest.fixture
def stranger(visit):
    return visit()


def join(table, name, side, visibility="open", **sheet):
    profile = replace(table.scene().system.improvise(table.state, 1, 100, Dice.fixed(1)), **sheet)
    recruit = roster.Recruit(name, side, profile, for_player=side == "Héros", visibility=visibility)
    roster.add(table.combat, table.by_gm, [recruit])


def recap_of(table, name):
    (latest,) = recap(table.scene(gm=False), table[name]).latest
    return [plain(line.sentence) for line in latest.lines]


@pytest.fixture
@replayed
def crypt(gm):
    table = Table(gm, concentration_percent=0)
    frost = paliers.Spell(name="Givre", damage=Dice.fixed(20), element="ice", drain=50)
    join(table, "Aude", "Héros", known=("givre",), spells={"givre": frost})
    join(table, "Liche", "Morts", "veiled", resists=("ice",), weak_to=("lightning",))
    return table


def test_a_veil_covers_each_element_until_it_comes_into_play(crypt, stranger, visit, gm):
    def public():
        return text_of(stranger.get(crypt.combat.get_absolute_url())) + text_of(
            stranger.get(crypt.link("Aude"))
        )

    assert "Weakness: Lightning" in text_of(visit(gm).get(crypt.url("dashboard")))
    assert "esistance: Ice" not in public()
    crypt.declare("Aude", "cast", "Liche", spell="givre")
    crypt.declare("Liche", "wait")
    crypt.resolve()
    assert "Damage 20 Resistance: Ice ÷ 2 = 10" in public()
    assert re.search("Resistance: Ice(?! ÷)", public())
    assert "Lightning" not in public()
    assert any(line.startswith("You feed on the wound") for line in recap_of(crypt, "Aude"))
    crypt.undo()
    assert not re.search("Resistance: Ice(?! ÷)", public())


@pytest.fixture
@replayed
def ford(gm):
    table = Table(gm, "kiukuni", fumble_rate=0)
    known = {
        "baume": kiukuni.Spell(name="Baume", cost=6, heal=Dice.fixed(9)),
        "liens": kiukuni.Spell(name="Liens", cost=2, skill="magic", restrains=True),
        "lueur": kiukuni.Spell(name="Lueur", cost=1, cast_on="friend"),
    }
    join(table, "Aude", "Héros", strength=6, agility=6, spells=known, skills={"magic": 30})
    join(table, "Brann", "Héros")
    join(table, "Loup", "Meute")
    table.decide(SetGauge(table["Brann"].id, "hp", 10))
    table.decide(Begin())
    return table


def queue(stranger, table, action, target):
    queued = len(table.scene().intents[table["Aude"].id].declared)
    fields = {"round": 1, "queued": queued, "action": action, f"target:{action}": table[target].id}
    return text_of(stranger.post(table.link("Aude"), fields, headers=HTMX))


def test_a_player_heals_a_friend_then_restrains_a_foe(ford, stranger):
    assert "restores 9 HP" in text_of(stranger.get(ford.link("Aude")))
    queue(stranger, ford, "support:baume", "Brann")
    assert "It takes 6 EP." in queue(stranger, ford, "support:baume", "Brann")
    queue(stranger, ford, "cast:liens", "Loup")
    ford.resolve()
    assert (ford["Brann"].hp, ford["Aude"].energy, ford["Loup"].hp) == (19, 2, 100)
    assert "Aude casts Liens on Loup. Loup is held, and will lose an action." in ford.log()
    assert any(line.startswith("Aude casts Baume on you") for line in recap_of(ford, "Brann"))


def test_a_post_declares_them_on_whom_they_are_for(ford):
    against = Roster("kiukuni", ford.state)
    for post, read in {
        "Baume → Brann": "Aude: support baume Brann",
        "Aude soigne Brann": "Aude: support baume Brann",
        "Aude se soigne": "Aude: support baume",
        "Aude casts Lueur on Brann": "Aude: support lueur Brann",
        "Aude lance Liens sur le Loup": "Aude: cast liens Loup",
        "Baume → Loup": "Aude?",
    }.items():
        assert outcome(phpbb(("Aude", post)), against) == [read]


def test_the_odds_count_resistances_drains_and_healing(crypt, ford):
    def expected(table, action):
        scene = table.scene()
        outcomes = odds.estimate(scene.system, scene.state, table["Aude"].id, (action,), {}).outcomes
        return [round(outcomes[one.id].damage) for one in scene.state.fighters]

    crypt.decide(SetGauge(crypt["Aude"].id, "hp", 50))
    assert expected(crypt, crypt.action("cast", "Liche", spell="givre")) == [-5, 10]
    assert expected(ford, ford.action("support", "Brann", spell="baume")) == [0, -9, 0]


def test_a_veiled_monster_that_takes_back_its_nameless_attack_does_not_tell_its_dice(gm):
    table = Table(gm, changing_weapon=True)
    spares = {"Dague": paliers.Spare(weapon=paliers.Weapon(name="Dague", dice=Dice.fixed(1)))}
    join(table, "Aude", "Héros")
    join(table, "Ogre", "Morts", "veiled", weapon=paliers.Weapon(dice=Dice(7, 12)), spares=spares)
    for key in ("Dague", ""):
        table.declare("Ogre", "switch", item=key)
        table.resolve()
    told = [line for line in table.log(gm=False) if line.startswith("Ogre")]
    assert told == ["Ogre switches weapon: Dague.", "Ogre switches weapon."]


@pytest.mark.parametrize(("visibility", "gain"), [("open", "+5"), ("veiled", "up to +9")])
def test_a_drain_on_a_whole_side_is_told_once(gm, visibility, gain):
    table = Table(gm, concentration_percent=0)
    mist = paliers.Spell(name="Brume", damage=Dice.fixed(7), drain=50, area=True)
    join(table, "Liche", "Morts", visibility, known=("brume",), spells={"brume": mist})
    for name in ("Aude", "Brann", "Ysée"):
        join(table, name, "Héros")
    table.decide(SetGauge(1, "hp", 95))
    scene = table.scene()
    fight = Fight(scene.state, ScriptedRoller({"concentration": [3, 4]}))
    spells.cast(fight, fight.state.fighter(1), "brume", fight.state.fighter(2))
    lines = scene.presenter.narrate(fight.events, fight.state, 1, gm=False)
    assert len(lines) == 5
    assert plain(lines[-1].sentence) == f"Liche feeds on the wounds: {gain}\u00a0HP."
    assert plain(lines[-1].working[0]) == "50% of each: 3 + 3 + 3 =\u00a09"
    assert len(lines[-1].working) == (2 if visibility == "open" else 1)  # "Maximum reached" tells the gauge
