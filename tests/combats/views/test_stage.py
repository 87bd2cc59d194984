"""The public log's stage, and which rounds each address shows."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from combats.audiences import fragments
from combats.audiences.log_pages import log_page
from combats.audiences.stage import stage
from combats.services import roster
from rpgcombat.rules import commands
from tests.combats.parties import attack, party


def cards(table):
    return {one.card.name: one for side in stage(table.scene(gm=False)).sides for one in side.cards}


def bosses(table):
    return [name for name, one in cards(table).items() if one.is_boss]


def pushed_stage(table):
    return fragments.shared_parts(table.scene(gm=False))["roster"]


def test_a_veiled_card_changes_only_with_its_word(empty_table):
    table = empty_table
    table.improvise("Hydre", hp=100, visibility="veiled")
    looks = {}
    for hp in (100, 99, 51, 50, 26, 25, 1, 0):
        table.decide(commands.SetGauge(1, "hp", hp))
        looks.setdefault(pushed_stage(table), []).append(hp)
    assert list(looks.values()) == [[100], [99, 51], [50, 26], [25, 1], [0]]
    assert [html.count('class="full"') for html in looks] == [4, 3, 2, 1, 0]


def test_cards_show_what_the_last_round_did_and_forget_what_is_undone(gm):
    table = party(gm, pace="gm")
    losses = []
    for _ in range(2):
        before = {one.name: one.hp for one in table.state.fighters}
        for name in ("Aude", "Basile"):
            attack(table, name)
        table.resolve()
        losses.append({one.name: before[one.name] - one.hp for one in table.state.fighters})
        assert {name: one.lost for name, one in cards(table).items()} == losses[-1]
    assert losses[0] != losses[1]
    for left in (losses[0], dict.fromkeys(losses[0], 0)):
        table.undo()
        assert {name: one.lost for name, one in cards(table).items()} == left


def test_a_boss_is_whoever_stands_alone_or_leads_a_pack(gm):
    table = party(gm, pace="gm")
    assert bosses(table) == ["Ogre"]
    table.improvise("Gobelin", count=2)
    assert bosses(table) == ["Ogre"]
    table.improvise("Troll")
    assert bosses(table) == []
    table.improvise("Brigand", "Bande", count=2)
    table.improvise("Chien", "Bande")
    assert bosses(table) == []


def test_a_veiled_fighters_second_turn_makes_it_a_boss_only_once_it_has_been_seen(gm):
    table = party(gm, pace="gm")
    quick = replace(table["Ogre"].profile, turns=2)
    recruits = [roster.Recruit("Liche", "Meute", quick, visibility="veiled")]
    roster.add(table.combat, table.by_gm, [*recruits, roster.Recruit("Troll", "Meute", quick)])
    assert bosses(table) == ["Troll"]
    table.resolve()
    assert bosses(table) == ["Liche", "Troll"]


def test_a_crowd_takes_no_more_queries_than_a_few(table):
    def queries():
        pushed_stage(table)  # which narrates the round
        with CaptureQueriesContext(connection) as made:
            pushed_stage(table)
        return len(made)

    few = queries()
    table.add("Loup", count=34, visibility="veiled")
    assert queries() == few
    shown = stage(table.scene(gm=False))
    assert (shown.size, [side.columns for side in shown.sides]) == ("crowd", [1, 5])


def test_each_address_shows_its_rounds_and_the_fighters_as_they_then_stood(gm, visit):
    table = party(gm, pace="gm")
    left = []
    for number in (1, 2, 3):
        table.decide(commands.SetGauge(table["Ogre"].id, "hp", 900 - 111 * number))
        table.resolve()
        left.append(f"{table['Ogre'].hp}/900")
    table.decide(commands.Narrate("Il pleut."))

    def shown(query):
        text = visit().get(table.combat.log_url + query).text
        return "".join(re.findall(r'id="round-(\d+)"', text)), [at for at in (0, 1, 2) if left[at] in text]

    for query in ("", "?round=3", "?round=4", "?round=99", "?round=x", "?round=-2", "?round=70-80"):
        assert shown(query) == ("34", [2])
    assert (shown("?round=1"), shown("?round=2")) == (("1", [0]), ("2", [1]))
    assert shown("?round=1-50") == ("1234", [2])
    assert [shown(f"stage/?round={number}")[1] for number in (2, 3, 99)] == [[0], [1], [2]]
    assert "789/900" in visit().get(f"{table.combat.log_url}stage/?round=1").text  # before the first turn


def test_a_replay_starts_from_nothing_that_is_held_back(gm, visit):
    table = party(gm, pace="gm")
    table.configure(hold_back=True)
    table.improvise("Assassin")
    table.resolve()
    for number in (1, 2):
        text = visit().get(f"{table.combat.log_url}stage/?round={number}").text
        assert ("Ogre" in text, "Assassin" in text) == (True, False)


def test_a_veil_covers_the_stage_of_rounds_played_before_it(gm, visit):
    table = party(gm, pace="gm")
    table.configure(hold_back=True)
    table.improvise("Assassin", hp=777)
    table.resolve()
    table.resolve()
    table.decide(commands.SetVeil(table["Assassin"].id, veiled=True))
    table.configure(hold_back=False)
    for query in ("stage/?round=1", "stage/?round=2", "?round=1", ""):
        text = visit().get(table.combat.log_url + query).text
        assert ("Assassin" in text, "/900" in text, "/777" in text) == (True, True, False)


@pytest.mark.parametrize(("latest", "starts"), [(1, [1]), (49, [1]), (50, [1, 51]), (120, [1, 51, 101])])
def test_a_long_story_is_cut_into_pages(latest, starts):
    page = log_page(latest, 1, 9999)
    assert (page.last, [first for first, _last in page.chapters]) == (50, starts)
