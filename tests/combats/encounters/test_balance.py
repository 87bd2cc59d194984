"""The search for a balance, and applying it."""

import re
from itertools import count

import pytest
from msgspec.structs import replace

from characters.models import Character
from combats.audiences import log
from combats.odds import runs
from combats.odds.proposals import proposal
from combats.opposition import Opposition
from combats.records.checking import check
from combats.services import balancing, roster, sequels
from combats.services.locked import DeclinedError
from rpgcombat.rules.balance import Finding, Search
from rpgcombat.rules.rollers import QuickRoller
from rpgcombat.rules.simulation import Tally
from rpgcombat.rules.state import Plan
from tests.combats.bosses.lair import enter, lair, monster, names, open_round, set_hp
from tests.combats.encounters.test_encounters import at, reserve, save, start
from tests.combats.exports import export
from tests.combats.odds.test_simulator import lines_of
from tests.combats.table import Table, text_of


def apply(table, lever, value):
    balancing.apply(table.combat, table.by_gm, lever, value)


def maxima(table):
    scene = table.scene()
    return {one.name: scene.system.gauges(one)[0].maximum for one in scene.state.present()}


def search(table, target, lever, fights=200, seconds=1, clock=lambda: 0):
    scene = table.scene()
    foes = Opposition(scene.history, scene.state)
    goal = foes.goal(target, lever)
    work = Search(scene.system, scene.state, QuickRoller(1), Plan(), [1], foes.script, goal)
    shares = work.run(fights, seconds, clock)
    try:
        while True:
            assert 0 < next(shares) <= 1
    except StopIteration as end:
        return proposal(end.value, goal, foes)


def duel(gm, hero=30, foe=10, **how):
    table = Table(gm)
    table.improvise("Aude", "Héros", hp=hero, dice="2d6", for_player=True)
    table.improvise("Rat", hp=foe, dice="2d6", **how)
    return table


def test_health_stays_scaled_wherever_a_monster_comes_from(any_crypt):
    table = any_crypt
    own = maxima(table)["Liche"]
    apply(table, "hp", 50)
    apply(table, "hp", 200)
    assert maxima(table) == {"Aude": 9000, "Liche": 2 * own, "Rat A": 80, "Rat B": 80}
    assert table["Liche"].hp == 2 * own
    with pytest.raises(DeclinedError, match="Neither the sheet"):
        roster.refresh(table.combat, table.by_gm, table["Liche"].id)
    duplicate = at(table, sequels.duplicate(table.combat, table.by_gm, "Encore", characters=False))
    for one in (start(table, save(table)), duplicate, table):
        set_hp(one, "Liche", 1)
        roster.bring_in(one.combat, one.by_gm, one.combat.seats.get(name="Spectre").pk)
        found = maxima(one)
        assert (found["Éveillée"], found["Goule B"]) == (2 * own, 2 * own)
        assert (found["Rat A"], found["Spectre"]) == (80, 60)
    table.end()
    assert maxima(at(table, sequels.carry_on(table.combat, table.by_gm))) == maxima(table)


def test_before_the_first_turn_players_read_nothing_and_later_a_change_with_no_secret(crypt):
    before = crypt.log(gm=False)
    apply(crypt, "hp", 150)
    assert (crypt.log(gm=False), log.interventions(crypt.scene(gm=False)).changes) == (before, 0)
    crypt.resolve()
    set_hp(crypt, "Rat A", 30)
    apply(crypt, "hp", 300)
    assert (crypt["Rat A"].hp, log.interventions(crypt.scene(gm=False)).changes) == (60, 2)
    assert crypt.log(gm=False)[-3:-1] == ["Liche: HP set by hand.", "Rat A goes from 30 to 60 HP."]


@pytest.mark.parametrize("back", ["undo", "put_back"])
@pytest.mark.parametrize(
    ("lever", "value", "rats", "ghouls"), [("hp", 200, 2, 2), ("number", 3, 4, 3), ("number", -2, 1, 1)]
)
def test_a_change_is_undone_or_put_back_with_its_reserve(crypt, visit, lever, value, rats, ghouls, back):
    def cast():
        return maxima(crypt), reserve(crypt), {seat.hp_percent for seat in crypt.combat.seats.all()}

    before, client = cast(), visit()
    apply(crypt, lever, value)
    changed = cast()
    assert (sum("Rat" in one for one in names(crypt)), reserve(crypt).count("Goule")) == (rats, ghouls)
    public = text_of(client.get(crypt.combat.log_url))
    assert ("Goule" in public, "GM's decision" in public) == (False, False)
    assert "Sealed dice, no undo." in public
    if back == "put_back":
        balancing.put_back(crypt.combat, crypt.by_gm)
        assert (cast(), balancing.last_change(crypt.combat)) == (before, None)
        crypt.undo()
        assert cast() == changed
    crypt.undo()
    assert (cast(), balancing.last_change(crypt.combat)) == (before, None)


def test_a_change_of_the_reserve_alone_is_not_public_and_its_phase_calls_them_all(crypt):
    for name in ("Rat A", "Rat B"):
        set_hp(crypt, name, 0)
    before = crypt.combat.public_revision
    apply(crypt, "number", 2)
    assert crypt.combat.public_revision == before
    set_hp(crypt, "Liche", 1)
    assert names(crypt)[-4:] == ["Goule A", "Goule B", "Goule C", "Goule D"]


