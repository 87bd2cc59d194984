"""The formulas that the guide to a forum's own system teaches are valid, in both languages."""

import re
from pathlib import Path

import pytest

from characters.custom.starters import TEMPLATES
from rpgcombat.rules.custom.ruleset import survey

DOCS = Path(__file__).resolve().parent.parent / "docs"


@pytest.mark.parametrize(
    ("guide", "language", "armour", "rank", "table"),
    [
        ("own-system.md", "en", "armour", "rank", "damage_by_rank"),
        ("own-system.fr.md", "fr", "armure", "rang", "degats_par_rang"),
    ],
)
def test_its_table_of_other_rules_can_be_typed_into_its_template(guide, language, armour, rank, table):
    formulas = re.findall(r"^\|.*\| `(.+)` \|$", (DOCS / guide).read_text(encoding="utf-8"), re.MULTILINE)
    document = TEMPLATES["chakra"].document(language)
    document["stats"] |= {armour: {}, rank: {}}
    document["effects"]["poison"] = {}
    document["tables"] = {table: {"from": [[1, 5]]}}
    attack = next(iter(document["actions"].values()))
    attack["values"] |= {f"rule_{number}": formula for number, formula in enumerate(formulas)}
    assert len(formulas) == 11
    assert survey(document)[1].mistakes == []
