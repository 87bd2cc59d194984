import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.models import Character
from combats.audiences import log
from combats.audiences.fragments import shared_parts
from combats.audiences.phases import phase_rows
from combats.odds import runs, worker
from combats.records.checking import check
from combats.services import phases, roster, sequels, training
from combats.services.authors import Site
from combats.services.entrants import Visitor
from combats.services.locked import DeclinedError
from combats.services.locking import lock
from rpgcombat.rules import codec
from rpgcombat.rules.commands import SetGauge
from rpgcombat.rules.paliers.commands import SetEffect
from tests.combats.bosses.lair import (
    enter,
    lair,
    monster,
    names,
    open_round,
    phase,
    phase_effects,
    set_hp,
    turns_of,
)
from tests.combats.exports import export
from tests.combats.fights import SYSTEMS, table_of


def lich(table, **fields):
    """At half health it awakens, and calls two ghouls."""
    sheet, awake = monster(table, "Liche"), monster(table, "Liche éveillée", turns=2)
    fields = {"when": "hp", "number": 50, "text": "Elle rit.", "becomes": awake, "refill": True} | fields
    sheet.phases.create(**fields).summons.create(monster=monster(table, "Goule"), count=2)
    return sheet


def crypt(gm, system="paliers", **fields):
    table = lair(gm, system)
    enter(table, lich(table, **fields), visibility="veiled")
    return table


