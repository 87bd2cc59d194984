"""A combat under a forum's own rules, to drive from a test."""

from combats.services import playing, roster
from equipment.custom import services
from rpgcombat.rules.commands import Open
from rpgcombat.rules.custom import ids, mentions
from rpgcombat.rules.custom.documents import read
from rpgcombat.rules.state import Answer
from tests import rulesets
from tests.combats.table import Table

RAFALE = {
    "label": "Rafale",
    "verbs": ["mitrailler"],
    "input": {"key": "coups", "label": "Coups", "min": 0, "max": 4},
    "cost": {"chakra": "2 * coups"},
    "repeat": "coups",
    "outcomes": [{"label": "Touché", "then": [{"lose": "pv", "amount": "1d4"}]}],
}


def publish(document):
    ruleset = services.start(document, None)
    services.publish(ruleset, None)
    return ruleset


def ninjas():
    document = rulesets.document()
    document["actions"]["rafale"] = dict(RAFALE)
    return document


def revise(ruleset, *renamings, change=lambda document: None):
    """Publishes the next version. Each renaming is a place, a new key and a new label."""
    with services.lock(ruleset, None):
        document, table = read(ruleset.draft), ruleset.draft_ids
        for (section, old), key, label in renamings:
            document, table = (
                mentions.renamed(document, (section, old), key),
                ids.moved(table, (section, old), key),
            )
            document[section][key]["label"] = label
        change(document)
        services.store_draft(ruleset, document, table)
    services.publish(ruleset, None)


class NinjaTable(Table):
    def __init__(self, gm, document=None):
        self.ruleset = publish(document or ninjas())
        super().__init__(gm, f"custom-{self.ruleset.slug}", "Le pont")

    def join(self, name, *, is_monster=False, visibility="open", **keys):
        sheet = rulesets.sheet(self.ruleset, name, is_monster=is_monster, **keys)
        side = "Bandits" if is_monster else "Konoha"
        roster.add(self.combat, self.by_gm, [roster.recruit(sheet, side, visibility=visibility)])
        return sheet

    def duel(self, **bandit):
        """Kaito against Bandit, with the first round open."""
        self.kaito = self.join("Kaito", gear={"arme": "Katana"}, spells=["Boule de feu"])
        self.bandit = self.join("Bandit", is_monster=True, **bandit)
        self.decide(Open())
        return self

    @property
    def fireball(self):
        return next(iter(self["Kaito"].profile.spells))

    def answer(self, **answer):
        playing.answer(self.combat, self.by_gm, Answer(**answer))
