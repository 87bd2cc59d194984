"""For more fights, set BOSS_SEEDS to a number."""

import os

import pytest
from django.urls import reverse

from combats.audiences.fragments import shared_parts
from combats.odds import runs, worker
from combats.records.checking import check
from rpgcombat.rules import codec, extra_turns
from tests.combats.bosses.restless import NAMES, RestlessGM
from tests.combats.exports import export
from tests.combats.fights import SYSTEMS

MOVES = 16


def public_pages(table):
    names = ("log", "summary", "dice", "feed", "image")
    return [*(reverse(f"combats:{name}", args=[table.combat.slug]) for name in names), table.link("Aude")]


def gm_pages(table, foe):
    names = ("dashboard", "post", "reorder", "undo", "new_phase", "scenario", "end")
    paths = [table.url(name) for name in names]
    if not foe.removed:
        paths += [table.url(name, foe.id) for name in ("fighter", "declare")]
        paths += [table.url("declare", foe.id, extra) for extra in extra_turns.left_to(foe)]
    return paths


def secrets_in(table, text):
    """The monsters that it names, though no published step has shown them."""
    scene = table.scene(gm=False)
    steps = scene.steps.exclude(number__in=scene.withheld)
    fighters = (one for state in steps.values_list("state", flat=True) for one in state["fighters"])
    shown = " ".join(name for one in fighters for name in (one["name"], *one["former_names"]))
    return [name for name in NAMES if name in text and name not in shown]


@pytest.mark.parametrize("seed", range(int(os.environ.get("BOSS_SEEDS", 1))))
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_random_boss_fight_replays_alike_and_every_page_opens_and_keeps_its_secrets(
    gm, visit, system, seed
):
    restless = RestlessGM(gm, system, seed)
    table = restless.table
    for number in range(MOVES):
        restless.move(restless.begin if number == MOVES // 2 else None)  # whatever the blows have done
        assert shared_parts(table.scene())
        assert not secrets_in(table, str(shared_parts(table.scene(gm=False))))
    stranger, client = visit(), visit(gm)
    for path in public_pages(table):
        page = stranger.get(path)
        assert (page.status_code, secrets_in(table, page.text)) == (200, []), path
    for path in gm_pages(table, restless.foe()):
        assert client.get(path, headers={"HX-Request": "true"}).status_code < 400, path
    worker._simulation(codec.load(codec.dump(runs.job_for(table.scene())), worker.Job)).play()
    table.end()
    assert not check(export(table.scene(gm=False))).faults
