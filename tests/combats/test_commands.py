"""`rpgcombat play` and `rpgcombat demo`, as real processes."""

import json
from pathlib import Path

import pytest
from django.core.management import call_command

from combats.models import Combat
from combats.systems.registry import PRESENTERS
from tests.servers import ColdServer

GOOD = Path(__file__).parents[1] / "scenarios" / "paliers" / "c05-retarget-off-loses-the-action.toml"


@pytest.fixture
def site(tmp_path):
    return ColdServer(tmp_path / "site", migrated=False)


def test_play_narrates_without_a_database(site):
    assert "Aude touche Rat\u00a0: −10\u00a0PV. Rat est KO." in site.run("play", str(GOOD)).stdout
    assert not site.data.exists()


def test_play_reports_each_file_and_fails_if_one_does(site, tmp_path):
    wrong = tmp_path / "wrong.toml"
    wrong.write_text(GOOD.read_text().replace("refused = 1", "refused = 2"))
    done = site.run("play", "--json", str(wrong), "missing.toml", str(GOOD), check=False)
    missed, missing, good = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert missed["error"] == "refused: expected 2, got 1"
    assert missing == {"file": "missing.toml", "error": "cannot read the file: No such file or directory"}
    assert list(good) == ["file", "fighters", "refused"]
    assert good["fighters"]["Rat"] == {"hp": 0, "mp": 50, "status": "ko", "effects": [], "items": {}}


@pytest.mark.django_db(transaction=True)
def test_demo_makes_combats_ready_to_resolve_and_a_link_that_signs_in_once(visit, capsys):
    call_command("demo", "--json")
    demo, browser = json.loads(capsys.readouterr().out), visit()
    assert [combat["system"] for combat in demo["combats"]] == list(PRESENTERS)
    browser.post(demo["sign_in"])
    for paths in [*demo["combats"], demo["boss"]]:
        assert [browser.get(paths[page]).status_code for page in ("gm", "player", "log")] == [200] * 3
        combat = Combat.objects.get(slug=paths["log"].split("/")[2])
        browser.post(paths["gm"] + "resolve/", {"revision": combat.revision})
        assert combat.steps.last().kind == "round"
    late = visit()
    late.post(demo["sign_in"])
    assert late.get(demo["combats"][0]["gm"]).status_code == 302


@pytest.mark.parametrize("command", ["play", "simulate"])
def test_an_output_that_lacks_accents_still_gets_the_report(site, command):
    site.env["PYTHONIOENCODING"] = "ascii"
    assert "party" in site.run(command, str(GOOD)).stdout
