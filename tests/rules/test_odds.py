"""The odds, against every way that the engine's own dice can fall."""

from fractions import Fraction
from math import prod, sqrt

import pytest

from rpgcombat.rules import codec, odds, scenario_runs
from rpgcombat.rules.autoplay import copier
from rpgcombat.rules.commands import Open, Play, execute
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Plan

SPELLS = {
    "paliers": {"quake": {"damage": "1d6", "area": True}, "cure": {"heal": "1d4"}},
    "memtis": {"bolt": {"magic": "1d3"}},
    "kiukuni": {"bolt": {"cost": 2, "damage": "1d4"}},
}
AXE = {"kind": "two_handed", "tier": 1}
SPEAR = {"pierce": 2, "strikes": [{"type": "piercing", "dice": "1d4"}]}


class EveryRoll:
    """Each play rolls the next combination of faces, like an odometer with as many wheels as it needs."""

    def __init__(self):
        self.wheels, self.used = [], 0

    def faces(self, state, actor, purpose, receiver, count, sides):
        self.used += count
        self.wheels += [[1, sides] for _ in range(self.used - len(self.wheels))]
        return tuple(face for face, _ in self.wheels[self.used - count : self.used])

    def outcomes(self, play):
        while True:
            self.used = 0
            outcome = play(self)
            yield Fraction(1, prod(sides for _, sides in self.wheels)), outcome
            while self.wheels and self.wheels[-1][0] == self.wheels[-1][1]:
                self.wheels.pop()
            if not self.wheels:
                return
            self.wheels[-1][0] += 1


def duel(key, hero, *foes):
    """The hero, fighter 1, is first to play."""
    fighters = [{"name": "Aude", "side": "party", "spells": list(SPELLS[key]), **hero}]
    fighters += [{"name": f"Loup {n}", "side": "foes", **foe} for n, foe in enumerate(foes)]
    system = system_named(key)
    file = {"system": key, "fighters": fighters, "spells": SPELLS[key]}
    state = scenario_runs.starting_state(codec.load(file, system.scenario_type))
    state, _ = execute(system, state, Open(), QuickRoller(1))
    state.queue.sort(key=lambda slot: slot.fighter)
    return system, state


def hit(events):
    facts = codec.dump(events)
    rolled_under = any(
        fact["kind"] in ("attacked", "cast") and fact.get("check", {}).get("passed") for fact in facts
    )
    return rolled_under or any(fact["kind"] == "struck" for fact in facts)


CASES = {
    "armour and criticals": (
        "paliers",
        {"weapon": AXE},
        {"hp": 6, "armour": {"kind": "heavy", "tier": 1}},
        "",
    ),
    "a second strike": ("paliers", {}, {"hp": 4, "level": 9}, ""),
    "blind, against a sleeper": (
        "paliers",
        {"weapon": AXE, "effects": ["blind"]},
        {"hp": 9, "effects": ["sleep"]},
        "",
    ),
    "a vanished target": ("paliers", {}, {"effects": ["vanish"]}, ""),
    "a pavise against a bolt": (
        "paliers",
        {"equipment": {"weapon": {"dice": "5", "projectile": True}}},
        {"hp": 8, "level": 7, "off_hand": {"kind": "pavise"}},
        "",
    ),
    "no defence": ("memtis", {"strength": 12}, {"hp": 4, "armour": 1}, ""),
    "a dodge": ("memtis", {"strength": 5}, {"hp": 3, "agility": 15, "defence": "dodge"}, ""),
    "a parried spell": ("memtis", {"magic": 4}, {"hp": 3, "constitution": 12, "defence": "parry"}, "bolt"),
    "piercing and lethal criticals": ("kiukuni", {"weapon": SPEAR}, {"hp": 4, "armour": {"piercing": 2}}, ""),
    "a colossus who dodges": ("kiukuni", {}, {"hp": 7, "colossal": True, "skills": {"dodge": 15}}, "bolt"),
    "a fumble caps the rate": ("kiukuni", {"skills": {"brawling": 60}}, {"hp": 3}, ""),
}


