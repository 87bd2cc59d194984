"""Rulesets and their sheets, for tests that have a database."""

from pathlib import Path

from characters.custom.filling import fill
from characters.models import Character
from equipment.custom import services
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.scenario import FighterEntry

FILES = Path(__file__).parent / "scenarios" / "custom" / "rulesets"


def document(name="example"):
    return documents.read((FILES / f"{name}.toml").read_text(encoding="utf-8"))


def published(name="example"):
    """`example` is "Ninjas", and `everything` has every key of the format."""
    ruleset = services.start(document(name), None)
    services.publish(ruleset, None)
    return ruleset


def sheet(ruleset, name, *, is_monster=False, owner=None, **keys):
    """`keys` are those of a scenario's fighter."""
    character = Character.objects.create(
        name=name, system=ruleset.system, ruleset=ruleset, is_monster=is_monster, owner=owner
    )
    fill(character, FighterEntry(name=name, side="none", **keys))
    return character
