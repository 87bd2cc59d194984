import pytest
from msgspec.structs import replace

from characters.models import Character
from combats.models import Combat, Kind, Pause
from combats.services import creating, pasting, playing, roster, sequels, timing
from combats.services.authors import Staff
from combats.services.locked import DeclinedError
from combats.services.pasting import Acceptance
from rpgcombat.rules import commands
from rpgcombat.rules.state import Answer
from tests.combats.fights import SYSTEMS, duel, miss_the_deadline
from tests.combats.parties import PLAYERS, attack, awaited, blow_to_come, open_round, party, played
from tests.combats.table import Table

pytestmark = pytest.mark.django_db
ANNOUNCED = ["memtis", "kiukuni"]


def all_attack(table):
    for name in PLAYERS:
        attack(table, name)


def test_where_the_gm_sets_the_pace_neither_declarations_nor_the_deadline_play_anything(gm):
    table = party(gm, pace="gm")
    head = table.combat.head
    all_attack(table)
    miss_the_deadline(table)
    assert table.combat.head == head


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_last_declaration_plays_the_round_in_the_sites_name(gm, system):
    table = party(gm, system)
    attack(table, "Aude")
    assert (table.state.acted, awaited(table)) == ([], ["Basile"])
    attack(table, "Basile")
    assert (table.state.round, sorted(awaited(table))) == (2, [*PLAYERS])
    assert (table.combat.head.kind, table.combat.head.author) == ("round", None)
    assert table.combat.published == table.combat.head


@pytest.mark.parametrize("system", SYSTEMS)
def test_more_actions_are_waited_for_only_where_there_is_room(gm, system):
    table = party(gm, system)
    attack(table, "Aude")
    scene, action = table.scene(), attack(table, "Basile", unfinished=True)
    has_room = scene.system.has_room(scene.state, scene.state.fighter(2), [action])
    assert table.state.round == (1 if has_room else 2)
    assert has_room or system != "memtis"
    if has_room:
        assert awaited(table) == ["Basile"]
        miss_the_deadline(table)
        assert (table.state.round, played(table, "Basile", 1)) == (2, [(action.do, 3)])


@pytest.mark.parametrize("system", ANNOUNCED)
def test_turn_by_turn_only_the_next_is_asked_and_a_later_one_may_declare_ahead(gm, system):
    table = party(gm, system, "turns")
    (first,) = awaited(table)
    (second,) = set(PLAYERS) - {first}
    acted = table.state.acted
    attack(table, second)
    assert (table.state.acted, awaited(table)) == (acted, [first])
    attack(table, first)
    assert table.state.round == 2


def test_turn_by_turn_in_paliers_whoever_declares_plays_and_the_monsters_come_last(gm):
    table = party(gm, pace="turns")
    deadline = table.combat.deadline, table.combat.waiting_since
    assert (table.state.acted, awaited(table)) == ([], [*PLAYERS])
    attack(table, "Basile")
    assert (table.state.acted, awaited(table)) == ([2], ["Aude"])
    assert (table.combat.deadline, table.combat.waiting_since) == deadline
    attack(table, "Aude")
    turns = [line.split()[0] for line in table.log() if " hits " in line or " misses " in line]
    assert (table.state.round, turns) == (2, ["Basile", "Aude", "Ogre"])


@pytest.fixture
def two_places(gm):
    """In Kiùkuni, Vive plays first and last, and Basile between."""
    table = Table(gm, "kiukuni")
    table.improvise("Basile", "Héros", hp=900, for_player=True)
    table.improvise("Ogre", hp=900, dice="1d2")
    quick = replace(table["Basile"].profile, strength=20, agility=20)
    roster.add(table.combat, table.by_gm, [roster.Recruit("Vive", "Héros", quick, for_player=True)])
    open_round(table)
    order = [(slot.fighter, slot.nth) for slot in table.state.queue]
    playing.reorder(table.combat, table.by_gm, [order.index(one) for one in ((3, 0), (1, 0), (3, 1), (2, 0))])
    table.configure(pace="turns")
    return table


