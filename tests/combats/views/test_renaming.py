import pytest
from django.core.management import call_command

from characters.models import Character
from characters.paliers.models import PaliersSheet
from combats.audiences import overview
from combats.audiences.scene import Scene
from combats.forum.reading.dashboard.review import roster_of
from combats.models import Seat
from combats.services import roster, sequels
from combats.services.authors import GM
from rpgcombat.rules import commands
from rpgcombat.rules.registry import KEYS
from tests.combats.forum.reading.pastes import outcome, phpbb
from tests.combats.table import Table, text_of


def names(state):
    return [fighter.name for fighter in state.fighters]


def rename(table, old, new):
    table.decide(commands.Rename(table[old].id, new))


def rename_sheets(**new_names):
    for old, new in new_names.items():
        assert Character.objects.filter(name=old, system="paliers").update(name=new)


@pytest.mark.parametrize("system", KEYS)
def test_old_lines_keep_the_old_name_and_the_export_verifies(gm, visit, tmp_path, system):
    table, browser = Table(gm, system), visit(gm)
    table.improvise("Aude", "Héros")
    table.improvise("Ombre")
    if table.scene().system.announces_order_in(table.state):
        table.decide(commands.Open())
    table.resolve()
    before = table.log(gm=False)
    table.post(browser, "fighter", table["Ombre"].id, name=" Le  Roi ", hp=50)
    after = table.log(gm=False)
    assert after[: len(before) + 1] == [*before, "Ombre is now called Le Roi."]
    table.resolve()
    later = " ".join(table.log(gm=False)[len(after) :])
    assert "Le Roi" in later
    assert "Ombre" not in later
    table.end()
    (export := tmp_path / "export.json").write_bytes(
        browser.get(table.combat.log_url + "export.json").content
    )
    call_command("verify", str(export))


def test_two_fighters_never_share_a_name_or_a_letter(table, visit, gm):
    response = table.post(visit(gm), "fighter", table["Loup C"].id, name="eleonore")
    assert "eleonore is another fighter's name." in text_of(response)
    rename(table, "Loup C", "Fenrir")
    table.add("Loup")
    assert names(table.state)[-2:] == ["Fenrir", "Loup D"]


def test_posts_may_use_either_name_until_the_renaming_is_undone(table):
    rename(table, "Loup B", "Fenrir")
    rename(table, "Brann", "Gauvain")
    page = phpbb(("Brann", "J'attaque le Loup B"), ("Éléonore", "J'attaque Fenrir"))
    assert outcome(page, roster_of(table.scene())) == ["Gauvain: attack Fenrir", "Éléonore: attack Fenrir"]
    table.undo()
    assert table["Brann"].former_names == ()


def test_a_name_that_was_never_published_stays_secret(table, visit, player):
    Character.objects.filter(name="Brann").update(owner=player)
    table.configure(hold_back=True)
    rename(table, "Brann", "Traître")
    assert [
        one.fighter for one in overview.played_in(Seat.objects.filter(character__owner=player), ended=False)
    ] == ["Brann"]
    table.declare("Traître", target="Loup A", as_gm=True)
    table.resolve()
    table.undo()
    table.undo()
    rename(table, "Brann", "Gauvain")
    table.end()
    assert [
        one.fighter for one in overview.played_in(Seat.objects.filter(character__owner=player), ended=True)
    ] == ["Gauvain"]
    for page in ("", "export.json", "dice/"):
        assert "Traître" not in visit(None).get(table.combat.log_url + page).text


def test_updating_follows_a_renamed_sheet_but_keeps_a_name_that_the_gm_gave(table):
    rename(table, "Loup B", "Fenrir")
    rename_sheets(Brann="Gauvain", Loup="Warg")
    PaliersSheet.objects.filter(character__name="Warg").update(level=9)
    for name in ("Brann", "Loup A", "Fenrir"):
        roster.refresh(table.combat, table.by_gm, table[name].id)
    assert names(table.state)[2:] == ["Gauvain", "Warg A", "Fenrir", "Loup C"]


def test_reserves_and_those_who_return_enter_under_their_sheets_name(table):
    table.add("Araignée géante", count=2, visibility="reserve")
    table.decide(commands.Remove(table["Brann"].id))
    rename_sheets(Brann="Gauvain", **{"Araignée géante": "Mygale"})
    roster.bring_in(table.combat, table.by_gm, table.scene().history.reserves(table.state)[0].pk)
    table.add("Gauvain")
    assert names(table.state)[2::4] == ["Gauvain", "Mygale A"]


def test_the_next_combats_use_the_sheets_present_names(table):
    rename(table, "Loup B", "Fenrir")
    table.end()
    rename_sheets(Brann="Gauvain", Loup="Warg")
    sequel = sequels.carry_on(table.combat, table.by_gm)
    for combat in (sequel, sequels.duplicate(table.combat, table.by_gm, "Bis", characters=True)):
        assert names(Scene(combat, gm=True).state)[2:] == ["Gauvain", "Warg A", "Fenrir", "Warg C"]
    rename_sheets(Warg="Loup gris")
    third = sequels.duplicate(sequel, GM(table.gm), "Ter", characters=False)
    assert names(Scene(third, gm=True).state) == ["Loup gris A", "Fenrir", "Loup gris C"]
