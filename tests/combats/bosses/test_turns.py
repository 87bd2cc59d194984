import pytest
from msgspec.structs import replace

from characters.models import Character
from combats.audiences.agenda import agenda
from combats.services import declaring, playing, roster
from combats.services.locked import DeclinedError
from rpgcombat.rules.events import Attempted
from rpgcombat.rules.state import Answer
from tests.combats.bosses.lair import enter, lair, monster, open_round, set_hp, turns_of
from tests.combats.fights import SYSTEMS
from tests.combats.table import text_of


def boss_fight(gm, system="paliers", **columns):
    table = lair(gm, system)
    enter(table, monster(table, "Hydre", **columns), visibility="veiled")
    open_round(table)
    return table


def declare_extra(table, extra, do, **details):
    action = table.action(do, **details)
    declaring.declare(table.combat, table.by_gm, table["Hydre"].id, table.state.round, [action], extra=extra)


def events(table):
    scene = table.scene()
    return scene.history.events(scene.step)


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_turn_has_its_own_place_and_proposal_and_players_see_one(gm, system):
    table = boss_fight(gm, system, turns=3)
    extras = [row for row in turns_of(table, "Hydre") if row.extra]
    assert [(row.turn, bool(row.actions), row.problem) for row in extras] == [(2, True, ""), (3, True, "")]
    assert extras[0].actions != extras[1].actions  # another victim
    table.resolve(whole_round=False)
    assert not any(row.turn for row in turns_of(table, "Hydre", gm=False))


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_extra_turn_plays_what_was_declared_for_it_and_can_stop_for_a_ruling(gm, system):
    table = boss_fight(gm, system, turns=3)
    declare_extra(table, 1, "free", text="rugit")
    declare_extra(table, 2, "free", text="rugit")
    table.resolve()
    for begun in (1, 2):
        assert (table["Hydre"].extra_turns, events(table)[-1]) == (begun, Attempted(4, "rugit"))
        with pytest.raises(DeclinedError, match="no such turn left"):
            declare_extra(table, begun, "wait")
        playing.answer(table.combat, table.by_gm, Answer(text="Rien."))
    assert (table.state.round, table["Hydre"].extra_turns) == (2, 0)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_round_is_the_same_at_once_and_turn_by_turn(gm, system):
    whole, stepped = boss_fight(gm, system, turns=2), lair(gm, system)
    enter(stepped, whole.seat("Hydre").character, visibility="veiled")
    open_round(stepped)
    whole.resolve()
    while stepped.state.round == 1:
        stepped.resolve(whole_round=False)
    assert stepped.log() == whole.log()


def test_the_extra_turn_plays_the_proposal_that_was_shown(gm):
    table = boss_fight(gm, turns=2)
    assert [row.actions for row in turns_of(table, "Hydre")] == [["Attack → Aude"], ["Attack → Brann"]]
    table.resolve()
    assert [one.target for one in events(table) if getattr(one, "actor", 0) == 4] == [1, 2]


def test_a_proposal_that_has_become_impossible_is_made_again(gm):
    table = lair(gm)
    witch = table.sheet("Sorcière des marais")
    witch.turns, witch.favours = 2, ["eboulis"]
    witch.save()
    witch.figures.max_mp = witch.figures.mp = 8
    witch.figures.save()
    enter(table, witch)
    assert all("Éboulis" in row.actions[0] for row in turns_of(table, witch.name))
    table.resolve()
    own = [line for line in table.log() if line.startswith(witch.name)]
    assert ["Éboulis" in line for line in own[:2]] == [True, False]
    assert not any("cannot" in line for line in own)


def test_reordering_moves_a_place_but_keeps_the_turns_in_sequence(gm):
    table = boss_fight(gm, turns=2)
    playing.reorder(table.combat, table.by_gm, [4, 0, 1, 3, 2])
    assert [(row.index, row.turn) for row in turns_of(table, "Hydre")] == [(0, 1), (3, 2)]


def test_a_fallen_boss_has_no_turn_left(gm):
    table = boss_fight(gm, turns=2)
    set_hp(table, "Hydre", 0)
    table.resolve()
    assert (table.state.round, [one.hp for one in table.state.fighters]) == (2, [9000, 9000, 9000, 0])


def test_memtis_gives_each_turn_its_own_actions(gm):
    table = boss_fight(gm, "memtis", turns=2)
    first, second = turns_of(table, "Hydre")
    table.resolve()
    assert first.actions[0].endswith(second.actions[0][-3:])  # as many blows
    assert not any("cannot" in line for line in table.log())


def test_the_dashboard_declares_for_one_turn_alone(gm, client, in_english):
    client.force_login(gm)
    table = boss_fight(gm, turns=2)
    assert "turn 2" in text_of(client.get(table.url("declare", 4, 1)))
    chosen = {"round": 1, "queued": 0, "action": "attack", "target:attack": 3}
    assert "Cyr" in text_of(client.post(f"{table.url('declare', 4, 1)}odds/", chosen))
    assert table.post(client, "declare", 4, 1, **chosen).status_code == 204
    assert [row.actions for row in turns_of(table, "Hydre")] == [["Attack → Aude"], ["Attack → Cyr"]]
    assert client.get(table.url("declare", 4, 2)).status_code == 404


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_boss_that_flees_takes_its_other_turns_with_it(gm, system):
    table = boss_fight(gm, system, turns=3)
    declare_extra(table, 1, "flee")
    rows = agenda(table.scene()).rows
    first = [row.index for row in rows if row.name == "Hydre"]
    playing.reorder(table.combat, table.by_gm, first + [row.index for row in rows if row.index not in first])
    while not table["Hydre"].fled:
        table.resolve(whole_round=False)
    assert {row.name for row in agenda(table.scene()).rows} == {"Aude", "Brann", "Cyr"}


def test_updating_from_a_sheet_that_has_fewer_turns_drops_their_places(gm):
    table = boss_fight(gm, turns=2)
    table.resolve(whole_round=False)
    Character.objects.filter(name="Hydre").update(turns=1)
    roster.refresh(table.combat, table.by_gm, table["Hydre"].id)
    assert len(turns_of(table, "Hydre")) == 1


def quick_boss(gm, turns):
    """In Kiùkuni, with a PA that gives it two actions, the first of which opens the round."""
    table = lair(gm, "kiukuni")
    profile = replace(roster.profile_now(monster(table, "Hydre", turns=turns)), strength=30, agility=30)
    roster.add(table.combat, table.by_gm, [roster.Recruit("Hydre", "Crypte", profile)])
    open_round(table)
    return table


def test_in_kiukuni_whoever_flees_gives_up_its_second_action(gm):
    table = quick_boss(gm, turns=1)
    assert len(turns_of(table, "Hydre")) == 2
    table.declare("Hydre", "flee")
    table.resolve(whole_round=False)
    assert (table["Hydre"].fled, turns_of(table, "Hydre")) == (True, [])


@pytest.mark.parametrize(("usual", "extra", "winded"), [(2, "wait", True), (1, "rest", False)])
def test_in_kiukuni_only_its_usual_actions_wind_it(gm, usual, extra, winded):
    table = quick_boss(gm, turns=2)
    declaring.declare(table.combat, table.by_gm, 4, 1, [table.action("rest")] * usual)
    declare_extra(table, 1, extra)
    table.resolve()
    assert table["Hydre"].winded == winded
