from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from combats.audiences.agenda import agenda
from combats.services import declaring, playing
from combats.services.locked import DeclinedError
from rpgcombat.rules import commands
from rpgcombat.rules.rollers import sealed_face
from rpgcombat.rules.state import Answer


def order(table, gm=True):
    return [row.name for row in agenda(table.scene(gm)).rows]


def at_once(*jobs):
    """Each job's result, or its refusal."""
    start = Barrier(len(jobs))

    def run(job):
        try:
            start.wait()
            return job()
        except DeclinedError as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_those_who_declared_go_first_and_keep_their_rank_when_they_change_their_mind(table):
    table.declare("Brann", target="Loup A")
    table.declare("Éléonore", target="Loup A")
    table.declare("Brann", None)
    assert order(table)[:3] == ["Éléonore", "Nightmare", "Brann"]
    table.declare("Brann", "wait")
    assert order(table) == ["Brann", "Éléonore", "Nightmare", "Loup A", "Loup B", "Loup C"]


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ({"do": "attack", "target": "Brann"}, "cannot attack oneself"),
        ({"do": "cast", "spell": "brasier", "target": "Loup A"}, "not on the sheet"),
        ({"do": "cast", "spell": "furie", "target": "Loup A"}, r"It takes \d+ MP"),
        ({"do": "use", "item": "antidote"}, "none left"),
        ({"do": "attack", "target": "Loup C"}, "out of the fight"),
    ],
)
def test_a_declaration_against_the_rules_is_refused_at_once(table, action, reason):
    table.decide(commands.Several((commands.SetGauge(3, "mp", 0), commands.SetGauge(6, "hp", 0))))
    revision = table.combat.revision
    with pytest.raises(DeclinedError, match=reason):
        table.declare("Brann", **action)
    assert table.combat.revision == revision


def test_a_declaration_locks_when_its_fighter_acts_and_is_refused_for_a_round_already_played(table):
    table.declare("Brann", "wait")
    table.resolve(whole_round=False)
    with pytest.raises(DeclinedError, match="Brann has already acted"):
        table.declare("Brann", target="Loup A")
    table.declare("Éléonore", "wait")
    table.resolve()
    with pytest.raises(DeclinedError, match="for round 1, and we are now in round 2"):
        declaring.declare(table.combat, table.by_player("Brann"), 3, 1, [table.action("wait")])


def test_step_by_step_ends_exactly_as_the_whole_round_does(table):
    table.declare("Nightmare", target="Loup A")
    table.resolve()
    whole = table.state
    table.undo()
    for _ in range(6):
        table.resolve(whole_round=False)
    assert table.state == whole


def test_resolving_after_an_unseen_declaration_does_nothing(table):
    seen = table.by_gm
    table.declare("Brann", target="Loup A")
    with pytest.raises(DeclinedError, match="A declaration has just changed"):
        playing.resolve(table.combat, seen)
    assert table.state.round == 1


def test_a_ruling_does_not_play_on_with_an_unseen_declaration(table):
    first, *_others, last = (row.name for row in agenda(table.scene(gm=False)).rows)
    table.declare(first, "free", text="Je grimpe.")
    table.resolve()
    seen = table.by_gm
    table.declare(last, target="Loup A")
    with pytest.raises(DeclinedError, match="A declaration has just changed"):
        playing.answer(table.combat, seen, Answer(text="Soit."))
    playing.answer(table.combat, table.by_gm, Answer(text="Soit."))
    assert table.state.round == 2


def test_a_declaration_makes_no_other_form_stale_except_that_for_the_same_fighter(table):
    seen = table.by_gm
    table.declare("Brann", target="Loup A")
    with pytest.raises(DeclinedError, match="A declaration has just changed"):
        declaring.declare(table.combat, seen, table["Brann"].id, 1, [table.action("wait")])
    playing.decide(table.combat, seen, commands.Narrate("Le vent se lève."))
    with pytest.raises(DeclinedError, match="moved on"):
        playing.decide(table.combat, seen, commands.Narrate("Le vent se lève."))
    assert table.log().count("Le vent se lève.") == 1


@pytest.mark.django_db(transaction=True)
def test_a_double_click_on_resolve_plays_one_round(table):
    seen = table.by_gm
    outcomes = at_once(*[lambda: playing.resolve(table.combat, seen)] * 2)
    assert sorted(isinstance(outcome, DeclinedError) for outcome in outcomes) == [False, True]
    assert (table.state.round, table.combat.steps.filter(kind="round").count()) == (2, 1)


@pytest.mark.django_db(transaction=True)
def test_three_players_who_declare_at_once_are_all_kept_in_one_order(table):
    party = ["Nightmare", "Éléonore", "Brann"]
    assert at_once(*[lambda name=name: table.declare(name, target="Loup A") for name in party]) == [None] * 3
    assert sorted(table.seat(name).declarations.get().rank for name in party) == [1, 2, 3]
    assert order(table)[:3] == order(table, gm=False)


def test_the_gms_order_is_played_and_logged(table):
    playing.reorder(table.combat, table.by_gm, [5, 4, 3, 2, 1, 0])
    table.declare("Nightmare", "wait")
    table.resolve()
    assert "New order: Loup C, Loup B, Loup A, Brann, Éléonore, Nightmare." in table.log(gm=False)
    assert table.log()[-3:] == ["Brann waits.", "Éléonore waits.", "Nightmare waits."]
    assert order(table)[0] == "Nightmare"


def test_the_gm_settles_a_free_form_action_with_dice_and_a_ruling(table):
    table.declare("Brann", "free", text="Je grimpe sur le rocher")
    table.resolve()
    assert agenda(table.scene()).prompt.text == "Brann declares: “Je grimpe sur le rocher”"
    table.decide(commands.SetGauge(table["Brann"].id, "hp", 100))
    playing.answer(table.combat, table.by_gm, Answer(text="Il glisse."))
    assert table.log(gm=False)[4:8] == [
        "Brann declares: “Je grimpe sur le rocher”",
        "Brann goes from 133 to 100 HP.",
        "Il glisse.",
        "Nightmare waits.",
    ]
    assert table.state.round == 2


def test_every_die_is_stored_with_its_address_and_follows_from_the_secret(table):
    table.resolve()
    combat = table.combat
    assert len(combat.head.dice) >= 6
    assert all(
        sealed_face(combat.secret, address, sides) == face for address, sides, face in combat.head.dice
    )


def test_held_results_reach_players_only_when_published(table, visit):
    table.configure(hold_back=True)
    table.resolve()
    table.decide(commands.Narrate("Un secret de polichinelle."))
    for page in (table.combat.log_url, table.link("Brann"), table.link("Brann") + "now/"):
        assert "polichinelle" not in visit().get(page).text
        assert "The GM is writing" in visit().get(page).text
    assert table.scene(gm=False).state.round == 1
    with pytest.raises(DeclinedError, match="The GM is writing"):
        declaring.declare(table.combat, table.by_player("Brann"), 3, 1, [table.action("wait")])
    playing.publish(table.combat, table.by_gm)
    assert "polichinelle" in visit().get(table.combat.log_url).text
    table.declare("Brann", "wait")


@pytest.mark.parametrize(
    "release", [lambda table: table.end(), lambda table: table.configure(hold_back=False)]
)
def test_nothing_stays_held_after_the_end_or_once_the_setting_is_off(table, release):
    table.configure(hold_back=True)
    table.resolve()
    release(table)
    assert table.scene(gm=False).state.round == 2
