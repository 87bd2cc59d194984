"""Players, the GM and the clock act at random, in each system."""

import os
import random
from collections import Counter
from contextlib import suppress

import pytest

from combats.audiences import fragments, log
from combats.awaiting import Need
from combats.models import PLAYED, Absence, Pace, Pause
from combats.records import checking
from combats.services import declaring, pacing, playing, timing
from combats.services.authors import Player
from combats.services.locked import DeclinedError, LockedCombat
from rpgcombat.rules import commands
from rpgcombat.rules.state import Answer
from tests.combats.exports import export
from tests.combats.fights import SYSTEMS, duel, miss_the_deadline
from tests.combats.table import Table

pytestmark = pytest.mark.django_db
SEEDS = range(int(os.environ.get("PACE_SEEDS", "1")))
MOVES = 40
FOR_THE_GM = (Need.RULING, Need.FIGHTERS, Need.ENDING, Need.REPLAYING)


class Walk:
    def __init__(self, table, seed):
        self.table, self.chance = table, random.Random(seed)

    def move(self):
        weights = {self.play: 12, self.defend: 2, self.deadline: 3, self.settle: 5}
        weights |= {self.configure: 2, self.pause: 1, self.undo: 1, self.overrule: 2}
        with suppress(DeclinedError):
            self.chance.choices(list(weights), list(weights.values()))[0](self.table.scene())

    def _players(self, scene):
        return [one.id for one in scene.state.fighters if scene.history.seat(one).for_player]

    def play(self, scene):
        state, chance = scene.state, self.chance
        fighter = state.fighter(chance.choice([*scene.awaited.holding_up * 4, *self._players(scene)]))
        author = Player(scene.history.seat(fighter))
        if own := [one.key for one in scene.system.choices(state) if one.fighter == fighter.id]:
            playing.choose(scene.combat, author, fighter.id, scene.step.number, chance.choice(own))
        elif fighter.stands:
            actions = scene.system.propose(state, fighter).actions[: chance.choice([0, 1, 1, 9, 9, 9])]
            declaring.declare(
                scene.combat, author, fighter.id, state.round, actions, unfinished=chance.random() < 0.3
            )

    def defend(self, scene):
        if stances := scene.system.stances_in(scene.state):
            stance = "ask" if "ask" in stances else self.chance.choice(stances)
            fighter = self.chance.choice(scene.state.fighters)
            declaring.set_stance(scene.combat, self.table.by_gm, fighter.id, stance)

    def deadline(self, scene):
        miss_the_deadline(self.table)
        if scene.combat.on_the_clock:
            assert self.table.combat.head != scene.step

    def settle(self, scene):
        """The GM does what the combat waits for."""
        combat, by_gm = scene.combat, self.table.by_gm
        if combat.is_held:
            playing.publish(combat, by_gm)
        elif combat.pause:
            timing.resume(combat, by_gm)
        elif scene.state.question:
            choices = scene.system.choices(scene.state)
            playing.answer(combat, by_gm, Answer(choice=choices[0].key if choices else ""))
        elif scene.awaited.need is Need.OPENING:
            self.table.decide(commands.Open())
        elif not combat.on_the_clock or self.chance.random() < 0.2:
            self.table.resolve(whole_round=self.chance.random() < 0.7)

    def configure(self, scene):
        pace = self.chance.choice([Pace.GM, *[Pace.DECLARED, Pace.TURNS] * 3])
        absence, hold_back = self.chance.choice(Absence.values), self.chance.random() < 0.2
        self.table.configure(pace=pace, absence=absence, hold_back=hold_back)

    def pause(self, scene):
        timing.pause(scene.combat, self.table.by_gm)

    def undo(self, scene):
        if scene.state.round > 1:
            self.table.undo()
            assert self.table.combat.head.kind == "undo"

    def overrule(self, scene):
        fighter = self.chance.choice(scene.state.fighters)
        health = scene.system.gauges(fighter)[0]
        value = self.chance.choice([0, health.maximum, health.maximum])
        leave = commands.Return if fighter.removed else commands.Remove
        self.table.decide(
            self.chance.choice([commands.SetGauge(fighter.id, health.key, value), leave(fighter.id)])
        )


def check_never_stuck(scene):
    combat = scene.combat
    if not combat.moves_by_itself or combat.pause or combat.is_held:
        assert not combat.on_the_clock
    else:
        assert pacing._next_move(LockedCombat(combat, None)) is None
        is_replayed = scene.state.round <= combat.replayed_until
        assert combat.on_the_clock or is_replayed or scene.awaited.need in FOR_THE_GM


def check_played_once(scene):
    steps = log.steps_in_force(scene, 1, scene.state.round)
    closed = Counter(step.round for step in steps if step.round_after > step.round)
    assert closed == dict.fromkeys(range(1, scene.state.round), 1)
    first_undos = {}
    for step in scene.combat.steps.all():
        if step.kind == "undo" and scene.combat.steps.filter(number__in=step.discards, kind__in=PLAYED):
            first_undos.setdefault(step.round, step)
        assert not (step.kind in PLAYED and step.author is None and step.round in first_undos)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_combat_is_never_stuck_plays_no_round_twice_and_its_dice_check(gm, system, seed):
    table = Table(gm, system)
    heroes, _foes = table.cast()
    for hero in heroes[:3]:
        table.add(hero.name)
    table.improvise("Ogre", hp=900, dice="1d4", count=2, visibility="veiled")
    table.configure(pace=["turns", "declared"][seed % 2])
    walk = Walk(table, f"{system} {seed}")
    for number in range(MOVES):
        walk.move()
        check_never_stuck(table.scene())
        if number % 8 == 0:
            assert all(fragments.shared_parts(table.scene(gm))["agenda"] for gm in (True, False))
    check_played_once(table.scene())
    assert seed or table.combat.steps.filter(kind__in=PLAYED, author=None).exists()
    table.end()
    assert checking.check(export(table.scene(gm=False))).faults == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_duel_never_needs_a_gm(system, seed):
    table = duel(system, pace=["turns", "declared"][seed % 2], absence=Absence.values[(seed + 1) % 3])
    walk = Walk(table, f"{system} {seed}")
    for _ in range(MOVES // 2):
        if (scene := table.scene()).state.ended:
            break
        assert scene.awaited.holding_up
        assert scene.combat.on_the_clock or scene.combat.pause == Pause.SILENCE
        with suppress(DeclinedError):
            walk.chance.choice([walk.play, walk.play, walk.deadline])(scene)
    check_played_once(table.scene())
