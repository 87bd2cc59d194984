"""Each service, called directly, checks its author and the limits that forms also check."""

from dataclasses import replace

import pytest

from characters.models import Character
from characters.rewards import Reward
from characters.services.samples import sample_sheets
from combats.models import Combat, Declaration, Seat
from combats.services import (
    copying,
    creating,
    declaring,
    ending,
    pasting,
    playing,
    roster,
    sequels,
    timing,
    undoing,
)
from combats.services.authors import GM, Player, Staff
from combats.services.locked import DeclinedError
from rpgcombat.community.models import Member
from rpgcombat.rules import commands
from rpgcombat.rules.state import Answer, Plan
from tests.combats.table import Table

BRANN, WOLF = 3, 4
RECEIPT = copying.Receipt("key", copying.Contents(1, [1]), "bbcode", 1, [])
FOR_GMS = [
    lambda combat, by: copying.record(combat, by, RECEIPT, 1),
    lambda combat, by: creating.configure(combat, by, hold_back=True),
    lambda combat, by: declaring.declare(combat, by, WOLF, 1, []),
    lambda combat, by: ending.end(combat, by),
    lambda combat, by: ending.preview(combat, by, {}),
    lambda combat, by: pasting.accept(combat, by, []),
    lambda combat, by: pasting.set_other_names(combat, by, {BRANN: ["Nain"]}),
    lambda combat, by: playing.answer(combat, by, Answer()),
    lambda combat, by: playing.decide(combat, by, commands.Narrate("Il pleut.")),
    lambda combat, by: playing.publish(combat, by),
    lambda combat, by: playing.reorder(combat, by, [1, 0]),
    lambda combat, by: playing.resolve(combat, by),
    lambda combat, by: roster.add(combat, by, []),
    lambda combat, by: roster.bring_in(combat, by, 1),
    lambda combat, by: roster.dismiss(combat, by, 1),
    lambda combat, by: roster.refresh(combat, by, BRANN),
    lambda combat, by: roster.replace_link(combat, by, BRANN),
    lambda combat, by: sequels.carry_on(combat, by),
    lambda combat, by: sequels.duplicate(combat, by, "Revanche", characters=True),
    lambda combat, by: timing.pause(combat, by),
    lambda combat, by: timing.resume(combat, by),
    lambda combat, by: timing.set_absence(combat, by, BRANN, "repeat"),
    lambda combat, by: undoing.undo(combat, by),
]


def code_of(service, *args, **kwargs):
    with pytest.raises(DeclinedError) as declined:
        service(*args, **kwargs)
    return declined.value.code


def test_what_is_for_the_combats_gms_is_refused_to_everyone_else(table, other_gm, player, staff):
    demoted, banned = (Member.objects.create_user(name, is_gm=True) for name in ("Demoted", "Banned"))
    table.configure([demoted, banned])
    Member.objects.filter(pk=demoted.pk).update(is_gm=False)
    Member.objects.filter(pk=banned.pk).update(is_active=False)
    combat = table.combat
    strangers = [GM(member, combat.revision) for member in (other_gm, player, staff, demoted, banned)]
    for author in (*strangers, Staff(staff), table.by_player("Brann")):
        assert [code_of(service, combat, author) for service in FOR_GMS] == ["not_allowed"] * len(FOR_GMS)
    assert (table.combat.revision, Combat.objects.count()) == (combat.revision, 1)


def test_a_gm_who_was_removed_while_the_request_ran_is_refused(table, other_gm):
    combat = table.combat
    Combat.objects.update(gm=other_gm)
    assert code_of(playing.resolve, combat, GM(table.gm)) == "not_allowed"
    assert code_of(copying.record, combat, GM(table.gm), RECEIPT, 1) == "not_allowed"


def test_a_link_acts_only_for_its_own_fighter_and_only_until_it_is_replaced(gm, other_gm):
    table, elsewhere = Table(gm, "memtis"), Table(gm, "memtis")
    for name in ("Ours", "Theirs"):
        table.improvise(name, for_player=True)
    table.improvise("Monster")
    elsewhere.improvise("Ours", for_player=True)
    table.decide(commands.Open())
    combat, replaced = table.combat, table.by_player("Ours")
    roster.replace_link(combat, table.by_gm, 1)
    for author, fighter in (
        (replaced, 1),
        (table.by_player("Theirs"), 1),
        (table.by_player("Ours"), 3),
        (table.by_player("Monster"), 3),
        (elsewhere.by_player("Ours"), 1),
        (GM(other_gm), 1),
    ):
        assert code_of(declaring.declare, combat, author, fighter, 1, [table.action("wait")]) == "not_allowed"
        assert code_of(declaring.set_stance, combat, author, fighter, "ask") == "not_allowed"
        assert code_of(playing.choose, combat, author, fighter, combat.head.number, "dodge") == "not_allowed"
    assert not Declaration.objects.exists()
    declaring.set_stance(combat, table.by_player("Ours"), 1, "ask")
    assert list(Seat.objects.exclude(stance="")) == [table.seat("Ours")]


def test_a_gm_is_a_gm_even_with_no_revision_and_a_signed_in_player_is_not(table, gm):
    declaring.declare(table.combat, GM(gm), 1, 1, [table.action("wait")])
    declaring.declare(table.combat, Player(table.seat("Brann"), gm), BRANN, 1, [table.action("wait")])
    assert list(Declaration.objects.order_by("rank").values_list("source", flat=True)) == ["gm", "player"]


