"""A site stored by each released format migrates, reads whole, and can be played on."""

import json
import re
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.hosting.visitors import CSRF, GM
from tests.servers import Server


class OldGM(GM):
    def __init__(self, site, username, password):
        self.site, self.cookies = site, {"csrftoken": CSRF}
        assert self.ask("/sign-in/", {"username": username, "password": password}).status == 302

    def export(self):
        return json.loads(self.ask(self.pages["log"] + "export.json").text)

    def carry_on(self):
        """Answers what the round asks, or resolves it."""
        agenda = json.loads(self.look())["parts"]["agenda"]
        if choice := re.search(r'name="choice" value="([^"]+)"', agenda):
            self.do("answer", choice=choice[1])
        elif 'id="question"' in agenda:
            self.do("answer", text="Soit.", number=10)
        else:
            self.do("resolve")


def read_whole(gm, frozen):
    gm.pages = frozen
    for page in ("gm", "log", "player"):
        assert gm.ask(frozen[page]).status == 200
    post = gm.ask(frozen["gm"] + "post/")
    assert post.status == 200
    assert frozen["ended"] or frozen["seal"] not in post.text  # the forum has had its opening
    export = gm.export()
    assert (export["seal"], export["round"], export["ended"]) == (
        frozen["seal"],
        frozen["round"],
        frozen["ended"],
    )
    assert {
        one["name"]: one["gauges"]["hp"]["value"] for one in export["fighters"] if one["gauges"]
    } == frozen["hp"]
    assert [step["kind"] for step in export["steps"]] == frozen["kinds"].split()
    assert [str(die["face"]) for step in export["steps"] for die in step["dice"]] == frozen["faces"].split()
    assert all(step["lines"] for step in export["steps"][1:])


def play_on(gm, frozen):
    assert 'id="question"' in json.loads(gm.look())["parts"]["agenda"]
    assert "Assassin" in gm.look()
    gm.do("undo")
    for _ in range(40):
        gm.carry_on()
        if gm.export()["round"] > frozen["round"]:
            break
    else:
        pytest.fail("The round never ends")
    gm.do(
        "end", previewed=re.search(r'name="previewed" value="(\w+)"', gm.ask(frozen["gm"] + "end/").text)[1]
    )


@pytest.mark.parametrize("name", ["format-1"])
def test_a_frozen_site_migrates_reads_whole_and_plays_on(name, tmp_path):
    backup = Path(__file__).with_name(f"{name}.zip")
    expected = json.loads(backup.with_suffix(".json").read_text())
    assert {one["system"] for one in expected["combats"] if not one["ended"]} == {
        "paliers",
        "memtis",
        "kiukuni",
    }
    site = Server(tmp_path / "site", migrated=False)
    site.run("restore", str(backup))
    with site:
        gm = OldGM(site, *expected["gm"])
        with urlopen(site.url + expected["portrait"]) as portrait:
            assert portrait.headers["Content-Type"].startswith("image/")
        for path, character in expected["sheets"].items():
            assert character in gm.ask(path).text
        for frozen in expected["combats"]:
            read_whole(gm, frozen)
            if not frozen["ended"]:
                play_on(gm, frozen)
            (tmp_path / "export.json").write_text(json.dumps(gm.export()))
            site.run("verify", str(tmp_path / "export.json"))
    assert "Traceback" not in site.output
