"""The odds, against every way that the engine's own dice can fall."""

from fractions import Fraction
from functools import partial
from math import prod, sqrt

import pytest

from combats.systems.memtis.presenter import PRESENTER as MEMTIS
from combats.systems.paliers.presenter import PRESENTER as PALIERS
from rpgcombat.rules import codec, odds, scenario_runs
from rpgcombat.rules.autoplay import answer_question, copier
from rpgcombat.rules.commands import Open, Play, execute
from rpgcombat.rules.fight import Fight
from rpgcombat.rules.paliers.effects import EFFECTS
from rpgcombat.rules.paliers.events import Struck
from rpgcombat.rules.registry import system_named
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.state import Plan, Slot

SPELLS = {
    "paliers": {"quake": {"damage": "1d6", "area": True}, "cure": {"heal": "1d4"}},
    "memtis": {
        "bolt": {"magic": "1d3"},
        "cry": {"state": "fury"},
        "curse": {"state": "cursed"},
        "shield": {"defence": "parry", "bonus": 25},
        "thorns": {"defence": "parry", "state": "cursed", "state_on": "attacker"},
    },
    "kiukuni": {"bolt": {"cost": 2, "damage": "1d4"}},
}
STATES = {
    "fury": {"rounds": 2, "modifiers": {"physical_precision": 20}},
    "cursed": {"rounds": 2, "modifiers": {"dodge": -5}},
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
    file |= {"states": STATES} if key == "memtis" else {}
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


def guarded(*order):
    """Fighter 3, who dodges well, guards fighter 2. `order` is of (fighter, which of its actions)."""
    system, state = duel("kiukuni", {}, {"hp": 50}, {"hp": 50, "skills": {"dodge": 40}})
    state.fighter(3).ward, state.queue = 2, [Slot(*place, "1") for place in (*order, (2, 0))]
    return system, state


@pytest.mark.parametrize(
    ("order", "struck"),
    [
        ([(3, 0), (1, 0)], 2),
        ([(1, 0), (3, 0)], 3),
        ([(1, 0), (3, 0), (1, 1)], 2),
        ([(3, 1), (1, 0)], 3),
    ],
    ids=["guard first", "blow first", "guard between two actions", "second action declined"],
)
def test_a_guard_counts_only_if_it_lasts_until_the_blow(order, struck):
    system, state = guarded(*order)
    *before, blow = actions = (*[system.action_type(do="rest")] * ((1, 1) in order), attack(system))
    whole = Play(Plan({1: actions}), whole_round=True)
    outcomes = EveryRoll().outcomes(lambda dice: execute(system, state, whole, dice))
    hits = sum(chance * hit(events) for chance, (_, events) in outcomes)
    found = odds.estimate(system, state, 1, actions, {}, samples=50)
    assert system.chance(state, state.fighter(1), blow, before) == hits
    assert [one for one, outcome in found.outcomes.items() if outcome.touched] == [struck]


@pytest.mark.parametrize("bearer", [1, 2], ids=["attacker", "target"])
def test_under_each_effect_in_its_last_turn_a_chance_has_a_caveat_only_if_it_is_wrong(bearer):
    """The target plays first. Effects that fell a fighter or add an action leave the roll as it is."""
    hero = {"equipment": {"weapon": {"dice": "1"}}}
    for key in sorted(EFFECTS.keys() - {"ko", "stone", "venom", "heat", "doom", "petrifying", "haste"}):
        system, state = duel("paliers", hero, hero, {"level": 9})
        state.fighter(bearer).effects[key] = min(EFFECTS[key].turns, 1)
        whole = Play(Plan({2: (), 1: (attack(system),)}), whole_round=True)
        outcomes = EveryRoll().outcomes(partial(execute, system, state, whole))
        hits = sum(
            chance
            for chance, (_, events) in outcomes
            if any(isinstance(one, Struck) and one.target == 2 for one in events)
        )
        asked = (state, state.fighter(1), attack(system))
        assert (system.chance(*asked) != hits) == bool(PALIERS.caveats(*asked, 0)), key


def test_a_state_that_the_fighter_first_casts_on_itself_counts():
    system, state = duel("memtis", {"strength": 10, "actions": 2}, {})
    cry = system.action_type(do="cast", spell="cry", target=1)
    turn = Play(Plan({1: (cry, attack(system))}), whole_round=False)
    outcomes = EveryRoll().outcomes(lambda dice: execute(system, state, turn, dice))
    hits = sum(chance * hit(events) for chance, (_, events) in outcomes)
    assert system.chance(state, state.fighter(1), attack(system), [cry]) == hits == Fraction(60, 100)


@pytest.mark.parametrize(
    ("hp", "action", "killed", "saved", "damage"),
    [
        (0, {"do": "attack", "finish": True}, 0.6, 0, 3),
        (-2, {"do": "aid"}, 0, 0.4, -0.2),
        (-4, {"do": "aid"}, 0.6, 0.4, -1),
    ],
)
def test_the_fallen_can_be_finished_off_or_saved(hp, action, killed, saved, damage):
    system, state = duel("memtis", {"strength": 15, "survival": 40, "weapon": {"dice": "9"}}, {}, {})
    state.fighter(2).hp = hp
    found = odds.estimate(system, state, 1, [system.action_type(target=2, **action)], {}).outcomes[2]
    assert (found.killed, found.saved, found.felled) == pytest.approx((killed, saved, 0), abs=0.04)
    assert found.damage == pytest.approx(damage, abs=0.2)


def cursed(*spells):
    """Fighter 2, who knows these spells, is asked how it meets a curse."""
    foe = {"agility": 5, "constitution": 15, "spells": list(spells)}
    system, state = duel("memtis", {"magic": 25}, foe)
    plan = Plan({1: (system.action_type(do="cast", spell="curse", target=2),)}, {2: "ask"})
    return system, execute(system, state, Play(plan, whole_round=False), QuickRoller(1))[0]


def test_a_parry_spell_is_offered_against_a_curse_only_for_the_state_that_it_brings():
    system, state = cursed("shield", "thorns")
    dodge, thorns, nothing = system.choices(state)
    assert (dodge.key, thorns.key, nothing.key) == ("dodge", "spell:thorns", "none")
    assert "stops" not in MEMTIS.choice_help(state, thorns)
    assert "does not stop cursed" in MEMTIS.choice_help(state, thorns)


def test_whoever_would_be_asked_about_a_curse_picks_what_can_stop_it():
    system, state = cursed("shield", "thorns")
    answer_question(system, fight := Fight(state, QuickRoller(1)))
    assert fight.events[0].how == "dodge"