def strike_it_awake(table):
    """Two players declare at the lich, which is one point above its mark."""
    set_hp(table, "Liche", table["Liche"].profile.max_hp // 2 + 1)
    for name in ("Aude", "Brann", "Cyr"):
        table.declare(name, "attack", "Liche")
    table.resolve()


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_phase_tells_transforms_refills_and_calls(gm, system):
    table = crypt(gm, system)
    effect = phase_effects(table.combat)[0]
    table.combat.phases.update(put_on=[effect])
    most = table["Liche"].profile.max_hp
    set_hp(table, "Liche", most // 2 + 1)
    assert names(table)[3:] == ["Liche"]
    set_hp(table, "Liche", most // 2)
    assert names(table)[3:] == ["Liche éveillée", "Goule A", "Goule B"]
    boss = table["Liche éveillée"]
    assert (boss.id, boss.hp, boss.veiled, table["Goule A"].veiled) == (4, most, True, True)
    *_, hurt, told, became, refilled, affected, entered = table.log(gm=False)
    assert hurt.startswith("Liche:")
    assert (told, became) == ("Elle rit.", "Liche becomes Liche éveillée!")
    assert (refilled, entered) == (
        "Liche éveillée is back at full strength.",
        "Entering the fight: Goule A, Goule B.",
    )
    assert affected.startswith("Liche éveillée")
    assert table.scene().presenter.chips(table.state, boss, veiled=True)
    set_hp(table, "Liche éveillée", 1)
    assert table["Liche éveillée"].hp == 1  # only once
    open_round(table)
    table.resolve()
    table.end()
    assert not check(export(table.scene(gm=False))).faults


def test_it_begins_in_mid_round_and_is_undone_with_it(gm):
    table = crypt(gm)
    strike_it_awake(table)
    first, counted = table.log(), log.interventions(table.scene())
    at = first.index("Liche becomes Liche éveillée!")
    assert not any("éveillée" in line for line in first[:at])
    assert any(line.startswith("Cyr") and "Liche éveillée" in line for line in first[at:])  # its target holds
    for name, turns in (("Liche éveillée", 2), ("Goule A", 1), ("Goule B", 1)):
        assert (
            sum(line.startswith((f"{name} hits", f"{name} misses", f"{name} lands")) for line in first)
            == turns
        )
    assert counted.changes == 1  # the health that the test set

    table.undo()
    assert (names(table)[3:], len(phase_rows(table.scene()))) == (["Liche"], 1)
    while table.state.round == 1:
        table.resolve(whole_round=False)
    assert [line for line in table.log() if not line.startswith("Undone")] == first


def test_the_old_forms_spells_are_still_told_and_the_new_one_never_casts_them(gm):
    table = lair(gm)
    witch = table.sheet("Sorcière des marais")
    witch.favours = ["eboulis"]
    witch.save()
    witch.phases.create(when="round", number=2, becomes=table.sheet("Loup"))
    enter(table, witch)
    table.resolve()
    assert any(line.startswith("Sorcière des marais casts Éboulis") for line in table.log())
    assert turns_of(table, "Loup")[0].actions[0].startswith("Attack")


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_boss_that_falls_gets_up_before_the_fight_is_decided(gm, system):
    table = crypt(gm, system, when="fall")
    set_hp(table, "Liche", 0)
    assert table["Liche éveillée"].stands


@pytest.mark.parametrize(("refill", "expected"), [(True, "Liche éveillée"), (False, "Liche")])
def test_a_killing_blow_skips_a_share_of_health_unless_it_refills(gm, refill, expected):
    table = crypt(gm, refill=refill)
    set_hp(table, "Liche", 0)
    assert names(table)[3] == expected


def test_undoing_its_arrival_takes_its_phases_and_its_reserve_away(gm):
    table = crypt(gm)
    table.undo()
    assert (table.scene().history.reserves(table.state), table.combat.phases.count()) == ([], 0)


def test_kept_health_stays(gm):
    table = crypt(gm, refill=False)
    set_hp(table, "Liche", 7)
    assert table["Liche éveillée"].hp == 7


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_wave_enters_as_its_round_opens_even_if_the_last_has_fallen(gm, system):
    table = lair(gm, system)
    ghoul = monster(table, "Goule")
    enter(table, ghoul)
    phase(table, None, "round", 2, enter(table, ghoul, count=2, visibility="reserve"))
    open_round(table)
    set_hp(table, "Goule", 0)
    assert "has yet to begin" in shared_parts(table.scene())["agenda"]
    table.resolve()
    assert names(table)[3:] == ["Goule", "Goule A", "Goule B"]
    assert turns_of(table, "Goule B")[0].actions


def test_by_hand_it_is_no_change_by_the_gm_and_begins_once(gm):
    table = crypt(gm, when="hand")
    row = table.combat.phases.get()
    table.resolve()
    assert "Liche" in names(table)
    phases.begin(table.combat, table.by_gm, row.pk)
    assert ("Liche éveillée" in names(table), log.interventions(table.scene()).changes) == (True, 0)
    for service in (phases.begin, phases.delete):
        with pytest.raises(DeclinedError, match="already begun"):
            service(table.combat, table.by_gm, row.pk)


def test_monsters_that_turn_into_each_other_and_call_their_own_kind_do_not_loop(gm):
    table = lair(gm)
    day, night = monster(table, "Jour"), monster(table, "Nuit")
    day.phases.create(when="hp", number=50, becomes=night).summons.create(monster=day, count=2)
    night.phases.create(when="hp", number=50, becomes=day)
    enter(table, day)
    set_hp(table, "Jour", 1)
    assert [line.split()[0] for line in table.log() if "becomes" in line] == ["Jour", "Nuit"]
    assert (names(table)[4:], phase_rows(table.scene())) == (["Jour A", "Jour B"], [])


def test_a_brood_too_large_is_refused_whole(gm):
    table = lair(gm)
    queen, worker_ant = monster(table, "Reine"), monster(table, "Ouvrière")
    queen.phases.create(when="fall").summons.create(monster=worker_ant, count=20)
    worker_ant.phases.create(when="fall").summons.create(monster=queen, count=20)
    with pytest.raises(DeclinedError, match="at most 200"):
        enter(table, queen)
    assert (len(names(table)), table.combat.seats.count()) == (3, 3)


def test_a_copy_keeps_its_letter(gm):
    table = lair(gm)
    enter(table, lich(table), count=2)
    set_hp(table, "Liche B", 1)
    assert names(table)[3:] == ["Liche A", "Liche éveillée B", "Goule A", "Goule B"]


def test_a_phase_held_back_then_undone_is_never_told(gm):
    table = lair(gm)
    enter(table, monster(table, "Liche"))
    phase(table, None, "round", 2, text="Le plafond cède.")
    table.configure(hold_back=True)
    table.resolve()
    table.undo()
    table.configure(hold_back=False)
    told = {gm: repr(log.rounds(table.scene(gm), 1)) for gm in (True, False)}
    assert ("plafond" in told[True], "plafond" in told[False]) == (True, False)


def test_a_phase_waits_for_a_broken_sheet_and_the_gm_is_told(gm):
    table = lair(gm)
    goblin = table.sheet("Gobelin")
    enter(table, lich(table, becomes=goblin))
    armour = goblin.figures.possessions.filter(slot="armour")
    worn = armour.get().item
    armour.update(item=goblin.figures.possessions.get(slot="weapon").item)
    set_hp(table, "Liche", 1)
    assert "Gobelin is corrected" in phase_rows(table.scene())[0].problem
    armour.update(item=worn)
    table.resolve()
    assert "Gobelin" in names(table)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_simulator_plays_it(gm, system):
    table = lair(gm, system, heroes=["Aude"])
    table.improvise("Rat", "Crypte", hp=1)
    table.improvise("Titan", "Abysses", hp=900_000, dice="90000", level=90, visibility="reserve")

    def winners():
        job = codec.load(codec.dump(runs.job_for(table.scene())), worker.Job)
        simulation = worker._simulation(job)
        simulation.play()
        return set(simulation.tally.wins), simulation.tally.wins["Héros"]

    rows = table.combat.seats.filter(reserve=True)
    phase(table, "Rat", "fall", calls=rows)
    assert winners() == ({"Héros", "Crypte", "Abysses"}, 0)


def test_a_duplicate_starts_before_the_phase_and_a_sequel_after_it(gm):
    table = crypt(gm)
    table.combat.phases.get().becomes.phases.create(when="fall", text="Adieu.")
    phase(table, None, "round", 3, text="L'aube.")
    set_hp(table, "Liche", 1)
    roster.refresh(table.combat, table.by_gm, 4)
    table.resolve()
    copy, table.pk = table.pk, sequels.duplicate(table.combat, table.by_gm, "Encore", characters=False).pk
    assert names(table) == ["Liche"]
    assert [row.words.text for row in phase_rows(table.scene())] == ["Elle rit.", "L'aube.", "Adieu."]
    set_hp(table, "Liche", 1)
    assert names(table) == ["Liche éveillée", "Goule A", "Goule B"]

    table.pk = copy
    table.end()
    table.pk = sequels.carry_on(table.combat, table.by_gm).pk
    assert table.scene().history.sheet(table["Liche éveillée"]).name == "Liche éveillée"
    rows = [(row.words.condition, row.waits_for) for row in phase_rows(table.scene())]
    assert rows == [("At the start of round 2", ""), ("When it falls", "")]


def test_updating_from_the_sheet_takes_its_new_phases_and_their_reserve(gm):
    table = crypt(gm)
    with pytest.raises(DeclinedError, match="Neither the sheet"):
        roster.refresh(table.combat, table.by_gm, 4)
    table.seat("Liche").character.phases.get().summons.update(count=3)
    shown = table.combat.public_revision
    roster.refresh(table.combat, table.by_gm, 4)
    assert (len(table.scene().history.reserves(table.state)), table.combat.public_revision) == (3, shown)


def test_adds_join_their_callers_side_however_it_was_typed(gm):
    table = lair(gm)
    table.improvise("Rat", "CRYPTE")
    enter(table, lich(table))
    set_hp(table, "Liche", 1)
    assert {table[name].side for name in ("Rat", "Liche éveillée", "Goule A")} == {"CRYPTE"}


def test_a_new_form_keeps_nothing_that_was_of_the_old_ones_sheet(gm):
    """A weakness that both forms have is veiled again, and the new form's trophy has its free cast."""
    table = crypt(gm)
    step = table.combat.head
    step.state["fighters"][3] |= {"revealed": ["weakness:fire"], "trophy_spent": True, "spare": "dague"}
    step.save()
    set_hp(table, "Liche", 1)
    boss = table["Liche éveillée"]
    assert (boss.revealed, boss.trophy_spent, boss.spare) == ((), False, "")


def test_more_bosses_take_no_more_queries_to_play_or_to_show(gm):
    table = lair(gm)
    sheet = lich(table)

    def queries_with(count):
        table = lair(gm)
        for seat in enter(table, sheet, count=2 * count)[:count]:
            phases.begin(table.combat, table.by_gm, seat.phases.get().pk)
        with CaptureQueriesContext(connection) as queries:
            table.resolve()
            shared_parts(table.scene())
        return len(queries)

    assert queries_with(3) == queries_with(1)


def test_a_petrified_boss_has_fallen_and_gets_up_only_if_its_phase_lifts_that(gm):
    for take_off, stands in (([], False), (["stone"], True)):
        table = lair(gm)
        table.improvise("Golem", "Crypte")
        phase(table, "Golem", "fall", refill=True, take_off=take_off)
        table.decide(SetEffect(4, "stone", True))
        assert (len(table.state.fired), table["Golem"].stands) == (1, stands)


def test_a_training_goes_on_when_its_boss_gets_up(gm):
    table = lair(gm, heroes=())
    sheet = lich(table, when="fall")
    Character.objects.filter(pk=sheet.pk).update(open_for_training=True)
    hero = table.sheet("Brann")
    seat = training.start(Visitor(None, Character.objects.filter(pk=hero.pk)), hero, {sheet.pk: 1})
    with lock(seat.combat, Site(), by=(Site,)) as write:
        write.run(SetGauge(2, "hp", 0))
    state = table_of(seat.combat).state
    assert ([one.name for one in state.standing()][1:], state.ended) == (
        ["Liche éveillée", "Goule A", "Goule B"],
        False,
    )
