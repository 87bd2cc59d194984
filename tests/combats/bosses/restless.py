"""A GM who makes up bosses at random, then does anything to their fight."""

from contextlib import suppress
from random import Random

from msgspec.structs import replace

from characters.models import Character
from combats.audiences.agenda import agenda
from combats.services import declaring, phases, playing, roster
from combats.services.locked import DeclinedError
from rpgcombat.rules import extra_turns
from rpgcombat.rules.commands import Remove, Return
from rpgcombat.rules.declaring import offers
from rpgcombat.rules.events import Amended
from rpgcombat.rules.state import Answer
from tests.combats.bosses.lair import enter, open_round, phase_effects, set_hp
from tests.combats.table import Table

NAMES = ("Ombrelune", "Zénithar", "Vespéral")


class RestlessGM:
    def __init__(self, gm, system, seed):
        self.table, self.random = Table(gm, system), Random(f"{system} {seed}")
        self.pick = self.random.choice
        party, foes = self.table.cast()
        # Characters too, since they have most weapons, spells and items.
        sheets = self.random.sample([*party, *(one for one, _count in foes)], len(NAMES))
        monsters = [self._as_monster(sheet, name) for sheet, name in zip(sheets, NAMES, strict=True)]
        for sheet in monsters:
            self._give_a_phase(sheet, monsters)
        for name in ("Aude", "Brann"):
            self.table.improvise(name, "Héros", hp=900, dice="3d6", level=9, for_player=True)
        enter(self.table, monsters[0], visibility=self.pick(["open", "veiled"]))

    def _as_monster(self, sheet, name):
        spells = list(roster.profile_now(sheet, self.table.combat.version).spells)
        Character.objects.filter(pk=sheet.pk).update(
            is_monster=True,
            owner=None,
            name=name,
            turns=self.random.randint(1, 3),
            tactics=self.pick(["spread", "weakest", "random", "revenge"]),
            favours=self.random.sample(spells, min(len(spells), 2)),
        )
        return Character.objects.get(pk=sheet.pk)

    def _give_a_phase(self, sheet, monsters):
        combat, pick = self.table.combat, self.pick
        when, number = pick([("hp", 95), ("hp", 60), ("fall", 0), ("round", 2), ("hand", 0)])
        effects = phase_effects(combat)
        phase = sheet.phases.create(
            when=when,
            number=number,
            becomes=pick([one for one in monsters if one != sheet]),
            refill=when == "fall" or pick([True, False]),
            put_on=[pick(effects)],
            take_off=[pick(effects)],
        )
        if pick([True, False]):
            phase.summons.create(monster=pick(monsters), count=1)

    def foe(self):
        """It may have left."""
        return self.pick([one for one in self.table.state.fighters if one.side != "Héros"])

    def move(self, chosen=None):
        moves = [self.step] * 5 + [self.declare] * 6 + [self.replay] * 2
        moves += [self.wound, self.begin, self.undo, self.reorder, self.refresh, self.remove, self.configure]
        move = chosen or self.pick(moves)
        with suppress(DeclinedError):
            open_round(self.table)
            move()

    def declare(self):
        scene, pick = self.table.scene(), self.pick
        fighter = pick([self.foe(), pick(scene.state.present())])
        extra = pick([0, *extra_turns.left_to(fighter)])
        state = extra_turns.foreseen(scene.system, scene.state, fighter.id, extra)
        if possible := [
            one for one in offers(scene.system, state, state.fighter(fighter.id)) if not one.refusal
        ]:
            offer = pick(possible)
            target = pick([aim.target for aim in offer.aims if not aim.refusal] or [0])
            action = replace(offer.action, target=target, text="rugit" if offer.action.do == "free" else "")
            declaring.declare(scene.combat, self.table.by_gm, fighter.id, state.round, [action], extra=extra)

    def step(self, whole_round=False):
        table, scene = self.table, self.table.scene()
        if scene.state.question:
            choices = scene.system.choices(scene.state)
            answer = Answer(choice=choices[0].key) if choices else Answer(text="Rien.")
            playing.answer(table.combat, table.by_gm, answer)
        else:
            table.resolve(whole_round)

    def replay(self):
        """The rest of the round at once, then again turn by turn."""
        if not self.table.combat.moves_by_itself:
            at_once, steps = self._finish_the_round(whole_round=True)
            self.table.undo(steps)
            assert self._finish_the_round(whole_round=False)[0] == at_once

    def _finish_the_round(self, whole_round):
        """What happened, and in how many steps."""
        table, events, number, steps = self.table, [], self.table.state.round, 0
        while table.state.round == number:
            self.step(whole_round)
            scene, steps = table.scene(), steps + 1
            events += [one for one in scene.history.events(scene.step) if not isinstance(one, Amended)]
        return events, steps

    def wound(self):
        foe = self.foe()
        set_hp(self.table, foe.name, self.pick([0, 1, foe.profile.max_hp // 2]))

    def begin(self):
        if row := self.table.combat.phases.exclude(pk__in=self.table.state.fired).first():
            phases.begin(self.table.combat, self.table.by_gm, row.pk)

    def undo(self):
        if self.table.state.acted or self.table.state.round > 1:  # never as far as the boss's arrival
            self.table.undo()

    def reorder(self):
        order = [row.index for row in agenda(self.table.scene()).rows]
        playing.reorder(self.table.combat, self.table.by_gm, self.random.sample(order, len(order)))

    def refresh(self):
        foe = self.foe()
        sheet = self.table.scene().history.sheet(foe)
        Character.objects.filter(pk=sheet.pk).update(turns=self.random.randint(1, 3))
        roster.refresh(self.table.combat, self.table.by_gm, foe.id)

    def remove(self):
        foe = self.foe()
        self.table.decide((Return if foe.removed else Remove)(foe.id))

    def configure(self):
        paces = [{"pace": pace, "hold_back": False} for pace in ("declared", "turns")]
        self.table.configure(
            **self.pick([*paces, *({"pace": "gm", "hold_back": on} for on in (True, False))])
        )
