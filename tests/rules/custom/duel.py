"""A small ruleset with two fighters, written in a test."""

from rpgcombat.rules import codec, commands
from rpgcombat.rules.custom import documents, sheets
from rpgcombat.rules.custom.ruleset import Rules
from rpgcombat.rules.custom.state import Action
from rpgcombat.rules.custom.system import SYSTEM
from rpgcombat.rules.rollers import QuickRoller, ScriptedRoller
from rpgcombat.rules.state import Answer, Plan


def ruleset_text(text=""):
    """With a gauge `hp` of 20 and a stat `force` of 4, unless the text has its own."""
    base = {
        "format": 1,
        "name": "Trial",
        "stats": {"force": {"default": 4}},
        "gauges": {"hp": {"default": 20}},
    }
    return documents.write(base | documents.read(text))


def hitting_for(amount, **keys):
    """The text of an action `hit`."""
    action = {"outcomes": [{"then": [{"lose": "hp", "amount": amount}]}], **keys}
    return documents.write({"actions": {"hit": action}})


class Duel:
    """Fighter 1 is of the party, and fighter 2 a foe. Each knows and carries the whole catalogue."""

    def __init__(self, text, *sheets_keys):
        self.rules = Rules.parse(ruleset_text(text))
        self.state, self.events = codec.new_state(SYSTEM, {}, self.rules.text), []
        for side, keys in zip(("party", "foes"), sheets_keys or ({}, {}), strict=True):
            self.join(side, **keys)

    def join(self, side, **keys):
        rows = {row.name: row for row in self.rules.rows.values()}
        sheet = sheets.Sheet(**{"spells": rows, "items": rows, "counts": dict.fromkeys(rows, 1)} | keys)
        self.run(
            commands.Join(side.title(), side, sheets.profile_of(self.rules, sheet), len(self.state.fighters))
        )

    def __getitem__(self, fighter_id):
        return self.state.fighter(fighter_id)

    def run(self, command, dice=None):
        """Through JSON, as on a site."""
        profiles = {one.profile_id: one.profile for one in self.state.fighters}
        state = codec.load_state(SYSTEM, codec.dump_state(self.state), profiles, self.rules.text)
        roller = QuickRoller(1) if dice is None else ScriptedRoller(dice)
        self.state, self.events = commands.execute(SYSTEM, state, command, roller)
        if dice is not None:
            roller.check_used_up()

    def play(self, *actions, stance="", **dice):
        """Fighter 1 plays these, at fighter 2."""
        declared = tuple(Action(do=one, target=2) if isinstance(one, str) else one for one in actions)
        self.plan = Plan({1: declared}, {2: stance})
        self.run(commands.Play(self.plan), dice)

    def answer(self, choice="", **dice):
        self.run(commands.Play(self.plan, answer=Answer(choice=choice, text="Soit.")), dice)

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]
