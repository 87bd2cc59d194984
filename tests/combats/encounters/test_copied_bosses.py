"""A boss's forms, phases and adds, as it changes side, is updated, or is copied into another combat."""

from combats.services import roster, sequels
from rpgcombat.rules.commands import SetGauge, SetSide, Several
from tests.combats.bosses.lair import enter, lair, monster, names, phase, set_hp
from tests.combats.encounters.test_encounters import at, reserve, save, start


def test_a_copy_of_a_continuation_starts_its_boss_in_the_form_that_it_came_in(gm):
    table = lair(gm)
    lich, awake, dust = (monster(table, one) for one in ("Liche", "Éveillée", "Poussière"))
    lich.phases.create(when="hp", number=50, becomes=awake, refill=True)
    awake.phases.create(when="hp", number=50, becomes=dust, refill=True)
    enter(table, lich)
    set_hp(table, "Liche", 1)
    table.end()
    sequel = at(table, sequels.carry_on(table.combat, table.by_gm))
    saved = start(sequel, save(sequel))
    set_hp(sequel, "Éveillée", 1)
    for one in (saved, at(table, sequels.duplicate(sequel.combat, sequel.by_gm, "Bis", characters=False))):
        assert (names(one), one["Éveillée"].profile.sheet_name) == (["Éveillée"], "Éveillée")
        set_hp(one, "Éveillée", 1)
        assert names(one) == ["Poussière"]


def test_the_adds_of_a_sheet_follow_their_boss_to_another_side(gm):
    table = lair(gm, heroes=("Aude",))
    lich, ghoul = monster(table, "Liche"), monster(table, "Goule")
    lich.phases.create(when="fall").summons.create(monster=ghoul, count=1)
    ghoul.phases.create(when="fall").summons.create(monster=monster(table, "Ver"), count=1)
    enter(table, lich)
    phase(table, "Liche", "fall", calls=enter(table, monster(table, "Vengeur"), visibility="reserve"))
    table.decide(SetSide(table["Liche"].id, "Héros"))
    table.undo()
    assert {one.side for one in table.scene().history.reserves(table.state)} == {"Crypte"}
    table.decide(SetSide(table["Liche"].id, "Traîtres"))
    assert [one.side for one in table.scene().history.reserves(table.state)] == [*["Traîtres"] * 2, "Crypte"]

    def fell(one):
        set_hp(one, "Liche", 0)
        set_hp(one, "Goule", 0)
        return [one[name].side for name in ("Goule", "Ver", "Vengeur")]

    assert fell(table) == ["Traîtres", "Traîtres", "Crypte"]
    again = at(table, sequels.duplicate(table.combat, table.by_gm, "Bis", characters=False))
    assert fell(again) == ["Traîtres", "Traîtres", "Crypte"]


def test_adds_follow_a_boss_that_changes_side_as_it_calls_them(gm):
    table = lair(gm)
    lich = monster(table, "Liche")
    lich.phases.create(when="hp", number=50).summons.create(monster=monster(table, "Goule"), count=1)
    enter(table, lich)
    table.decide(Several((SetGauge(table["Liche"].id, "hp", 1), SetSide(table["Liche"].id, "Héros"))))
    assert table["Goule"].side == "Héros"


def test_an_update_drops_a_phase_that_its_sheet_has_lost_but_none_of_the_gms(gm):
    table = lair(gm)
    lich = monster(table, "Liche")
    lich.phases.create(when="fall").summons.create(monster=monster(table, "Goule"), count=1)
    enter(table, lich)
    own = phase(table, "Liche", "hand", text="Elle rit")
    lich.phases.all().delete()
    roster.refresh(table.combat, table.by_gm, table["Liche"].id)
    assert (list(table.combat.phases.all()), reserve(table)) == ([own], [])
