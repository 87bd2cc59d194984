import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Character
from characters.paliers.models import PaliersSheet
from characters.services.samples import sample_sheets
from combats.forms.closing import CROWD
from equipment.paliers.tables import PaliersEnchantment
from rpgcombat.rules import commands
from tests.combats.table import Table, text_of


def sheet(name):
    return Character.objects.get(name=name)


def close(table, browser, **fields):
    """Previews, then confirms."""
    previewed = table.post(browser, "end", preview=1, **fields).context["previewed"]
    return table.post(browser, "end", previewed=previewed, **fields)


@pytest.fixture
def browser(visit, gm):
    return visit(gm)


def test_rewards_are_previewed_then_applied_exactly_once(table, browser):
    table.decide(commands.SetGauge(3, "hp", 100))
    loot = {"loot_3_0-item": "rapiere", "loot_3_0-tier": 4, "loot_3_0-enchantment": 2}
    fields = {
        "xp": 30,
        "xp_1": 5,
        "levels_3": 1,
        "loot_3_1-item": "potion",
        "loot_3_1-count": 3,
        **loot,
    }
    unseen = table.post(
        browser, "end", previewed=browser.get(table.url("end")).context["previewed"], **fields
    )
    assert "Nothing is applied yet" in text_of(unseen)
    assert "133 → 113" in text_of(unseen)
    assert (sheet("Brann").xp, sheet("Brann").changes.count(), table.state.ended) == (0, 0, False)

    confirmed = {"previewed": unseen.context["previewed"], "revision": table.combat.revision, **fields}
    assert [table.post(browser, "end", **confirmed).status_code for _ in range(2)] == [204, 422]
    brann = sheet("Brann").paliers
    assert (brann.level, brann.hp, brann.max_hp) == (5, 113, 146)
    assert [sheet(name).xp for name in ("Nightmare", "Éléonore", "Brann")] == [5, 30, 30]
    assert brann.possessions.get(item__key="potion").count == 5
    assert table.log(gm=False)[-1] == "Brann gains 30 XP, 1 level, Rapière +2, 3 × Potion."


def test_closing_never_silently_overwrites_what_another_combat_did(table, browser, gm):
    other = Table(gm)
    other.add("Brann")
    other.decide(commands.SetGauge(1, "hp", 103))
    table.decide(commands.SetGauge(3, "hp", 123))
    previewed = browser.get(table.url("end")).context["previewed"]
    other.end()
    refused = table.post(browser, "end", previewed=previewed)
    assert "103 → 93 This sheet was edited, or ended another combat, meanwhile." in text_of(refused)
    assert close(table, browser).status_code == 204
    assert sheet("Brann").paliers.hp == 93


def test_loot_past_a_rarity_cap_is_refused_naming_the_holder_and_nothing_ends(table, browser):
    divine = {
        f"loot_{one}_0-{key}": value
        for one in (1, 3)
        for key, value in (("item", "katana"), ("enchantment", 7))
    }
    response = close(table, browser, xp=10, **divine)
    assert response.status_code == 422
    assert "Nightmare" in response.context["declined"]
    assert (table.state.ended, sheet("Nightmare").xp) == (False, 0)


@pytest.mark.parametrize(
    "fields", [{"xp": "beaucoup"}, {"levels_1": "-1"}, {"loot_1_0-item": "999999"}, {"loot_1_0-count": "3"}]
)
def test_a_bad_reward_ends_nothing(table, browser, fields):
    response = close(table, browser, **fields)
    assert (response.status_code, 'class="errorlist"' in response.text, table.state.ended) == (
        422,
        True,
        False,
    )


def test_memtis_xp_goes_by_level_as_in_the_sources_example(gm, browser):
    table = Table(gm, "memtis")
    for level, [character, *_] in (
        (2, sample_sheets("memtis", None)[0]),
        (15, sample_sheets("memtis", None)[0][1:]),
    ):
        character.memtis.level = level
        character.memtis.save()
        table.add(character.name)
    table.improvise("Loup", level=8, count=2)

    def xp(**fields):
        prizes = table.post(browser, "end", preview=1, xp=25, **fields).context["form"].prizes()
        return [prize.reward.xp for prize in prizes.values()]

    assert (xp(), xp(xp_level_15=12), xp(xp_1=99)) == ([40, 10], [40, 12], [40, 10])
    assert table.scene().system.experience(table.state, table.state.fighter(3), 25) == 25


def test_a_sheet_that_waits_for_approval_is_on_the_gms_home_page_and_joins_no_combat(empty_table, browser):
    Character.objects.filter(pk=empty_table.sheet("Brann").pk).update(approved=False)
    assert "Sheets to approve Brann" in text_of(browser.get("/"))
    assert "Brann" not in browser.get(empty_table.url("add", "characters")).text


def test_the_preview_has_french_spaces_before_its_colons(table, visit, gm):
    table.decide(commands.SetGauge(3, "hp", 100))
    assert "PV\u00a0: 133 → 100" in table.post(visit(gm, language="fr"), "end", preview=1).text


def test_an_item_spent_in_two_combats_at_once_is_pointed_out(table, browser, gm):
    other = Table(gm)
    other.add("Nightmare")
    for one in (other, table):
        one.declare("Nightmare", "use", item="potion")
        one.resolve()
    other.end()
    assert "Used here, but no longer on the sheet: 1 × Potion." in text_of(browser.get(table.url("end")))


def test_the_screen_and_its_previews_only_read_and_open_no_transaction(table, browser):
    table.decide(commands.SetGauge(3, "hp", 100))
    typed = {"preview": 1, "refuse": 1, "xp": 5, "loot_3_0-item": "dague", "loot_3_0-enchantment": 5}
    with CaptureQueriesContext(connection) as queries:
        browser.get(table.url("end"))
        previewed = browser.post(table.url("end"), typed, headers={"Press-Id": "1"})
    assert "Dague +5 (tier 1): 0 → 1" in text_of(previewed)
    assert [
        one["sql"]
        for one in queries
        if not one["sql"].startswith(("SELECT", "DECLARE")) or " UPDATE" in one["sql"]
    ] == []


def test_a_preview_counts_everyone_s_loot_against_a_cap(table, browser):
    PaliersEnchantment.objects.filter(bonus=5).update(cap=1)
    one, two = ({f"loot_{n}_0-item": "dague", f"loot_{n}_0-enchantment": 5} for n in (1, 3))
    assert table.post(browser, "end", preview=1, **one).status_code == 200
    assert "Brann: Too many items" in text_of(table.post(browser, "end", preview=1, **one, **two))


def test_a_crowd_costs_no_more_queries_and_its_fields_come_when_asked_for(table, browser):
    def screen_with(names):
        for name in names:
            PaliersSheet.objects.create(character=Character.objects.create(name=name, system="paliers"))
            table.add(name)
        with CaptureQueriesContext(connection) as queries:
            page = browser.get(table.url("end"))
        return page, len(queries)

    _page, few = screen_with([f"A{number}" for number in range(CROWD)])
    page, many = screen_with([f"B{number}" for number in range(CROWD)])
    assert (many, 'name="levels_' in page.text) == (few, False)
    assert 'name="loot_3_0-item"' in browser.get(table.url("end"), {"share": 3}).text
    assert browser.get(table.url("end"), {"share": "x"}).status_code == 404
    opened = table.post(browser, "end", preview="share-3", levels_1=1).text
    assert [f'name="levels_{number}"' in opened for number in (1, 2, 3)] == [True, False, True]
    assert close(table, browser, xp=7).status_code == 204
    assert sheet("B0").xp == 7
