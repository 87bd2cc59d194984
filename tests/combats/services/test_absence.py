from datetime import timedelta

import pytest
from django.utils import timezone

from combats.models import Pause
from combats.odds.runs import job_for
from combats.services import playing, sequels, timing
from combats.services.locked import DeclinedError
from rpgcombat.rules import commands
from rpgcombat.rules.state import Answer
from tests.combats.fights import SYSTEMS, miss_the_deadline, table_of
from tests.combats.parties import PLAYERS, attack, awaited, blow_to_come, party, played

pytestmark = pytest.mark.django_db


def let_the_round_go_by(table):
    number = table.state.round
    for _ in PLAYERS:
        if table.state.round == number:
            miss_the_deadline(table)
    assert table.state.round == number + 1


@pytest.mark.parametrize("pace", ["declared", "turns"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_absent_wait_repeat_or_follow_the_tactics_and_the_log_says_which(gm, system, pace):
    table = party(gm, system, pace, absence="repeat")
    blow = attack(table, "Aude")
    let_the_round_go_by(table)
    assert played(table, "Basile", 1) == []
    assert table.log(gm=False).count("Nothing was declared for Basile.") == 1

    timing.set_absence(table.combat, table.by_gm, 2, "tactics")
    let_the_round_go_by(table)
    assert played(table, "Aude", 2) == [(blow.do, 3)]
    assert played(table, "Basile", 2)[0][0] != "wait"
    log = table.log(gm=False)
    assert log.count("Nothing was declared for Aude, who repeats the last action.") == 1
    assert log.count("Nothing was declared for Basile, who follows the proposed tactics.") == 1


def test_a_repeated_attack_moves_to_an_enemy_who_stands(gm):
    table = party(gm, absence="repeat")
    table.improvise("Troll", hp=900)
    attack(table, "Aude")
    table.declare("Basile", "free", text="Grimpe")
    playing.answer(table.combat, table.by_gm, Answer())
    table.decide(commands.Remove(3))
    miss_the_deadline(table)
    assert (played(table, "Aude", 2), played(table, "Basile", 2)) == ([("attack", 4)], [])


def test_each_repeats_the_newest_of_their_own_declarations_that_was_not_withdrawn(gm):
    table = party(gm, pace="gm", absence="repeat")
    table.improvise("Troll", hp=900)
    attack(table, "Aude")
    attack(table, "Basile")
    table.resolve()
    attack(table, "Aude", target="Troll")
    attack(table, "Basile", target="Troll")
    table.declare("Basile", None)
    table.resolve()
    table.resolve()
    assert [played(table, name, 3) for name in PLAYERS] == [[("attack", 4)], [("attack", 3)]]


def test_the_setting_also_applies_when_the_gm_resolves_and_is_no_declaration(gm):
    table = party(gm, pace="gm", absence="tactics")
    scene = table.scene()
    assert scene.intents[1].actions
    assert (scene.intents[1].declared, scene.awaited.declared, job_for(scene).plan.actions) == ((), (), {})
    table.resolve()
    assert played(table, "Aude", 1) == [("attack", 3)]


def test_an_undone_round_is_played_again_as_it_was_whatever_the_setting_has_become(gm):
    table = party(gm, absence="tactics")
    miss_the_deadline(table)
    log = table.log()
    table.undo()
    assert table.scene().awaited.declared == ()
    table.configure(absence="wait")
    table.resolve()
    assert [line for line in table.log() if not line.startswith("Undone")] == log


@pytest.mark.parametrize(("fighter", "absence"), [(3, "wait"), (1, "flee"), (9, "wait")])
def test_only_a_players_fighter_takes_an_absence_and_only_a_known_one(gm, fighter, absence):
    table = party(gm)
    with pytest.raises(DeclinedError):
        timing.set_absence(table.combat, table.by_gm, fighter, absence)


@pytest.mark.parametrize("pace", ["declared", "turns"])
def test_an_unanswered_defence_has_a_deadline_of_its_own_and_then_takes_the_best_chance(gm, pace):
    table = blow_to_come(gm, pace)
    asked_since = table.combat.waiting_since
    for name in PLAYERS:
        table.declare(name, "wait")
    scene = table.scene()
    assert (scene.state.question.fighter, awaited(table)) == (1, [*PLAYERS])  # Basile could parry for her
    assert pace == "turns" or scene.combat.waiting_since > asked_since
    own = [one for one in scene.system.choices(scene.state) if one.fighter == 1 and one.protects]
    miss_the_deadline(table)
    answer = table.combat.steps.get(number=scene.step.number + 1)
    assert scene.history.plan(answer).choice == (1, max(own, key=lambda one: one.chance).key)
    assert "No defence was chosen for Aude, who takes the best chance." in " ".join(table.log(gm=False))
    assert table.state.round == 2


def test_a_player_who_missed_the_deadline_does_not_hold_the_round_up_with_a_defence(gm):
    table = blow_to_come(gm)
    miss_the_deadline(table)
    assert table.state.round == 2
    assert "No defence was chosen for Aude" in " ".join(table.log())


def test_a_player_who_left_a_declaration_unfinished_is_still_asked_to_defend(gm):
    table = blow_to_come(gm)
    attack(table, "Aude", target="Loup", unfinished=True)
    assert table["Aude"].id in table.scene().awaited.undeclared
    miss_the_deadline(table)
    assert table["Aude"].id in table.scene().awaited.to_answer


def test_a_modifier_that_the_gm_gave_once_is_not_repeated(gm):
    table = party(gm, "kiukuni", "gm", absence="repeat")
    foe = table.state.enemies(table["Aude"])[0].name
    table.declare("Aude", target=foe, as_gm=True, modifier=30)
    table.resolve()
    assert table.scene().intents[table["Aude"].id].actions == (table.action("attack", foe),)


@pytest.mark.parametrize("pace", ["declared", "turns"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_two_silent_rounds_pause_the_combat_until_someone_declares(gm, system, pace):
    table = party(gm, system, pace, absence="tactics")
    let_the_round_go_by(table)
    assert table.combat.pause == ""
    let_the_round_go_by(table)
    head = table.combat.head
    miss_the_deadline(table)
    assert (table.combat.pause, table.combat.head) == (Pause.SILENCE, head)
    attack(table, "Aude")
    assert (table.combat.pause, table.combat.on_the_clock) == ("", True)
    assert table.combat.deadline > timezone.now() + timedelta(days=6)


def test_a_fighter_keeps_its_own_absence_in_a_sequel_but_not_in_a_duplicate(gm):
    table = party(gm, absence="repeat")
    timing.set_absence(table.combat, table.by_gm, table["Aude"].id, "tactics")
    table.end()
    sequel = table_of(sequels.carry_on(table.combat, table.by_gm))
    copy = table_of(sequels.duplicate(table.combat, table.by_gm, "Encore", characters=True))
    assert [sequel.seat(name).absence for name in PLAYERS] == ["tactics", ""]
    assert [copy.seat(name).absence for name in PLAYERS] == ["", ""]
    assert sequel.combat.absence == copy.combat.absence == "repeat"


def test_silent_rounds_must_follow_each_other(gm):
    table = party(gm)
    miss_the_deadline(table)
    attack(table, "Aude")
    miss_the_deadline(table)
    miss_the_deadline(table)
    assert (table.state.round, table.combat.pause) == (4, "")
