import pytest

from characters.paliers.models import PaliersSheet
from characters.services.sheets import set_retired
from combats.audiences.scene import Scene
from combats.services import creating, playing, sequels
from combats.services.authors import GM
from combats.services.locked import DeclinedError
from equipment.memtis.states import MemtisState
from rpgcombat.rules import commands
from rpgcombat.rules.memtis.commands import SetState
from rpgcombat.rules.paliers.commands import SetEffect
from tests.combats.table import Table
from tests.dice import real_dice


def sheet(name):
    return PaliersSheet.objects.get(character__name=name)


@pytest.fixture
def fought(table):
    brann = table["Brann"].id
    table.declare("Brann", "use", item="potion")
    table.resolve()
    wounds = [
        commands.SetGauge(brann, "hp", 100),
        commands.SetGauge(brann, "mp", 60),
        commands.SetGauge(4, "hp", 9),
    ]
    table.decide(commands.Several((*wounds, SetEffect(brann, "blind"), SetEffect(brann, "haste"))))
    return table


def test_ending_writes_gauges_items_and_lasting_effects_back_once(fought):
    fought.end()
    with pytest.raises(DeclinedError, match="over"):
        fought.end()
    brann = sheet("Brann")
    assert (brann.hp, brann.mp, brann.effects) == (100, 60, ["blind"])
    assert brann.possessions.get(item__key="potion").count == 1
    assert sheet("Loup").hp == 45


def test_ending_applies_the_difference_so_an_edit_made_meanwhile_stays(fought):
    PaliersSheet.objects.filter(character__name="Brann").update(hp=50, mp=2, effects=["zombie"])
    fought.end()
    assert (sheet("Brann").hp, sheet("Brann").mp, set(sheet("Brann").effects)) == (17, 0, {"blind", "zombie"})


def test_an_ended_combat_refuses_every_write(fought):
    fought.end()
    for write in (
        fought.resolve,
        fought.undo,
        lambda: fought.add("Loup"),
        lambda: fought.declare("Brann", "wait"),
    ):
        with pytest.raises(DeclinedError, match="This combat is over"):
            write()


def test_the_secret_is_shown_at_the_end_and_to_nobody_before(fought, visit, gm):
    secret, dice = fought.combat.secret, f"{fought.combat.log_url}dice/"
    pages = [fought.url("dashboard"), fought.combat.log_url, fought.link("Brann")]
    assert [secret in visit(gm).get(page).text for page in [*pages, dice]] == [False] * 4
    assert fought.combat.seal in visit().get(dice).text
    fought.end()
    assert [f'href="{dice}"' in visit(gm).get(page).text for page in pages] == [True] * 3
    assert secret in visit().get(dice).text


def test_continuing_makes_one_new_combat_from_the_last_roster(fought):
    fought.decide(commands.Remove(fought["Loup C"].id))
    fought.end()
    seen = fought.by_gm
    with real_dice():
        sequel = sequels.carry_on(fought.combat, seen)
    assert sequels.carry_on(fought.combat, seen) == sequel
    fighters = Scene(sequel, gm=True).state.fighters
    assert [(one.name, one.hp, one.veiled) for one in fighters[2:]] == [
        ("Brann", 100, False),
        ("Loup A", 9, True),
        ("Loup B", 45, True),
    ]
    assert sequel.secret != fought.combat.secret


def test_a_memtis_monster_carries_on_with_a_lasting_state_that_its_sheet_never_had(gm):
    table = Table(gm, "memtis")
    table.add("Loup")
    lasting = MemtisState.objects.filter(lasting=True).first()
    key, curse = lasting.key, lasting.as_rule()
    table.decide(SetState(1, key, effect=curse))
    table.end()
    [wolf] = Scene(sequels.carry_on(table.combat, table.by_gm), gm=True).state.fighters
    assert [borne.key for borne in wolf.states] == [key]


def test_a_flashback_changes_no_sheet(fought):
    fought.configure(flashback=True)
    fought.end()
    assert (sheet("Brann").hp, sheet("Brann").possessions.get(item__key="potion").count) == (133, 2)


def test_a_retired_character_joins_no_sequel(table):
    table.end()
    set_retired(table.sheet("Brann"), table.by_gm.member, True)
    assert "Brann" not in [seat.name for seat in sequels.carry_on(table.combat, table.by_gm).seats.all()]


@pytest.mark.parametrize(("system", "hp"), [("paliers", 0), ("memtis", -5), ("kiukuni", 0)])
def test_duplicating_a_continued_combat_makes_an_on_the_spot_fighter_whole(gm, system, hp):
    table = Table(gm, system)
    table.improvise("Ogre", hp=80)
    whole = table["Ogre"].profile
    table.decide(commands.SetGauge(1, "hp", hp))
    table.end()
    copy = sequels.duplicate(sequels.carry_on(table.combat, table.by_gm), GM(gm), "Revanche", characters=True)
    assert Scene(copy, gm=True).state.fighter(1).profile == whole


def test_making_another_combat_leaves_the_forms_of_this_one_fresh(table):
    seen = table.by_gm
    sequels.duplicate(table.combat, seen, "Revanche", characters=True)
    playing.resolve(table.combat, seen)
    table.end()
    seen = table.by_gm
    sequels.carry_on(table.combat, seen)
    assert table.by_gm == seen


def test_the_secret_that_an_ending_shows_is_no_other_combats(gm):
    with real_dice():
        first, second = (creating.create(gm, "Le gué", "paliers", {}) for _ in range(2))
    assert first.secret != second.secret
    assert len(bytes.fromhex(first.secret)) == 32
