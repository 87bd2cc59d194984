"""The lines of honest fights always pass, and no longer do once a roll is hidden or moved."""

import random
from itertools import combinations, groupby

import pytest
from django.utils import timezone, translation
from msgspec.structs import replace

from combats.records import format
from combats.records.export import with_addresses
from combats.records.line_checks import faulty_lines, shown_dice
from combats.systems.registry import presenter_for
from rpgcombat.rules import commands
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.fight import Fight
from rpgcombat.rules.paliers import spells
from rpgcombat.rules.paliers.effects import put_on
from rpgcombat.rules.paliers.profile import Spell
from rpgcombat.rules.refusals import RefusedError
from rpgcombat.rules.registry import KEYS, system_named
from rpgcombat.rules.rollers import SealedRoller
from tests.rules.test_invariants import any_command, mixed_roster

FIGHTS = [*KEYS, "sweeps"]


def give_sweeps(rng, state):
    """P19: one roll reaches a whole side, some of which is down, sends it back or shares the blow."""
    sweeps = {
        "fire": Spell(name="Feu", area=True, damage=Dice(2, 6), inflicts=("poison",)),
        "cure": Spell(name="Soin", area=True, heal=Dice(2, 6)),
    }
    for fighter in state.fighters:
        fighter.profile = replace(fighter.profile, spells=sweeps, known=tuple(sweeps))
        fighter.side = rng.choice("ABC")
        put_on(Fight(state, None), fighter, rng.choice(["reflect", "trouble", "haste", "confusion"]))


def steps_of(fight, seed):
    """Any commands on a mix of the worked fights, as an export would tell them."""
    key = "paliers" if fight == "sweeps" else fight
    rng, system = random.Random(seed), system_named(key)
    state = mixed_roster(rng, system)
    if fight == "sweeps":
        give_sweeps(rng, state)
    for fighter in state.fighters:
        fighter.veiled = rng.random() < 0.3
    for _ in range(12):
        roller, began = SealedRoller(str(seed)), state.round
        try:
            state, events = commands.execute(system, state, any_command(rng, system, state), roller)
        except RefusedError:
            continue
        with translation.override(rng.choice(["fr", "en"])):
            step = told(key, state, events, roller, began)
        yield step


def told(key, state, events, roller, began):
    lines = with_addresses(presenter_for(key).narrate(events, state, began, gm=False), roller.rolled)
    dice = [format.Die(*die) for die in roller.rolled]
    names = {fighter.id: fighter.name for fighter in state.fighters}
    return format.Step(1, "play", began, timezone.now(), False, [], lines, dice, names)


def casting(spell, hp, veiled=False):
    """The step in which it is cast on a side of one, who has `hp` out of 50."""
    state = mixed_roster(random.Random(1), system_named("paliers"))
    mage, target = state.fighters[:2]
    mage.profile = replace(mage.profile, spells={"spell": spell}, known=("spell",))
    target.profile = replace(target.profile, max_hp=50)
    target.side, target.hp, target.veiled = "Alone", hp, veiled
    fight = Fight(state, roller := SealedRoller("secret"))
    fight.actor = mage.id
    spells.cast(fight, mage, "spell", target)
    return told("paliers", state, fight.events, roller, state.round)


def shown_rolls(step):
    """Each as a piece of working, and the slice of it that the dice take."""
    for words in (words for line in step.lines for words in line.working):
        for is_text, run in groupby(enumerate(words), lambda one: isinstance(one[1], str) and one[1] != " "):
            if not is_text and (at := [index for index, word in run if word != " "]):
                yield words, slice(at[0], at[-1] + 1)


def faces(words):
    return [word.face for word in words if word != " "]


@pytest.mark.parametrize("fight", FIGHTS)
def test_honest_lines_pass(fight):
    steps = [step for seed in range(15) for step in steps_of(fight, seed)]

    assert sum(len(step.dice) for step in steps) > 50
    assert [fault for step in steps for fault in faulty_lines(step)] == []


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(
    ("spell", "hp"),
    [
        (Spell(area=True, damage=Dice(2, 6)), 0),
        (Spell(area=True, heal=Dice(3, 6)), 0),
        (Spell(area=True, damage=Dice(2, 6, 999), heal=Dice(3, 6)), 1),
        (Spell(area=True, damage=Dice(1, 1, 999), heal=Dice(1, 1)), 1),
    ],
)
def test_a_roll_that_reaches_nobody_passes_though_no_line_shows_it(spell, hp, language):
    with translation.override(language):
        step = casting(spell, hp)

    assert len(step.dice) > len(list(shown_dice(step)))
    assert list(faulty_lines(step)) == []


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize(("hp", "veiled"), [(1, False), (1, True), (50, False)])
@pytest.mark.parametrize("spell", [Spell(damage=Dice(3, 6)), Spell(heal=Dice(3, 6))])
def test_a_roll_that_reaches_somebody_must_be_shown(spell, hp, veiled, language):
    with translation.override(language):
        step = casting(spell, hp, veiled)
    assert list(faulty_lines(step)) == []

    _concentration, (words, at), *_armour = shown_rolls(step)
    words[at] = ["6 6 6"]
    assert [address for address, _ in faulty_lines(step)] == [step.dice[2].address]


@pytest.mark.parametrize("fight", FIGHTS)
def test_plain_text_in_the_place_of_a_roll_fails(fight):
    for step in steps_of(fight, 1):
        for words, at in list(shown_rolls(step)):
            honest = words[:]
            words[at] = ["6 6"]
            assert list(faulty_lines(step)), honest
            words[:] = honest


@pytest.mark.parametrize("fight", FIGHTS)
def test_two_rolls_that_trade_places_fail(fight):
    for step in steps_of(fight, 1):
        for (one, here), (other, there) in combinations(list(shown_rolls(step))[:8], 2):
            namesakes = one[0] == other[0] and "initiative" in one[here][0].die
            if faces(one[here]) != faces(other[there]) and not namesakes:
                honest = one[:], other[:]
                other[there], one[here] = one[here], other[there]
                assert list(faulty_lines(step)), honest
                one[:], other[:] = honest
