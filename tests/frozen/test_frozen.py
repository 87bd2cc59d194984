"""A site stored by each released format migrates, reads whole, and can be played on."""

import json
import re
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

from tests.hosting.visitors import CSRF, GM, query
from tests.servers import Server

UNDER_WAY = {
    "format-1": "paliers memtis kiukuni",
    "format-2": "paliers memtis kiukuni custom" + " paliers" * 4,  # then a boss, two duels and a training
}


class Reader(GM):
    def __init__(self, site):
        self.site, self.cookies = site, {"csrftoken": CSRF}


class OldGM(Reader):
    def __init__(self, site, username, password):
        super().__init__(site)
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
    for page in ("log", "player"):
        assert gm.ask(frozen[page]).status == 200
    if frozen["gm"]:
        assert gm.ask(frozen["gm"]).status == 200
        post = gm.ask(frozen["gm"] + "post/")
        assert post.status == 200
        assert frozen["ended"] or frozen["seal"] not in post.text  # the forum has had its opening
    export = gm.export()
    assert (export["seal"], export["round"], export["ended"]) == (
        frozen["seal"],
        frozen["round"],
        frozen["ended"],
    )
    gauges = {one["name"]: list(one["gauges"].values()) for one in export["fighters"] if one["gauges"]}
    assert {name: health["value"] for name, (health, *_) in gauges.items()} == frozen["hp"]
    assert [step["kind"] for step in export["steps"]] == frozen["kinds"].split()
    assert [str(die["face"]) for step in export["steps"] for die in step["dice"]] == frozen["faces"].split()
    silent = {rank for rank, step in enumerate(export["steps"]) if not step["lines"]}
    assert silent <= set(frozen.get("silent", [0]))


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


def let_the_players_go_on(site, gm, frozen):
    """One has yet to declare, and needs no account."""
    (link,) = frozen["awaited"]
    fields = {"round": frozen["round"], "queued": 0, "action": "wait"}
    assert Reader(site).ask(link, fields).status == 302
    assert gm.export()["round"] == frozen["round"] + 1


def check_no_row_is_lost(site, backup):
    with ZipFile(backup) as zipped:
        saved = json.loads(zipped.read("rpgcombat-backup.json"))["tables"]
    counts = " UNION ALL ".join(f"SELECT '{name}', count(*) FROM {name}" for name in saved)
    assert [name for name, rows in query(site, counts) if rows < saved[name]["rows"]] == []


@pytest.mark.parametrize(("name", "under_way"), UNDER_WAY.items(), ids=UNDER_WAY)
def test_a_frozen_site_migrates_reads_whole_and_plays_on(name, under_way, tmp_path):
    backup = Path(__file__).with_name(f"{name}.zip")
    expected = json.loads(backup.with_suffix(".json").read_text())
    assert [one["system"] for one in expected["combats"] if not one["ended"]] == under_way.split()
    site = Server(tmp_path / "site", migrated=False)
    site.run("restore", str(backup))
    check_no_row_is_lost(site, backup)
    # Or the clock would play the duels on, since their deadlines have passed.
    query(site, "UPDATE combats_combat SET deadline = '2999-01-01 00:00:00' WHERE on_the_clock")
    with site:
        gm = OldGM(site, *expected["gm"])
        for path in (expected["portrait"], *expected.get("images", ())):
            with urlopen(site.url + path) as image:
                assert image.headers["Content-Type"].startswith("image/")
        for path, character in expected["sheets"].items():
            assert character in gm.ask(path).text
        for path, words in expected.get("words", {}).items():
            page = (Reader(site) if path.startswith("/player/") else gm).ask(path).text
            assert [one for one in words if one not in page] == [], path
        for frozen in expected["combats"]:
            read_whole(gm, frozen)
            if not frozen["ended"] and frozen.get("kind", "run") == "run":
                play_on(gm, frozen)
            elif not frozen["ended"]:
                let_the_players_go_on(site, gm, frozen)
                continue
            (tmp_path / "export.json").write_text(json.dumps(gm.export()))
            site.run("verify", str(tmp_path / "export.json"))
    assert "Traceback" not in site.output