@pytest.mark.parametrize(("key", "hero", "foe", "spell"), CASES.values(), ids=CASES)
def test_the_odds_agree_with_every_way_the_dice_can_fall(key, hero, foe, spell):
    system, state = duel(key, hero, foe, {})
    action = system.action_type(do="cast" if spell else "attack", spell=spell, target=2)
    turn = Play(Plan({1: (action,)}), whole_round=False)
    total = hits = felled = damage = squares = 0
    for chance, (after, events) in EveryRoll().outcomes(lambda dice: execute(system, state, turn, dice)):
        lost = state.fighter(2).hp - max(after.fighter(2).hp, 0)
        total, hits = total + chance, hits + chance * hit(events)
        felled += chance * (not after.fighter(2).stands)
        damage, squares = damage + chance * lost, squares + chance * lost**2

    found = odds.estimate(system, state, 1, [action], {})

    four_errors = 4 / sqrt(found.samples)
    assert total == 1
    assert system.chance(state, state.fighter(1), action) == hits
    assert abs(found.outcomes[2].damage - damage) <= four_errors * sqrt(squares - damage**2)
    assert abs(found.outcomes[2].felled - felled) <= four_errors * sqrt(felled * (1 - felled))


def attack(system, **details):
    return system.action_type(do="attack", target=2, **details)


def test_whoever_would_be_asked_takes_their_better_defence():
    system, state = duel("memtis", {"strength": 20}, {"agility": 3, "constitution": 18})
    asked, parrying, dodging = (
        odds.estimate(system, state, 1, [attack(system)], {2: stance}) for stance in ("ask", "parry", "dodge")
    )
    assert asked == parrying != dodging


def test_an_aimed_blow_is_taken_to_have_no_penalty_and_no_effect():
    system, state = duel("kiukuni", {}, {})
    aimed, plain = (odds.estimate(system, state, 1, [attack(system, part=part)], {}) for part in ("head", ""))
    assert aimed == plain
    assert aimed.outcomes[2].damage > 1


def test_a_spell_on_a_side_reaches_each_of_its_fighters_and_healing_is_negative():
    system, state = duel("paliers", {"hp": 1, "max_hp": 50}, {}, {})
    quake = odds.estimate(system, state, 1, [system.action_type(do="cast", spell="quake", target=2)], {})
    cure = odds.estimate(system, state, 1, [system.action_type(do="cast", spell="cure", target=1)], {})
    assert [round(quake.outcomes[one].damage) for one in (1, 2, 3)] == [0, 3, 3]
    assert round(cure.outcomes[1].damage) == -2


def test_estimating_changes_nothing():
    system, state = duel("memtis", {"strength": 20}, {"defence": "best"})
    before = codec.dump(state)
    odds.estimate(system, state, 1, [attack(system)] * 3, {})
    assert codec.dump(state) == before


def test_a_copy_shares_nothing_that_can_change():
    _, state = duel("paliers", {"effects": ["poison"]}, {})
    before, twin = codec.dump(state), copier(state)()
    assert twin == state
    twin.fighters[0].effects.clear()
    twin.fighters[1].hp = 1
    twin.acted.append(1)
    assert codec.dump(state) == before


def test_what_a_veil_covers_cannot_reach_an_open_fighter_s_figures():
    """Under Trouble, fighter 2 takes half of what gets through the armour of fighter 3."""
    known, public = [], []
    for secrets in ({"hp": 1}, {"level": 9, "armour": {"kind": "heavy", "tier": 9}}):
        system, state = duel("paliers", {}, {}, {"effects": ["trouble"], **secrets})
        state.fighter(3).veiled = True
        quake = [system.action_type(do="cast", spell="quake", target=2)]
        known.append(odds.estimate(system, state, 1, quake, {}).outcomes[2])
        public.append(odds.estimate(system, odds.without_secrets(system, state, 1), 1, quake, {}))
    assert known[0].damage > known[1].damage + 1
    assert public[0] == public[1]
