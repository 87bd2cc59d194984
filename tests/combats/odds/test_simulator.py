import asyncio
import json
import os

import pytest
from asgiref.sync import async_to_sync
from msgspec.structs import replace

from combats.odds import runs, streams, worker
from combats.odds.reports import report
from rpgcombat import children
from rpgcombat.rules import scenario_runs
from rpgcombat.rules.commands import Remove, SetGauge
from rpgcombat.rules.simulation import Tally
from rpgcombat.rules.state import DEAD
from tests.combats.table import text_of
from tests.servers import PATIENCE


@async_to_sync
async def lines_of(response):
    return [json.loads(line) async for line in response.streaming_content]


@pytest.fixture
def few_fights(monkeypatch):
    job_for = runs.job_for
    monkeypatch.setattr(runs, "job_for", lambda scene: replace(job_for(scene), fights=20))


@pytest.fixture
def endless(table):
    return replace(runs.job_for(table.scene()), fights=10**9, seconds=10**6)


def test_every_system_is_simulated_from_mid_round_and_nothing_is_written(sample, visit, gm, few_fights):
    sample.resolve(whole_round=False)
    before = (sample.combat.revision, sample.combat.head.state)
    assert "How the fights are played" in visit(gm).get(sample.url("simulation")).text
    last = lines_of(visit(gm, "fr").post(sample.url("run_simulation")))[-1]
    assert (last["done"], last["fights"]) == (True, 20)
    assert last["status"].endswith("20 combats joués.")
    assert all(one.name in last["html"] for one in sample.state.standing())
    assert (">Mort<" in last["html"]) == (DEAD in sample.scene().presenter.statuses)
    assert (sample.combat.revision, sample.combat.head.state) == before


def test_a_whole_simulation_is_a_thousand_fights(table):
    scene, finished = table.scene(), worker.Progress(tally(600, 400), done=True)
    job = runs.job_for(scene)
    assert job.fights == 1000
    assert (
        json.loads(streams._progress_line(scene, job, "en", finished))["status"]
        == "Done: 1,000 fights played."
    )


def test_a_job_has_the_declarations_and_the_players_but_not_the_secret(table):
    table.declare("Brann", "attack", "Loup B")
    job = runs.job_for(table.scene())
    assert job.plan.actions == {3: (table.action("attack", "Loup B"),)}
    assert job.leaders == [3, 1, 2]
    assert table.combat.secret not in repr(job)


async def test_early_figures_come_from_a_process_of_low_priority_that_a_cancel_kills(endless, workers):
    seen = asyncio.Queue()

    async def watch():
        async for progress in runs.follow(endless):
            seen.put_nowait(progress)

    watching = asyncio.create_task(watch())
    first, second = await seen.get(), await seen.get()
    assert 0 < first.tally.fights < second.tally.fights
    assert os.getpriority(os.PRIO_PROCESS, workers[0].pid) >= children.NICENESS
    watching.cancel()
    await asyncio.wait([watching])
    assert workers[0].wait(PATIENCE) < 0


def test_a_worker_leaves_when_its_server_is_gone(endless, workers):
    with runs._start() as process:
        runs._hand_over(process, endless)
        assert process.stdout.readline()
        process.stdin.close()
        assert process.wait(PATIENCE) == 1


def test_past_the_bound_the_gm_is_told_and_a_place_comes_back(table, endless, visit, gm, workers, few_fights):
    refused, admitted = (visit(gm).post(table.url("run_simulation")) for _ in range(2))

    @async_to_sync
    async def while_full():
        others = [runs.follow(endless) for _ in range(runs.AT_ONCE)]
        for run in others:
            await anext(run)
        lines = [json.loads(line) async for line in refused.streaming_content]
        for run in others:
            await run.aclose()
        return lines

    assert while_full() == [
        {"done": True, "status": "The server is busy with other simulations. Try again in a moment."}
    ]
    assert len(workers) == runs.AT_ONCE
    assert lines_of(admitted)[-1]["fights"] == 20


def test_a_run_stops_at_its_time_limit_with_the_figures_so_far(table, endless, visit, gm, monkeypatch):
    monkeypatch.setattr(runs, "job_for", lambda scene: replace(endless, seconds=0))
    (last,) = lines_of(visit(gm).post(table.url("run_simulation")))
    assert (last["done"], last["fights"]) == (True, 1)
    assert "time limit" in last["status"]


