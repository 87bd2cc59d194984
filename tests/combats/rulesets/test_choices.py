"""Choices follow every version, whatever they are renamed to."""

from decimal import Decimal

import pytest

from characters.custom.models import CustomSheet
from characters.custom.profiles import profile_of
from combats.rulesets import files, publishing
from combats.services import roster
from combats.systems.custom.versions import upgraded
from equipment.custom import editing
from equipment.custom.rows import RowList, ids_of
from tests import rulesets
from tests.combats.rulesets.conftest import Desk
from tests.combats.systems.ninjas import NinjaTable

FIRE, WATER = "stats.2.choices.0", "stats.2.choices.1"
SWAP = ((FIRE, "x"), (WATER, "feu"), (FIRE, "eau"))
POWER = "si(cible.element = 'Feu'; 2; 1)"


def fireball(desk):
    return desk.draft.ruleset.rows.get(name="Boule de feu")


def write(desk, **cells):
    row = fireball(desk)
    editing.store(RowList.with_id(desk.ruleset, row.of), editing.Edit(row, cells))


def read(desk, version=None):
    cells = fireball(desk).fields_in(ids_of(version or desk.ruleset.version))
    return cells["nature"], cells["puissance"]


@pytest.fixture
def kaito(desk):
    write(desk, nature="eau", puissance=POWER)
    return rulesets.sheet(desk.ruleset, "Kaito", stats={"element": "eau"}, spells=["Boule de feu"])


def test_tables_sheets_and_rows_follow_with_nothing_written_to_them(desk, kaito):
    stored = (CustomSheet.objects.get().stats, fireball(desk).cells)
    assert desk.send("stats", (WATER, "vent"))["refusals"]
    desk.send("stats", (WATER, "Onde"), (FIRE, "St. “Elme”"))
    assert "Technique › Nature" in desk.send("stats", (WATER, "Glace"))["remarks"][0]
    assert desk.document["tables"]["avantage"]["rows"]["vent"] == {"Glace": Decimal("1.5")}
    assert "eau → Glace" in desk.text("changes")
    assert "published as version 2" in desk.publish()
    assert profile_of(kaito).stats["element"] == "glace"
    assert read(desk) == ("Glace", "si(cible.element = « St. “Elme” »; 2; 1)")
    assert (CustomSheet.objects.get().stats, fireball(desk).cells) == stored


def test_two_choices_can_be_swapped(desk, kaito):
    first, before = desk.ruleset.version, profile_of(kaito)
    desk.send("stats", *SWAP)
    desk.publish()
    assert read(desk) == ("feu", 'si(cible.element = "eau"; 2; 1)')
    assert read(desk, first) == ("eau", POWER)
    assert (profile_of(kaito).stats["element"], profile_of(kaito, first).stats["element"]) == ("feu", "eau")
    assert upgraded(before, ids_of(first), ids_of(desk.ruleset.version)) == profile_of(kaito)


def test_a_fighter_made_after_the_renaming_joins_an_older_combat(gm, staff, visit):
    duel = NinjaTable(gm).duel()
    desk = Desk(visit(staff), duel.ruleset)
    desk.send("stats", (WATER, "onde"))
    desk.publish()
    write(desk, nature="onde", puissance='si(element = "onde"; 7; 1)')
    late = rulesets.sheet(desk.ruleset, "Sakura", stats={"element": "onde"}, spells=["Boule de feu"])
    roster.add(duel.combat, duel.by_gm, [roster.recruit(late, "Konoha")])
    (row,) = duel["Sakura"].profile.spells.values()
    assert duel["Sakura"].profile.stats["element"] == row.texts["nature"] == "eau"
    assert row.formulas["puissance"] == 'si(element = "eau"; 7; 1)'


def test_a_text_in_a_row_follows_only_the_list_that_it_is_compared_with(desk):
    desk.send("stats", ("stats:add",), ("stats.4.label", "Signe"), ("stats.4.kind", "choices"))
    desk.send("stats", ("stats.4.choices.0", "feu"))
    desk.publish()
    write(desk, nature="eau", puissance='si(signe = "feu" et "feu" = element ou signe != "feu"; 2; 1)')
    desk.send("stats", ("stats.4.choices.0", "lion"))
    desk.publish()
    assert read(desk)[1] == 'si(signe = "lion" et "feu" = element ou signe != "lion"; 2; 1)'


def test_a_deleted_choice_comes_back_and_is_never_taken_for_another(desk):
    kaito = rulesets.sheet(desk.ruleset, "Kaito", stats={"element": "eau"})
    desk.press("stats", f"{WATER}:delete", insists=True)
    desk.send("stats", ("stats.2.choices.1", "air"))
    desk.publish()
    assert profile_of(kaito).stats["element"] == "feu"
    desk.send("stats", ("stats.2.choices:add",), ("stats.2.choices.2", "ea"))
    desk.send("stats", ("stats.2.choices.2", "Eau"))
    desk.publish()
    assert profile_of(kaito).stats["element"] == "eau"


def test_deleting_a_renamed_choice_names_the_rows_that_have_it(desk, kaito):
    desk.send("stats", *SWAP)
    question = desk.press("actions/technique", "actions.it.fields.2.choices.1:delete")["question"]
    assert "Boule de feu" in question


@pytest.mark.parametrize(
    ("edits", "retouch"), [(SWAP, ""), ([(WATER, "onde")], ""), ([(WATER, "onde")], 'rounding = "up"\n')]
)
def test_a_draft_that_is_exported_and_imported_keeps_its_renamings(desk, kaito, edits, retouch):
    desk.send("stats", *edits)
    desk.send("actions/technique", ("actions.it.fields.0.label", "Prix"))
    before = desk.draft.ids
    files.take_in(files.rules_in((retouch + files.exported(desk.ruleset)).encode()), None)
    assert desk.draft.ids == before
    assert "catalogue" not in desk.document


def test_a_name_that_is_put_back_leaves_nothing_to_publish(desk):
    desk.send("stats", (WATER, "onde"))
    desk.send("stats", (WATER, "eau"))
    assert desk.draft.ids == desk.ruleset.version.ids
    assert not publishing.has_changes(desk.ruleset)