@pytest.mark.parametrize("where", ["here", "duplicate", "encounter", "sequel", "after an undo"])
def test_an_update_keeps_the_adds_that_a_boss_was_given_until_its_phases_change(gm, where):
    table = lair(gm)
    boss = monster(table, "Liche")
    summons = boss.phases.create(when="round", number=5).summons
    summons.create(monster=monster(table, "Goule"), count=2)
    enter(table, boss)
    apply(table, "number", 3)
    if where == "duplicate":
        table = at(table, sequels.duplicate(table.combat, table.by_gm, "Encore", characters=False))
    elif where == "encounter":
        table = start(table, save(table))
    elif where == "sequel":
        table.resolve()
        table.end()
        table = at(table, sequels.carry_on(table.combat, table.by_gm))
    elif where == "after an undo":
        table.improvise("Rat", "Crypte", count=2)
        apply(table, "number", 2)
        table.undo()
    Character.objects.filter(pk=boss.pk).update(turns=2)
    roster.refresh(table.combat, table.by_gm, table["Liche"].id)
    assert reserve(table) == ["Goule"] * 5
    summons.update(count=1)
    roster.refresh(table.combat, table.by_gm, table["Liche"].id)
    assert reserve(table) == ["Goule"]


def test_in_a_continuation_the_fight_has_already_begun(crypt):
    crypt.resolve()
    set_hp(crypt, "Rat A", 10)
    crypt.end()
    sequel = at(crypt, sequels.carry_on(crypt.combat, crypt.by_gm))
    apply(sequel, "hp", 500)
    assert log.interventions(sequel.scene(gm=False)).changes == 1
    assert "Rat A goes from 10 to 50 HP." in sequel.log(gm=False)


def test_an_export_with_balancing_passes_the_check_of_the_dice(any_crypt):
    apply(any_crypt, "hp", 150)
    apply(any_crypt, "number", 3)
    any_crypt.undo()
    apply(any_crypt, "number", -2)
    open_round(any_crypt)
    any_crypt.resolve()
    balancing.put_back(any_crypt.combat, any_crypt.by_gm)
    any_crypt.end()
    assert check(export(any_crypt.scene(gm=False))).faults == []


def test_the_search_reaches_its_target_and_then_finds_the_fight_right(gm):
    found = search(table := duel(gm), 50, "hp", fights=1000)
    now, then = (one.percent for one in found.chances)
    assert (now > 80, abs(then - 50) < 12, found.value > 200) == (True, True, True)
    assert found.details == [f"Rat: maximum health 10 → {(found.value + 5) // 10}"]
    assert "already right" in search(table, now, "hp", fights=1000).verdict


def test_the_search_says_when_nothing_within_bounds_will_do(gm):
    table = duel(gm, hero=9000, foe=2)
    for lever, words in (("hp", "No health from 20% to 500%"), ("number", "No number of monsters")):
        found = search(table, 50, lever, fights=20)
        assert (words in found.verdict, found.change) == (True, "")


def test_the_search_takes_monsters_out_and_keeps_to_its_time(gm):
    table = duel(gm, hero=60, foe=8, count=9)
    found = search(table, 90, "number", fights=10**9, seconds=800, clock=count().__next__)
    assert (found.change, found.fights) == ("Take monsters out.", 178)
    assert found.details == [f"Rat: 9 → {9 + found.value}"]


def test_the_search_plays_the_phases_of_every_system(any_crypt):
    for lever in ("hp", "number"):
        assert search(any_crypt, 25, lever, fights=1).chances


def test_a_proposal_is_applied_once_and_only_to_the_combat_that_was_searched(gm, visit, monkeypatch):
    table, client, job_for = duel(gm, hero=60, foe=8, count=9), visit(gm), runs.job_for
    monkeypatch.setattr(runs, "job_for", lambda *given: replace(job_for(*given), fights=60))
    assert "How hard" in client.get(table.url("balance")).text
    html = lines_of(client.post(table.url("search_balance"), {"target": 90, "lever": "number"}))[-1]["html"]
    assert re.search(r"As it is now: \d+ rounds?<.*With this change: \d+ rounds?<", html)
    sent = dict(re.findall(r'name="(\w+)" value="([^"]*)"', html))
    assert client.post(table.url("apply_balance"), sent).url == table.url("dashboard")
    again = client.post(table.url("apply_balance"), sent | {"other": "tab"}, follow=True)
    assert "has changed since the search" in text_of(again)
    assert len(names(table)) == 10 + int(sent["value"])


def test_a_fight_that_cannot_be_balanced_says_why(gm, visit):
    table = Table(gm)
    assert "needs a party" in visit(gm).get(table.url("balance")).text
    table.improvise("Aude", "Héros", for_player=True)
    assert "no foe standing" in visit(gm).get(table.url("balance")).text
    table.improvise("Ogre")
    for lever, value in (("hp", 0), ("hp", 501), ("number", -1), ("number", 7), ("number", 0), ("", 100)):
        with pytest.raises(DeclinedError, match="out of bounds"):
            apply(table, lever, value)


@pytest.mark.parametrize(
    ("lever", "rounds", "told", "advice"),
    [
        ("hp", 12, "12 rounds", ""),
        ("hp", 28, "28 rounds", "the number of monsters"),
        ("number", 100, "100 rounds or more", "less health"),
    ],
)
def test_a_proposal_gives_the_median_lengths_and_warns_of_a_long_fight(gm, lever, rounds, told, advice):
    scene = duel(gm).scene()
    foes = Opposition(scene.history, scene.state)
    before, after = (Tally({}, {}, {}, {1: 2, median: 5, 101: 2}, fights=9) for median in (8, rounds))
    finding = Finding(before=before, after=after, value=350 if lever == "hp" else 2)
    found = proposal(finding, foes.goal(50, lever), foes)
    assert found.lengths == ["As it is now: 8 rounds", f"With this change: {told}"]
    assert advice in found.warning if advice else not found.warning
