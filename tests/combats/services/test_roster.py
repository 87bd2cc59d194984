import pytest

from characters.paliers.models import PaliersSheet
from combats.naming import names_for
from combats.services import roster, sequels
from combats.services.locked import DeclinedError
from equipment.paliers.spells import PaliersSpell
from rpgcombat.rules import commands
from rpgcombat.rules.paliers.commands import SetEffect


def names(table):
    return [fighter.name for fighter in table.state.present()]


@pytest.mark.parametrize(
    ("base", "count", "taken", "given"),
    [
        ("Loup", 1, [], ["Loup"]),
        ("Loup", 3, [], ["Loup A", "Loup B", "Loup C"]),
        ("Loup", 1, ["Loup A", "loup c"], ["Loup D"]),
        ("Loup", 3, ["Loup Y", "Loup AA"], ["Loup Z", "Loup AB", "Loup AC"]),
        ("Monstre A", 1, ["Monstre AB"], ["Monstre A"]),
        ("Monstre A", 1, ["Monstre AB", "monstre a"], ["Monstre A 2"]),
        ("Éclair", 1, ["eclair", "Éclair 2"], ["Éclair 3"]),
    ],
)
def test_fighters_of_one_name_are_told_apart(base, count, taken, given):
    assert names_for(base, count, taken) == given


def test_a_removed_wolf_keeps_its_letter_and_its_old_lines(table):
    table.declare("Brann", target="Loup B")
    table.resolve()
    table.decide(commands.Remove(table["Loup B"].id))
    table.add("Loup")
    assert names(table)[3:] == ["Loup A", "Loup C", "Loup D"]
    assert any(line.startswith("Brann") and "Loup B" in line for line in table.log(gm=False))


def test_a_character_added_again_has_the_same_id_link_and_wounds(table):
    brann, link = table["Brann"].id, table.link("Brann")
    table.decide(commands.SetGauge(brann, "hp", 7))
    with pytest.raises(DeclinedError, match="already in this combat"):
        table.add("Brann")
    table.decide(commands.Remove(brann))
    table.add("Brann")
    assert (table["Brann"].id, table.link("Brann"), table["Brann"].hp, table["Brann"].removed) == (
        brann,
        link,
        7,
        False,
    )


def test_a_side_is_the_same_whatever_its_case(table):
    table.improvise("Ours", side="meute")
    assert table["Ours"].side == "Meute"


def test_a_reserve_takes_its_id_and_letter_only_as_it_enters(table):
    steps = table.combat.steps.count()
    table.add("Loup", visibility="reserve")
    assert table.combat.steps.count() == steps
    table.add("Loup")
    [seat] = table.scene().history.reserves(table.state)
    roster.bring_in(table.combat, table.by_gm, seat.pk)
    assert [(one.id, one.name) for one in table.state.fighters[-2:]] == [(7, "Loup D"), (8, "Loup E")]
    with pytest.raises(DeclinedError, match="no longer in reserve"):
        roster.bring_in(table.combat, table.by_gm, seat.pk)
    table.undo()
    assert table.scene().history.reserves(table.state) == [seat]
    roster.dismiss(table.combat, table.by_gm, seat.pk)
    assert table.scene().history.reserves(table.state) == []


def test_a_catalogue_edit_counts_for_the_next_to_join_and_never_for_a_past_fight(table):
    table.add("Araignée géante")
    cost = table["Araignée géante"].profile.spells["poison"].cost
    PaliersSpell.objects.filter(key="poison").update(cost=cost + 11)
    table.add("Araignée géante")
    assert [one.profile.spells["poison"].cost for one in table.state.fighters[-2:]] == [cost, cost + 11]


def test_refreshing_keeps_gauges_effects_and_spent_items(table):
    brann = table["Brann"].id
    table.declare("Brann", "use", item="potion")
    table.resolve()
    table.decide(commands.Several((commands.SetGauge(brann, "hp", 90), SetEffect(brann, "shell"))))
    with pytest.raises(DeclinedError, match="Neither the sheet"):
        roster.refresh(table.combat, table.by_gm, brann)
    sheet = PaliersSheet.objects.filter(character__name="Brann")
    sheet.update(level=9, max_mp=10, mp=10)
    sheet.get().possessions.filter(item__key="potion").update(count=5)
    roster.refresh(table.combat, table.by_gm, brann)
    after = table["Brann"]
    assert (after.profile.level, after.hp, after.mp, after.items, after.effects) == (
        9,
        90,
        10,
        {"potion": 4},
        {"shell": 3},
    )
    assert table.log()[-1] == "Brann now fights with an up-to-date sheet."


def test_a_combat_has_a_limit_and_names_it(table):
    for _ in range(3):
        table.improvise("Rat", count=50)
    with pytest.raises(DeclinedError, match="at most 200 fighters"):
        table.improvise("Rat", count=50, visibility="reserve")
    assert table.combat.seats.count() == 156


def test_a_lower_maximum_on_a_refreshed_sheet_is_not_taken_home_as_a_wound(table):
    sheet = PaliersSheet.objects.filter(character__name="Brann")
    sheet.update(hp=103, max_hp=103)
    roster.refresh(table.combat, table.by_gm, table["Brann"].id)
    table.decide(commands.SetGauge(table["Brann"].id, "hp", 100))
    table.end()
    assert sheet.get().hp == 100


def test_a_character_added_again_takes_the_side_and_the_veil_now_chosen(table):
    table.decide(commands.Remove(table["Brann"].id))
    table.add("Brann", side="meute", visibility="veiled")
    assert (table["Brann"].side, table["Brann"].veiled) == ("Meute", True)


def test_the_longest_name_has_room_for_its_letter_in_a_sequel(table):
    table.improvise("x" * 60, count=2)
    table.end()
    seat = sequels.carry_on(table.combat, table.by_gm).seats.last()
    seat.clean_fields(exclude=["character", "other_names"])
    assert seat.name == "x" * 60 + " B"


def test_copies_in_reserve_enter_with_letters_and_a_lone_one_without(table):
    table.improvise("Spectre", count=3, visibility="reserve")
    table.improvise("Ogre", visibility="reserve")
    for seat in table.scene().history.reserves(table.state):
        roster.bring_in(table.combat, table.by_gm, seat.pk)
    assert names(table)[-4:] == ["Spectre A", "Spectre B", "Spectre C", "Ogre"]
