from fractions import Fraction

import pytest

from rpgcombat.rules.dice import Dice
from rpgcombat.rules.events import Modifier
from rpgcombat.rules.memtis import events, scores
from rpgcombat.rules.memtis.profile import SCORES, Effect, Spell, Weapon
from rpgcombat.rules.memtis.state import Action
from rpgcombat.rules.memtis.system import SYSTEM

SWORD = {"sword": Weapon(name="Épée", dice=Dice(1, 6), precision=3, family="blade")}
SWORDSMAN = {"strength": 9, "weapon": "sword", "weapons": SWORD, "masteries": {"blade": 15}}
FOG = {"fog": Effect(name="Brume", rounds=2, modifiers={"physical_precision": -10})}


def test_a_roll_to_hit_gives_the_cause_of_every_term(arena):
    hero = arena.join("party", **SWORDSMAN, passives={"physical_precision": 2}, states=FOG, effects=("fog",))
    wolf = arena.join("foes")
    arena.open()
    arena.turn({hero: [Action(do="attack", target=wolf)]}, hit=[47])
    check = arena.told(events.Attacked)[0].check
    terms = {"strength": 36, "weapon": 3, "mastery": 15, "passive": 2, "state:Brume": -10}
    assert check.difficulty == tuple(Modifier(*term) for term in terms.items())
    assert (check.number, check.passed) == (46, False)


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("value", [0, 77])
def test_an_override_replaces_a_whole_score(arena, score, value):
    figures = {"agility": 8, "constitution": 8, "magic": 8, "mental": 8, "armour": 2}
    profile = arena.profile(**SWORDSMAN, **figures, passives={score: 5}, overrides={score: value})
    assert scores.on_sheet(profile, score, SWORD["sword"]) == (Modifier("override", value),)


def test_overrides_decide_the_blow_and_states_still_move_them(arena):
    overrides = {"physical_precision": 90, "physical_bonus": 7}
    hero = arena.join("party", **SWORDSMAN, overrides=overrides, states=FOG, effects=("fog",))
    wolf = arena.join("foes", armour=9, overrides={"armour": 1, "dodge": 60}, stance="dodge")
    arena.open()
    arena.turn({hero: [Action(do="attack", target=wolf)] * 3}, hit=[81, 80, 80], defence=[60, 61], damage=[4])
    assert arena[wolf].hp == 20 - (4 + 7 - 1)


@pytest.mark.parametrize("strength", [0, 9, 30])
@pytest.mark.parametrize("spell", ["", "mixed"])
def test_the_chance_is_the_share_of_faces_that_hit(arena, strength, spell):
    spells = {"mixed": Spell(physical=Dice.fixed(1), magic=Dice.fixed(1))}
    hero = arena.join("party", strength=strength, magic=5, spells=spells, states=FOG, effects=("fog",))
    wolf = arena.join("foes")
    arena.open()
    opened, hits = arena.state, 0
    action = Action(do="cast" if spell else "attack", spell=spell, target=wolf)
    for face in range(1, 101):
        arena.state = opened
        arena.turn({hero: [action]}, hit=[face])
        hits += len(arena.told(events.Wounded))
    assert SYSTEM.chance(opened, opened.fighter(hero), action) == Fraction(hits, 100)


def test_an_improvised_fighter_does_just_its_dice(arena):
    profile = SYSTEM.improvise(SYSTEM.state_type(), 3, 12, Dice(2, 4))
    fighter = SYSTEM.enlist(1, "Rat", "foes", profile)
    assert (fighter.hp, fighter.in_hand.dice, scores.of(fighter, "physical_bonus")) == (12, Dice(2, 4), ())
    assert scores.chance_to_hit(fighter, fighter.in_hand) == Fraction(1, 2)
