import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from combats.audiences import log
from combats.services import declaring, playing, roster, undoing
from combats.services.locked import DeclinedError
from combats.systems.registry import PRESENTERS
from equipment.paliers.items import PaliersItem
from rpgcombat.rules import commands
from rpgcombat.rules.state import Answer
from tests.combats.table import Table


def dice(table):
    return {address: face for address, _, face in table.combat.head.dice}


def test_undo_gives_back_hp_mp_and_items_and_stays_in_the_log(table):
    table.improvise("Ogre", dice="50")
    table.decide(commands.SetGauge(table["Nightmare"].id, "hp", 30))
    table.declare("Éléonore", "cast", "Loup A", spell="brasier")
    table.declare("Brann", "use", item="potion")
    table.declare("Ogre", target="Nightmare")
    before = table.state
    table.resolve()
    assert (table["Nightmare"].status, table["Éléonore"].mp, table["Brann"].items) == (
        "ko",
        52,
        {"potion": 1},
    )
    table.undo()
    assert table.state == before
    assert (table["Nightmare"].hp, table["Éléonore"].mp, table["Brann"].items) == (30, 60, {"potion": 2})
    assert table.log(gm=False)[-1] == "Undone: round 1."
    assert [entry.undone for entry in log.rounds(table.scene(gm=False), 1)[0].entries][-2:] == ["round 1", ""]


def test_a_second_undo_goes_further_back_until_there_is_nothing_left(empty_table):
    empty_table.add("Brann")
    empty_table.add("Loup")
    empty_table.undo()
    empty_table.undo()
    assert empty_table.state.fighters == []
    with pytest.raises(DeclinedError, match="nothing to undo"):
        empty_table.undo()
    assert empty_table.combat.steps.count() == 5


def test_one_undo_reaches_back_to_the_start_of_the_last_round_played(table):
    table.resolve()
    before = table.state
    table.resolve(whole_round=False)
    table.resolve()
    table.decide(commands.Narrate("Ensuite."))
    assert [step.kind for step in undoing.reach(table.combat.head)] == ["narrate", "play", "play"]
    table.undo(3)
    assert table.state == before


def test_undoing_to_add_a_forgotten_armour_keeps_every_other_die(table):
    for name in ("Nightmare", "Éléonore", "Brann"):
        table.declare(name, target="Loup A" if name == "Brann" else "Loup B")
    table.resolve()
    first = dice(table)
    table.undo()
    table.sheet("Loup").paliers.possessions.create(
        slot="armour", item=PaliersItem.objects.get(key="armure-lourde")
    )
    roster.refresh(table.combat, table.by_gm, table["Loup B"].id)
    table.resolve()
    second = dice(table)
    assert {address.split("/")[3] for address in second.keys() - first.keys()} == {"armour"}
    assert first.items() <= second.items()


def test_after_an_undo_only_the_gm_changes_a_declaration_which_buys_no_new_roll_and_is_logged(table):
    table.declare("Brann", target="Loup A")
    table.resolve()
    first = dice(table)
    table.undo()
    for name in ("Brann", "Éléonore"):
        with pytest.raises(DeclinedError, match="only the GM may change"):
            table.declare(name, target="Loup B")
    table.declare("Brann", target="Loup B", as_gm=True)
    table.resolve()
    assert dice(table) == first
    assert "Brann: action changed after this round's dice had been seen." in table.log(gm=False)
    table.declare("Brann", target="Loup B")


def test_a_declaration_does_not_pass_to_whoever_takes_the_id_of_an_undone_arrival(table):
    table.improvise("Ogre")
    table.declare("Brann", target="Ogre")
    table.undo()
    table.add("Ysée")
    assert table.scene().intents[table["Brann"].id].actions == ()


@pytest.mark.parametrize("system", PRESENTERS)
@settings(max_examples=6)
@given(
    moves=st.lists(
        st.sampled_from(["round", "turn", "wound", "remove", "join", "undo", "undo"]),
        min_size=12,
        max_size=12,
    )
)
def test_undo_restores_exactly(gm, system, moves):
    with transaction.atomic():
        table = Table(gm, system)
        party, foes = table.cast()
        for sheet in [*party, *(foe for foe, _ in foes)]:
            table.add(sheet.name)
        table.decide(commands.Open())
        states = [table.state]
        for move in moves:
            if move != "undo":
                states += _try(table, move)
            elif len(states) > 1:
                states.pop()
                table.undo()
                assert table.state == states[-1]
        transaction.set_rollback(True)


def _try(table, move):
    last = table.state.present()[-1].id
    try:
        if move in ("round", "turn"):
            table.resolve(whole_round=move == "round")
        elif move == "join":
            table.improvise("Rat")
        else:
            table.decide(commands.SetGauge(last, "hp", 1) if move == "wound" else commands.Remove(last))
    except DeclinedError:
        return []
    return [table.state]


def test_the_undo_of_an_arrival_says_whose_actions_go_with_it(table, visit, gm):
    table.improvise("Ogre")
    table.declare("Brann", target="Ogre")
    assert "withdrawn, for: Brann." in visit(gm).get(table.url("undo")).text


def test_rounds_undone_long_ago_stay_in_the_log(table, visit):
    for change in [table.resolve] * 6 + [table.undo] * 6:
        change()
    assert 'id="round-6"' in visit().get(table.combat.log_url).text


@pytest.fixture
def duel(gm):
    """Memtis: the wolf cannot miss Aude."""
    table = Table(gm, "memtis")
    table.improvise("Aude", side="Héros", for_player=True)
    profile = replace(table["Aude"].profile, overrides={"physical_precision": 100})
    roster.add(table.combat, table.by_gm, [roster.Recruit("Loup", "Meute", profile)])
    table.decide(commands.Open())
    table.declare("Loup", target="Aude")
    return table


def amended(table):
    return sum("after this round's dice had been seen" in line for line in table.log(gm=False))


def test_a_replayed_round_has_the_standing_orders_that_it_had_unless_the_log_says_otherwise(duel):
    declaring.set_stance(duel.combat, duel.by_player(duel.state.fighter(1).name), 1, "never")
    duel.resolve()
    first = duel.state
    declaring.set_stance(duel.combat, duel.by_player(duel.state.fighter(1).name), 1, "dodge")
    duel.undo()
    with pytest.raises(DeclinedError, match="only the GM"):
        declaring.set_stance(duel.combat, duel.by_player(duel.state.fighter(1).name), 1, "dodge")
    duel.resolve()
    assert (duel.state, amended(duel)) == (first, 0)
    duel.undo()
    declaring.set_stance(duel.combat, duel.by_gm, 1, "dodge")
    duel.resolve()
    assert amended(duel) == 1


@pytest.mark.parametrize(("again", "marks"), [("dodge", 0), ("parry", 1)])
def test_a_defence_whose_die_was_seen_is_the_gms_to_answer_and_a_change_is_logged(duel, again, marks):
    declaring.set_stance(duel.combat, duel.by_player(duel.state.fighter(1).name), 1, "ask")
    duel.resolve()
    playing.choose(
        duel.combat, duel.by_player(duel.state.fighter(1).name), 1, duel.combat.head.number, "dodge"
    )
    duel.undo()
    with pytest.raises(DeclinedError, match="only the GM"):
        playing.choose(
            duel.combat, duel.by_player(duel.state.fighter(1).name), 1, duel.combat.head.number, "parry"
        )
    playing.answer(duel.combat, duel.by_gm, Answer(choice=again))
    assert amended(duel) == marks
