"""A combat keeps the version of the ruleset that it began with."""

import pytest
from msgspec.structs import replace

from characters.registry import profile_of
from combats.audiences.scene import Scene
from combats.services import balancing, encounters, roster, sequels
from combats.services.locked import DeclinedError
from rpgcombat.rules.commands import SetGauge
from rpgcombat.rules.custom.sheets import Sheet
from rpgcombat.rules.custom.sheets import profile_of as profile_from
from tests import rulesets
from tests.combats.exports import export
from tests.combats.systems.ninjas import NinjaTable, ninjas, publish, revise
from tests.combats.table import text_of

pytestmark = pytest.mark.usefixtures("in_english")
RENAMINGS = (
    (("gauges", "pv"), "vie", "Vie"),
    (("stats", "force"), "vigueur", "Vigueur"),
    (("actions", "technique"), "jutsu", "Jutsu"),
    (("gear", "arme"), "lame", "Lame"),
)


@pytest.fixture
def duel(gm):
    return NinjaTable(gm).duel(stats={"force": 9}, gear={"arme": "Katana"}, spells=["Boule de feu"])


def test_its_export_reads_the_same_whatever_is_renamed_or_removed(client, duel):
    duel.declare("Kaito", "rafale", "Bandit", input=2)
    duel.resolve()
    before = export(duel.scene(gm=False))
    revise(duel.ruleset, *RENAMINGS, change=lambda document: document["actions"].pop("rafale"))
    assert export(duel.scene(gm=False)) == before
    assert before.system == "custom"
    assert "Former rules: version 1" in text_of(client.get(duel.combat.log_url))


def test_those_who_join_or_are_refreshed_later_are_fitted_to_it(duel):
    late = rulesets.sheet(duel.ruleset, "Sakura", stats={"force": 7}, spells=["Boule de feu"])
    duel.join("Renfort", is_monster=True, visibility="reserve")
    revise(duel.ruleset, *RENAMINGS)
    late.refresh_from_db()
    roster.add(duel.combat, duel.by_gm, [roster.recruit(late, "Konoha")])
    roster.bring_in(duel.combat, duel.by_gm, duel.combat.seats.get(reserve=True).pk)
    type(duel.kaito.figures).objects.filter(character=duel.kaito).update(level=2)
    roster.refresh(duel.combat, duel.by_gm, 1)
    assert duel["Sakura"].profile.stats["force"] == 7
    assert [row.of for row in duel["Sakura"].profile.spells.values()] == ["technique"]
    assert list(duel["Renfort"].gauges) == ["pv", "chakra"]
    assert duel["Kaito"].profile.maxima["pv"] == 60


def test_a_sheet_of_another_ruleset_cannot_join(client, gm, duel):
    stranger = rulesets.sheet(publish(ninjas() | {"name": "Pirates"}), "Luffy")
    with pytest.raises(DeclinedError, match="another rule system"):
        roster.add(duel.combat, duel.by_gm, [roster.recruit(stranger, "Konoha")])
    client.force_login(gm)
    assert "Luffy" not in client.get(duel.url("add", "characters")).text


def test_wounds_go_home_to_the_renamed_gauge(duel):
    duel.decide(SetGauge(1, "pv", 31))
    revise(duel.ruleset, *RENAMINGS)
    duel.end()
    sheet = type(duel.kaito).objects.get(pk=duel.kaito.pk)
    assert profile_of(sheet).start.gauges["vie"] == 31


def test_a_sequel_takes_its_survivors_to_the_newest_version(duel):
    duel.decide(SetGauge(2, "pv", 12))
    duel.end()
    revise(duel.ruleset, *RENAMINGS)
    sequel = sequels.carry_on(duel.combat, duel.by_gm)
    kaito, bandit = Scene(sequel, gm=True).state.fighters
    assert sequel.version.number == 2
    assert (kaito.gauges["vie"], bandit.gauges["vie"], bandit.profile.stats["vigueur"]) == (50, 12, 9)
    assert bandit.profile.gear["lame"].name == "Katana"
    assert [row.of for row in bandit.profile.spells.values()] == ["jutsu"]


def test_a_duplicate_starts_on_the_newest_version_without_what_it_lacks(duel):
    rules = duel.state.ruleset
    profile = profile_from(rules, Sheet(maxima={"pv": 33}, stats={"force": 2}))
    profile = replace(profile, spells=duel["Kaito"].profile.spells)
    roster.add(duel.combat, duel.by_gm, [roster.Recruit("Garde", "Bandits", profile)])
    revise(duel.ruleset, *RENAMINGS[:2], change=lambda document: document["actions"].pop("technique"))
    copy = sequels.duplicate(duel.combat, duel.by_gm, "Encore", characters=False)
    bandit, guard = Scene(copy, gm=True).state.fighters
    assert (guard.gauges["vie"], guard.profile.stats["vigueur"], guard.profile.spells) == (33, 2, {})
    assert bandit.profile.stats["vigueur"] == 9


def test_an_encounter_says_that_it_will_start_on_the_newest_version_and_stays_balanced(duel, visit, gm):
    duel.improvise("Garde", "Bandits", hp=33)
    balancing.apply(duel.combat, duel.by_gm, "hp", 200)
    encounter = encounters.save(duel.combat, duel.by_gm, "Le gué")
    revise(duel.ruleset, *RENAMINGS)
    assert "will be played under version 2" in text_of(visit(gm).get(encounter.get_absolute_url()))
    guard = Scene(encounters.start(encounter, gm, "Encore", [], "Ninjas"), gm=True).state.fighters[-1]
    assert (guard.gauges["vie"], guard.profile.max_hp) == (66, 66)
