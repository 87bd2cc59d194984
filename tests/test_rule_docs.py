"""docs/rules/ says what the site's pages and the code say."""

import json
import re

from rpgcombat.rules import codec
from rpgcombat.rules.paliers.effects import EFFECTS
from rpgcombat.rules.registry import SYSTEMS
from tests.rule_docs import FOLDER, documents

INDEX = FOLDER / "README.md"


def test_the_docs_are_those_that_the_templates_give(db):
    written = {path: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.md") if path != INDEX}
    expected = documents()
    stale = [path.name for path in written | expected if written.get(path) != expected.get(path)]
    assert not stale, "Edit templates/systems/KEY/rules.*.html, not docs/rules/, then run `make rules`."


def test_every_link_in_the_docs_finds_its_file_and_its_rule():
    for path in FOLDER.glob("*.md"):
        for name, anchor in re.findall(r"\]\(([^#)]*)#?([^)]*)\)", path.read_text(encoding="utf-8")):
            target = (FOLDER / name if name else path).read_text(encoding="utf-8")
            assert not anchor or f'<a id="{anchor}">' in target, (path.name, name, anchor)


def test_the_index_gives_every_option_with_its_default_and_every_effects_key():
    index = INDEX.read_text(encoding="utf-8")
    for system in SYSTEMS.values():
        for option, default in codec.dump_state(codec.new_state(system, {}))["options"].items():
            name = "a forum's own" if system.plays_rulesets else system.name
            assert f"| {name} | `{option}` | `{json.dumps(default)}` |" in index
    assert [key for key in EFFECTS if f"`{key}`" not in index] == []