def test_each_of_two_places_is_played_when_it_comes(two_places):
    table = two_places
    attack(table, "Vive", unfinished=True)
    assert (table.state.acted, awaited(table)) == ([3], ["Basile"])
    attack(table, "Basile")
    assert (table.state.acted, awaited(table)) == ([3, 1], ["Vive"])
    attack(table, "Vive", times=2, unfinished=True)
    assert (table.state.round, len(played(table, "Vive", 1))) == (2, 2)


def test_a_second_place_that_is_declined_is_not_waited_for(two_places):
    attack(two_places, "Vive")
    attack(two_places, "Basile")
    assert (two_places.state.round, len(played(two_places, "Vive", 1))) == (2, 1)


def test_a_player_who_missed_the_first_place_can_still_use_the_second(two_places, visit):
    table = two_places
    table.configure(absence="tactics")
    miss_the_deadline(table)
    assert (table.state.acted, awaited(table)) == ([3], ["Basile"])
    queued = len(table.scene().intents[3].actions)
    response = visit().post(table.link("Vive"), {"round": 1, "queued": queued, "action": "rest"})
    assert response.status_code == 302
    attack(table, "Basile")
    assert [do for do, _target in played(table, "Vive", 1)] == ["attack", "rest"]


@pytest.mark.parametrize("pace", ["declared", "turns"])
def test_held_back_results_wait_for_the_gm_and_the_next_deadline_runs_from_publishing(gm, pace):
    table = party(gm, pace=pace, hold_back=True)
    for name in PLAYERS:
        if table.combat.is_held:
            playing.publish(table.combat, table.by_gm)
        attack(table, name)
    held = table.combat
    assert (table.state.round, table.scene(gm=False).state.round, held.on_the_clock) == (2, 1, False)
    miss_the_deadline(table)
    assert table.combat.head == held.head
    playing.publish(table.combat, table.by_gm)
    assert table.combat.on_the_clock
    assert table.combat.deadline >= held.deadline


@pytest.mark.parametrize("pace", ["declared", "turns"])
def test_a_pause_takes_declarations_and_plays_them_on_resuming(gm, pace):
    table = party(gm, pace=pace)
    timing.pause(table.combat, table.by_gm)
    all_attack(table)
    miss_the_deadline(table)
    assert (table.state.round, table.state.acted, table.combat.pause) == (1, [], Pause.BY_GM)
    timing.resume(table.combat, table.by_gm)
    assert (table.state.round, table.combat.on_the_clock) == (2, True)


def test_the_gm_can_resolve_a_paused_combat_and_it_stays_paused(gm):
    table = party(gm)
    timing.pause(table.combat, table.by_gm)
    table.resolve()
    assert (table.state.round, table.combat.pause, table.combat.on_the_clock) == (2, Pause.BY_GM, False)


def test_no_player_answers_during_a_pause(gm):
    table = blow_to_come(gm)
    for name in PLAYERS:
        table.declare(name, "wait")
    timing.pause(table.combat, table.by_gm)
    with pytest.raises(DeclinedError, match="paused"):
        playing.choose(table.combat, table.by_player("Aude"), 1, table.combat.head.number, "dodge")