def test_only_the_gm_gives_an_action_a_modifier(gm):
    table = Table(gm, "kiukuni")
    table.improvise("Hero", "Nous", for_player=True)
    table.improvise("Brigand")
    table.decide(commands.Open())
    assert code_of(table.declare, "Hero", target="Brigand", modifier=5) == "not_allowed"
    table.declare("Hero", target="Brigand", modifier=5, as_gm=True)
    table.declare(
        "Hero", target="Brigand", modifier=5
    )  # the player's form sends it back with the next action


def test_only_an_active_gm_creates_a_combat(player, gm):
    Member.objects.filter(pk=gm.pk).update(is_active=False)
    assert {code_of(creating.create, member, "Duel", "paliers") for member in (player, gm)} == {"not_allowed"}


def test_settings_keep_their_limits(table, other_gm, player, staff):
    table.configure([other_gm])
    combat, gm = table.combat, GM(table.gm)
    for author, settings, code in (
        (GM(other_gm), {"gm": other_gm}, "not_allowed"),
        (Staff(other_gm), {"title": "Mine"}, "not_allowed"),
        (gm, {"secret": "0"}, "not_allowed"),
        (gm, {"gm": player}, "not_a_gm"),
        (gm, {"co_gms": [player]}, "not_a_gm"),
        (gm, {"days_a_round": 0}, "out_of_bounds"),
        (gm, {"title": ""}, "out_of_bounds"),
        (gm, {"topic_url": "not an address"}, "out_of_bounds"),
    ):
        assert code_of(creating.configure, combat, author, **settings) == code
    creating.configure(combat, Staff(staff), gm=other_gm)
    ending.end(combat, GM(other_gm))
    assert code_of(creating.configure, combat, GM(other_gm), flashback=True) == "ended"


def test_only_a_fit_sheet_is_seated_and_only_once(empty_table):
    table = empty_table
    brann, wolf = (roster.recruit(table.sheet(name), "Nous") for name in ("Brann", "Loup"))
    foreign = roster.recruit(sample_sheets("memtis", None)[0][0], "Nous")

    def refusal(*recruits):
        return code_of(roster.add, table.combat, table.by_gm, recruits)

    assert refusal(brann, brann) == refusal(replace(brann, count=2)) == "already_seated"
    assert refusal(*[replace(brann, visibility="reserve")] * 2) == "already_seated"
    assert (
        refusal(foreign)
        == refusal(replace(foreign, profile=roster.profile_now(brann.character)))
        == "other_system"
    )
    sheetless = replace(foreign, character=None, profile=roster.profile_now(foreign.character))
    assert refusal(sheetless) == "other_system"
    assert refusal(replace(sheetless, profile=None)) == "out_of_bounds"
    assert refusal(*[replace(wolf, count=50)] * 5) == "too_many_fighters"
    for wrong in ({"count": -1}, {"count": 51}, {"name": ""}, {"side": "x" * 61}, {"visibility": "half"}):
        assert refusal(replace(wolf, **wrong)) == "out_of_bounds"
    Character.objects.update(approved=False)
    assert refusal(brann) == "unapproved"
    Character.objects.update(approved=True, retired=True)
    assert refusal(brann) == refusal(wolf) == "retired"
    assert not Seat.objects.exists()


def test_a_sequel_keeps_a_monster_that_was_retired_since(table):
    table.end()
    Character.objects.filter(name="Loup").update(retired=True)
    assert sequels.carry_on(table.combat, table.by_gm).seats.filter(for_player=False).count() == 3


def test_a_decision_cannot_stand_in_for_another_service(table):
    join = commands.Join("Brann", "Nous", table["Brann"].profile, table["Brann"].profile_id)
    for command in (join, commands.Several((join,)), commands.End(), commands.Play(Plan())):
        assert code_of(table.decide, command) == "not_allowed"


def test_rewards_and_other_names_keep_their_limits(table):
    combat, gm = table.combat, table.by_gm
    assert code_of(ending.end, combat, gm, {WOLF: ending.Prize(Reward(xp=1))}) == "no_sheet"
    for reward in (Reward(xp=-1), Reward(xp=10**7), Reward(levels=21)):
        assert code_of(ending.end, combat, gm, {BRANN: ending.Prize(reward)}) == "out_of_bounds"
    for names in (["x" * 61], list("abcdefghijk")):
        assert code_of(pasting.set_other_names, combat, gm, {BRANN: names}) == "out_of_bounds"


def test_texts_keep_their_limits(table):
    assert code_of(table.declare, "Brann", "free", text="x" * 501) == "out_of_bounds"
    assert code_of(table.decide, commands.Several((commands.Narrate("x" * 10_001),))) == "out_of_bounds"
    assert code_of(playing.answer, table.combat, table.by_gm, Answer(text="x" * 10_001)) == "out_of_bounds"


def test_a_refusal_of_the_rules_keeps_its_code(table):
    assert code_of(table.declare, "Brann", "cast", "Loup A", spell="inconnu") == "unknown_spell"
    assert code_of(playing.resolve, table.combat, GM(table.gm, 0)) == "stale"
