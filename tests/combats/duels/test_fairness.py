import re

import pytest
from django.db import transaction
from msgspec.structs import replace

from combats.audiences.fragments import snapshot
from combats.records.checking import check
from combats.services import creating, declaring, duels, ending, playing, undoing
from combats.services.authors import Player
from combats.services.locked import DeclinedError
from rpgcombat.rules import commands
from rpgcombat.rules import declaring as rules
from rpgcombat.rules.rollers import sealed_face
from tests.combats.exports import export
from tests.combats.fights import SYSTEMS, duel, play_sensibly
from tests.combats.table import text_of
from tests.equipment.page_forms import values_on

pytestmark = pytest.mark.django_db
TOSS = "1/1/0/toss/0/1/1"


def seen_by(visit, table, name):
    """All that this fighter's player, or anyone else, can fetch or is sent."""
    browser, own, log = visit(), table.link(name), table.combat.log_url
    pages = [own, *(own + page for page in ("now/", "post/", "forfeit/", "call/")), "/", log]
    pages += [log + page for page in ("now/", "card.png", "export.json", "dice/", "summary/", "feed.atom")]
    answers = {page: browser.get(page) for page in pages}
    answers["panel"] = browser.get(own, headers={"HX-Request": "true"})
    answers["odds"] = browser.post(own + "odds/", values_on(answers[own]))
    assert {page: one.status_code for page, one in answers.items()} == dict.fromkeys(answers, 200)
    incidental = re.compile(rb'name="csrfmiddlewaretoken" value="\w+"|<updated>[^<]+')
    return {"push": snapshot(table.scene(gm=False))} | {
        key: incidental.sub(b"", one.content) for key, one in answers.items()
    }


def two_choices(scene, fighter):
    offers = [one for one in rules.offers(scene.system, scene.state, fighter) if not one.refusal]
    aimed = next(
        replace(one.action, target=aim.target) for one in offers for aim in one.aims if not aim.refusal
    )
    return [aimed], [scene.system.action_type(do="wait")]


@pytest.mark.parametrize("pace", ["declared", "turns"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_opponent_is_shown_the_same_whatever_is_declared_in_secret(visit, system, pace):
    table = duel(system, pace=pace)
    scene = table.scene()
    first, last = (scene.state.fighter(scene.awaited.undeclared[nth]) for nth in (0, -1))
    author, stances = table.by_player(last.name), list(scene.system.stances_in(scene.state))
    worlds, own_pages = [], []
    for nth, actions in enumerate(two_choices(scene, last)):
        with transaction.atomic():
            declaring.declare(table.combat, author, last.id, 1, actions)
            if stances:
                declaring.set_stance(table.combat, author, last.id, stances[-nth])
            worlds.append(seen_by(visit, table, first.name))
            own_pages.append(text_of(visit().get(table.link(last.name))))
            transaction.set_rollback(True)
    assert own_pages[0] != own_pages[1]
    assert [key for key in worlds[0] if worlds[0][key] != worlds[1][key]] == []


def test_declaring_first_or_changing_ones_mind_does_not_change_who_plays_first():
    table = duel()
    winner, loser = table.state.terms.sides
    for leader, other in ((winner, loser), (loser, winner), (winner, loser)):
        table.declare(other, "wait")
        table.declare(other, target=leader)
        table.declare(leader, target=other)
        played = table.combat.steps.filter(kind="round").last()
        actors = [int(die[0].split("/")[2]) for die in played.dice]
        assert (actors[0], actors[-1]) == (table[leader].id, table[other].id)


@pytest.mark.parametrize("face", [1, 2])
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_toss_is_a_sealed_die_that_no_gm_rolled(visit, system, face):
    secret = next(
        one for one in (f"{number:064x}" for number in range(99)) if sealed_face(one, TOSS, 2) == face
    )
    table = duel(system, secret=secret)
    toss = table.combat.steps.get(number=1)
    assert toss.dice == [[TOSS, 2, face]]
    assert table.state.fighter(1).side == toss.events[0]["sides"][face - 1]
    duels.forfeit(table.combat, table.by_player(table.state.fighter(1).name), 1)
    assert check(export(table.scene(gm=False))).faults == []
    rolls = visit().get(table.combat.log_url + "dice/").context["rolls"]
    assert rolls[0].roller == "the site, for the toss"
    assert "the GM" not in [roll.roller for roll in rolls]


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_round_is_led_by_the_systems_initiative_or_else_by_each_side_in_turn(system):
    table, leaders = duel(system, pace="turns"), {}
    while (scene := table.scene()).state.round < 3 and not scene.state.ended:
        if scene.state.round not in leaders and not scene.state.acted:
            leaders[scene.state.round] = scene.awaited.holding_up[0]
            assert scene.awaited.holding_up == (scene.state.queue[0].fighter,)
        play_sensibly(table, scene.awaited.holding_up[0])
    assert scene.system.announces_order_in(scene.state) or leaders == {1: 1, 2: 2}


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_participant_undoes_sets_a_figure_or_acts_for_the_other(system):
    table = duel(system)
    play_sensibly(table, table.scene().awaited.holding_up[0])
    scene = table.scene()
    combat, author = scene.combat, Player(scene.history.seat(scene.state.fighter(1)))
    free = scene.system.action_type(do="free", text="Je gagne")
    for attempt in (
        lambda: undoing.undo(combat, author),
        lambda: playing.decide(combat, author, commands.SetGauge(2, "hp", 1)),
        lambda: playing.resolve(combat, author),
        lambda: creating.configure(combat, author, days_a_round=1),
        lambda: ending.end(combat, author),
        lambda: duels.forfeit(combat, author, 2),
        lambda: declaring.declare(combat, author, 2, 1, []),
        lambda: declaring.declare(combat, author, 1, 1, [free]),
    ):
        with pytest.raises(DeclinedError):
            attempt()
    assert table.combat.revision == combat.revision


@pytest.mark.parametrize("system", SYSTEMS)
def test_no_page_of_a_duel_promises_that_a_gm_will_do_something(visit, system):
    table = duel(system, ends_at=50)
    name = table.state.fighter(1).name
    if "ask" in table.scene().system.stances_in(table.state):
        declaring.set_stance(table.combat, table.by_player(name), 1, "ask")
    pages = [text_of(visit().get(url)) for url in (table.link(name), table.combat.log_url)]
    true_of_any_duel = r"Call a GM"
    assert [re.findall(r".{0,30}\bGM\b.{0,30}", re.sub(true_of_any_duel, "", page)) for page in pages] == [
        [],
        [],
    ]
