import json

import pytest
from msgspec.structs import replace

from rpgcombat.rules import codec
from rpgcombat.rules.commands import Join, Open, Play, execute
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.memtis.profile import Profile, Weapon
from rpgcombat.rules.memtis.system import SYSTEM
from rpgcombat.rules.rollers import ScriptedRoller
from rpgcombat.rules.state import Answer, Condition, Plan


class Arena:
    """A combat that goes through JSON after each command, as a stored one does."""

    def __init__(self):
        self.state = codec.new_state(SYSTEM, {})
        self.events = []
        self.plan = Plan()

    def __getitem__(self, fighter_id):
        return self.state.fighter(fighter_id)

    @staticmethod
    def profile(hp=20, stock=None, effects=(), **sheet):
        """By default, claws that do 10, and no defence."""
        start = Condition(gauges={"hp": hp}, items=stock or {}, effects=effects)
        claws = {"claws": Weapon(name="Griffes", dice=Dice.fixed(8))}
        usual = {"max_hp": 20, "strength": 10, "weapon": "claws", "weapons": claws, "stance": "never"}
        return Profile(start=start, **usual | sheet)

    def join(self, side, **sheet):
        self.run(Join(f"Fighter {len(self.state.fighters) + 1}", side, self.profile(**sheet)))
        return len(self.state.fighters)

    def sheet(self, fighter_id, **changes):
        return replace(self[fighter_id].profile, **changes)

    def run(self, command, **dice):
        roller = ScriptedRoller(dice)
        state, events = execute(SYSTEM, self.state, command, roller)
        roller.check_used_up()
        profiles = {}
        for fighter in state.fighters:
            fighter.profile_id = fighter.id
            profiles[fighter.id] = codec.load(self._stored(codec.dump(fighter.profile)), Profile)
        self.state = codec.load_state(SYSTEM, self._stored(codec.dump_state(state)), profiles)
        self.events = codec.load_events(SYSTEM, self._stored(codec.dump(events)))
        assert (self.state, self.events) == (state, events)

    @staticmethod
    def _stored(value):
        return json.loads(json.dumps(value, sort_keys=True))

    def open(self, **dice):
        """Open the round, with everyone in roster order."""
        self.run(Open(), initiative=[20 - n for n in range(len(self.state.standing()))], **dice)

    def turn(self, actions, stances=None, **dice):
        self.plan = Plan({key: tuple(queue) for key, queue in actions.items()}, stances or {})
        self.run(Play(self.plan, whole_round=False), **dice)

    def answer(self, choice="", text="", **dice):
        self.run(Play(self.plan, answer=Answer(choice=choice, text=text)), **dice)

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


@pytest.fixture
def arena():
    return Arena()