@pytest.mark.parametrize("pace", ["declared", "turns"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_an_undone_round_is_the_gms_to_play_and_the_pace_then_takes_over(gm, system, pace):
    table = party(gm, system, pace)
    all_attack(table)
    table.undo()
    while table.state.round > 1:
        table.undo()
    undone = table.combat.head
    miss_the_deadline(table)
    table.configure(days_a_round=2)  # any write would let the pace play
    assert (table.combat.head, table.combat.on_the_clock, table.combat.pause) == (undone, False, "")
    while table.state.round <= table.combat.replayed_until:  # the ogre may have begun round 2
        table.resolve()
    number = table.state.round
    all_attack(table)
    assert table.state.round == number + 1


def test_a_fight_whose_gm_has_gone_calls_for_another_when_it_needs_a_ruling(gm, staff):
    table = duel()
    creating.configure(table.combat, Staff(staff), gm=gm)
    first, second = (one.name for one in table.state.fighters)
    table.declare(first, "free", text="Grimpe")
    Combat.objects.update(gm=None)
    table.declare(second, "wait")
    assert (table.state.question.text, table.combat.on_the_clock) == ("Grimpe", False)
    assert table.combat.gm_called_at


def test_an_undo_that_the_site_would_play_over_pauses_the_combat(gm):
    table = party(gm)
    table.improvise("Cléo", "Héros", for_player=True)
    all_attack(table)
    table.undo()
    assert (table.combat.head.kind, table.combat.pause) == ("undo", Pause.BY_GM)


def test_an_undo_of_something_else_leaves_the_clock_running(gm):
    table = party(gm)
    table.decide(commands.Narrate("Il pleut."))
    table.undo()
    assert (table.combat.pause, table.combat.on_the_clock) == ("", True)


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(("old", "new"), [("gm", "declared"), ("gm", "turns"), ("turns", "declared")])
def test_the_pace_changes_in_mid_round(gm, system, old, new):
    table = party(gm, system, old)
    first = awaited(table)[0]
    attack(table, first)
    if old == "gm":
        table.resolve(whole_round=False)
    table.configure(pace=new)
    assert (table.state.round, awaited(table)) == (1, [*set(PLAYERS) - {first}])
    attack(table, awaited(table)[0])
    assert table.state.round == 2


def test_taking_the_pace_back_stops_the_clock_and_ends_a_pause(gm):
    table = party(gm)
    timing.pause(table.combat, table.by_gm)
    table.configure(pace="gm")
    all_attack(table)
    assert (table.state.round, table.combat.pause, table.combat.on_the_clock) == (1, "", False)
    table.configure(pace="declared")
    assert table.state.round == 2


def test_a_ruling_and_the_end_wait_for_the_gm(gm):
    table = party(gm)
    table.declare("Aude", "free", text="Grimpe")
    attack(table, "Basile")
    miss_the_deadline(table)
    assert (table.state.question.text, table.combat.on_the_clock) == ("Grimpe", False)
    table.decide(commands.SetGauge(3, "hp", 0))
    playing.answer(table.combat, table.by_gm, Answer(text="Soit."))
    assert (table.combat.ended_at, table.combat.on_the_clock) == (None, False)


def test_the_first_opening_waits_for_the_gm_until_the_deadline(gm):
    table = Table(gm, "memtis")
    table.configure(pace="declared")
    table.improvise("Aude", "Héros", for_player=True)
    assert not table.combat.on_the_clock
    table.improvise("Ogre")
    assert not table.state.opened
    miss_the_deadline(table)
    assert (table.state.opened, table.state.acted, awaited(table)) == (True, [], ["Aude"])


def test_a_duplicate_keeps_the_pace_and_with_no_player_plays_nothing_at_once(gm):
    table = party(gm, pace="turns", absence="repeat", days_a_round=3)
    copy = sequels.duplicate(table.combat, table.by_gm, "Revanche", characters=False)
    assert (copy.pace, copy.absence, copy.days_a_round) == ("turns", "repeat", 3)
    assert not copy.steps.filter(kind__in=("round", "play")).exists()


@pytest.mark.parametrize("settings", [{}, {"pace": "gm"}, {"pace": "turns", "hold_back": True}])
def test_a_fight_with_no_gm_cannot_be_made_to_wait_for_one(table, settings):
    with pytest.raises(DeclinedError, match="out of bounds"):
        creating.create_without_gm(Kind.DUEL, "Duel", Character.objects.first().rulebook, **settings)


def test_a_stance_read_in_a_post_counts_in_the_round_that_the_same_paste_completes(gm):
    table = party(gm, "memtis")
    attack(table, "Aude")
    read = {"fighter": table["Basile"].id, "line": "", "round": 1, "replaces": 0}
    read["step"] = table.combat.head.number
    stance, action = (
        Acceptance(actions=[], stance="never", **read),
        Acceptance(actions=[{"do": "wait"}], **read),
    )
    pasting.accept(table.combat, table.by_gm, [stance, action])
    step = table.combat.steps.get(kind="round")
    assert table.scene().history.plan(step).stances == {table["Basile"].id: "never"}


def test_the_order_of_declarations_stays_open_when_a_fighter_leaves(gm):
    table = party(gm, pace="turns")
    table.improvise("Chloé", "Héros", hp=900, for_player=True)
    table.improvise("Rat")
    attack(table, "Aude")
    table.decide(commands.Remove(table["Rat"].id))
    attack(table, "Chloé")
    assert table.state.acted == [table["Aude"].id, table["Chloé"].id]
