"""A Kiùkuni combat to play by commands, set up in the words of a scenario file."""

import json

from rpgcombat.rules import codec, declaring, scenario_runs
from rpgcombat.rules.commands import Join, Play, execute
from rpgcombat.rules.kiukuni.scenario import FighterEntry, Scenario
from rpgcombat.rules.kiukuni.state import Action
from rpgcombat.rules.kiukuni.system import SYSTEM
from rpgcombat.rules.rollers import ScriptedRoller
from rpgcombat.rules.state import Answer, Plan

CATALOGUE = {
    "spells": {"bolt": {"cost": 4, "skill": "sorcery", "damage": "2d6"}},
    "items": {"balm": {"heal": "1d6"}, "tonic": {"energy": "1d4+3"}},
}
SWORD = {
    "skill": "sword",
    "weight": 2,
    "strikes": [
        {"name": "cut", "type": "slashing", "dice": "1d10"},
        {"name": "pommel", "type": "blunt", "dice": "1d4"},
    ],
}
MAIL = {"slashing": 11, "piercing": 8, "blunt": 1}
QUICK = {"strength": 8, "agility": 8}


def hero(name="Aude", **keys):
    return {"name": name, "side": "party", **keys}


def foe(name="Loup", **keys):
    return {"name": name, "side": "foes", **keys}


def attack(target, **keys):
    return Action(do="attack", target=target, **keys)


def stored(value):
    return json.loads(json.dumps(value))


class Table:
    """After each command, the state and the events go through JSON, as they do in a real combat."""

    def __init__(self, *fighters, **options):
        file = {"system": "kiukuni", "fighters": fighters, "options": options, **CATALOGUE}
        self.scenario = codec.load(file, Scenario)
        self.state = scenario_runs.starting_state(self.scenario)
        self.plan, self.events = Plan(), []

    def __getitem__(self, fighter_id):
        return self.state.fighter(fighter_id)

    def profile(self, entry):
        return self.scenario.profile(codec.load(entry, FighterEntry))

    def run(self, command, roller=None, **dice):
        script = ScriptedRoller(dice)
        state, events = execute(SYSTEM, self.state, command, roller or script)
        script.check_used_up()
        for fighter in state.fighters:
            fighter.profile_id = fighter.id
        profiles = {fighter.id: fighter.profile for fighter in state.fighters}
        self.state = codec.load_state(SYSTEM, stored(codec.dump_state(state)), profiles)
        self.events = codec.load_events(SYSTEM, stored(codec.dump(events)))
        assert (self.state, self.events) == (state, events)

    def join(self, entry):
        self.run(Join(entry["name"], entry["side"], self.profile(entry)))

    def play(self, actions=None, *, whole_round=True, **dice):
        if actions is not None:
            self.plan = Plan({by: tuple(queued) for by, queued in actions.items()})
        self.run(Play(self.plan, whole_round), **dice)

    def answer(self, *, number=0, text="", **dice):
        self.run(Play(self.plan, answer=Answer(number=number, text=text)), **dice)

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def order(self):
        return [(self[slot.fighter].name, slot.score) for slot in SYSTEM.order(self.state, self.plan)]

    def refusal(self, fighter_id, *actions):
        refusal = declaring.check(SYSTEM, self.state, self[fighter_id], actions)
        return refusal and refusal.code
