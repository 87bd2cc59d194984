from rpgcombat.rules.commands import End, Refresh, Reorder, SetGauge
from rpgcombat.rules.kiukuni import events
from rpgcombat.rules.kiukuni.commands import Begin
from rpgcombat.rules.kiukuni.state import Action, Ambush
from rpgcombat.rules.kiukuni.system import SYSTEM
from tests.rules.kiukuni.table import QUICK, Table, attack, foe, hero

REST = Action(do="rest")


def begun(*fighters, opening=None):
    table = Table(*fighters)
    table.run(Begin(opening))
    return table


def test_the_announcement_names_who_is_winded():
    table = begun(hero(**QUICK), foe())
    table.play({1: [REST, Action(do="free", text="crie")]})
    table.answer()
    assert table.told(events.OrderAnnounced)[0].winded == (1,)
    assert table.order() == [("Aude", "3.00"), ("Loup", "1.00")]


def test_a_declined_second_action_is_told():
    table = begun(hero(**QUICK), foe())
    table.play({1: [REST]})
    assert table.told(events.Declined) == [events.Declined(1)]


def test_a_newcomer_takes_its_places_by_its_pa():
    table = begun(hero(strength=9), foe())
    table.join(foe("Lynx", **QUICK))
    assert table.order() == [("Lynx", "8.00"), ("Aude", "3.00"), ("Lynx", "2.00"), ("Loup", "1.00")]
    assert table.refusal(3, attack(1), attack(1)) is None


def test_a_newcomer_whose_pa_has_gone_by_is_next_and_acts_once():
    table = begun(hero(strength=9), foe())
    table.play(whole_round=False)
    table.join(foe("Lynx", strength=16))
    assert table.order() == [("Lynx", "4.00"), ("Loup", "1.00")]
    table.play({3: [attack(1)]}, whole_round=False, hit=[90])
    assert table.order() == [("Loup", "1.00")]


def test_a_newcomer_leaves_the_gms_order_as_it_is():
    table = begun(hero(strength=9), foe())
    table.run(Reorder(table.plan, (1, 0)))
    table.join(foe("Lynx", strength=4))
    assert [name for name, _ in table.order()] == ["Loup", "Aude", "Lynx"]


def test_only_ambushers_join_a_free_round():
    table = begun(hero(), foe(), opening=Ambush("foes", "unseen"))
    table.join(hero("Bran"))
    table.join(foe("Lynx"))
    assert [name for name, _ in table.order()] == ["Loup", "Lynx"]


def test_a_fighter_brought_back_acts_in_the_same_round():
    table = begun(hero(hp=0, max_hp=20), hero("Bran"), foe())
    assert table.refusal(1, REST) == "no_room"
    table.run(SetGauge(1, "hp", 5))
    assert [name for name, _ in table.order()] == ["Aude", "Bran", "Loup"]


def test_new_equipment_counts_from_the_next_round():
    table = begun(hero(), foe())
    table.run(Refresh(1, table.profile(hero(extra_weight=4))))
    assert table.order()[0] == ("Aude", "1.00")
    table.play()
    assert table.order()[1] == ("Aude", "-1.00")


def test_nobody_is_left_to_play_once_the_combat_has_ended():
    table = begun(hero(), foe())
    table.run(End())
    assert table.order() == []


def test_each_place_plays_its_own_action():
    first, second = begun(hero(**QUICK)).state.queue
    assert SYSTEM.played_in(first, (REST, attack(2))) == (REST,)
    assert SYSTEM.played_in(second, (REST, attack(2))) == (attack(2),)
    assert SYSTEM.played_in(second, (REST,)) == ()