def test_names_stay_text(empty_table, visit, gm, few_fights):
    empty_table.improvise("<i>A", side="<i>{a}", dice="500")
    empty_table.improvise("<i>B", side="<i>b", dice="0")
    html = lines_of(visit(gm).post(empty_table.url("run_simulation")))[-1]["html"]
    assert "certain for “&lt;i&gt;{a}”" in html
    assert "<i>" not in html


@pytest.mark.parametrize("case", ["empty", "decided", "ended"])
def test_with_nothing_to_simulate_the_page_says_so(empty_table, visit, gm, workers, case):
    if case != "empty":
        empty_table.add("Brann")
        empty_table.improvise("Rat")
        empty_table.end() if case == "ended" else empty_table.decide(SetGauge(2, "hp", 0))
    reason = "nothing left to simulate" if case == "ended" else "needs two sides"
    assert reason in text_of(visit(gm).get(empty_table.url("simulation")))
    assert reason in json.loads(visit(gm).post(empty_table.url("run_simulation")).text)["status"]
    assert not workers


def test_only_its_gm_simulates_or_downloads(table, visit, other_gm, player, workers):
    for member, status in [(other_gm, 403), (player, 403), (None, 302)]:
        assert visit(member).get(table.url("simulation")).status_code == status
        assert visit(member).get(table.url("scenario")).status_code == status
        assert visit(member).post(table.url("run_simulation")).status_code == status
    assert not workers


def test_a_run_shows_nothing_more_once_its_gm_has_signed_out(table, visit, gm, few_fights):
    browser = visit(gm)
    response = browser.post(table.url("run_simulation"))
    browser.post("/sign-out/")
    assert lines_of(response) == [{"done": True, "status": "This page no longer has access to the combat."}]


def test_the_download_is_a_scenario_of_those_present(sample, visit, gm):
    sample.improvise("L'« Ombre » \"\\", hp=33)
    sample.resolve()
    sample.decide(Remove(2))
    response = visit(gm).get(sample.url("scenario"))
    played = scenario_runs.run(scenario_runs.parse(response.text)).state

    def figures(state):
        system = sample.scene().system
        return [
            (one.name, one.side, one.status, system.gauges(one)[0], system.chance(state, one, attack))
            for one in state.present()
            for attack in [system.action_type(do="attack", target=state.fighters[-1].id)]
        ]

    assert figures(played) == figures(sample.state)
    assert response["Content-Disposition"].endswith('.toml"')


def tally(party, foes, *, unfinished=0, falls=0, deaths=0, lengths=None):
    counts = dict.fromkeys(range(1, 7), 0)
    wins = {"Aventuriers": party, "Meute": foes}
    return Tally(wins, counts | {1: falls}, counts | {1: deaths}, lengths or {3: 1000}, 1000, unfinished)


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        (tally(960, 40), "Victory is all but certain for “Aventuriers”."),
        (tally(200, 800), "A clear advantage for “Meute”."),
        (tally(600, 400), "An advantage for “Aventuriers”, but the fight is open."),
        (tally(530, 470), "An even fight: it could go either way."),
        (
            tally(100, 0, unfinished=900),
            "This fight drags on: most of the time, nobody has won after 100 rounds.",
        ),
        (tally(100, 0), "Most of the time, this fight ends in a draw."),
        (
            tally(800, 200, falls=400),
            "A clear advantage for “Aventuriers”. Nightmare falls in 40% of the fights.",
        ),
        (
            tally(800, 200, falls=400, deaths=150),
            "A clear advantage for “Aventuriers”. Nightmare dies in 15% of the fights.",
        ),
    ],
)
def test_the_verdict_is_in_words(table, counts, verdict):
    assert " ".join(report(counts, table.state, [1, 2, 3]).verdict) == verdict


def test_the_histogram_groups_long_fights_and_loses_none(table):
    found = report(tally(999, 1, lengths={2: 500, 3: 300, 20: 200}), table.state)
    assert [(bar.rounds, bar.percent, bar.height) for bar in found.bars if bar.percent] == [
        ("2–3", 80, 100),
        ("20", 20, 25),
    ]
    assert found.length == "Half of the fights are over within 2 rounds, and nine in ten within 20 rounds."
    assert [side.percent for side in found.sides] == [99, 1]


def test_fights_of_one_length_are_told_with_one_figure(table):
    found = report(tally(999, 1, lengths={6: 1000}), table.state)
    assert found.length == "Nine fights in ten are over within 6 rounds."
