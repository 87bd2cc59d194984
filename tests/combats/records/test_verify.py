import json
import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import call_command

from combats.history import in_force
from combats.models import Combat
from combats.records.digest import digest_of
from combats.services import balancing
from rpgcombat.rules.commands import Rename, RollDice, SetVeil
from rpgcombat.rules.dice import Dice
from rpgcombat.rules.rollers import SealedDie
from tests.combats.records.fights import SYSTEMS, play, sample_fight
from tests.servers import RPGCOMBAT


@pytest.fixture
def verify(tmp_path, capsys):
    def run(content):
        file = tmp_path / "export.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        try:
            call_command("verify", str(file), language="en")
        except SystemExit as stop:
            return stop.code, capsys.readouterr().err
        return 0, capsys.readouterr().out

    return run


def export_of(table, client):
    return client.get(f"{table.combat.log_url}export.json").json()


@pytest.fixture
def export(table, client):
    """Nightmare's attack comes first; that round was undone, then played again."""
    table.declare("Nightmare", target="Loup A")
    table.resolve()
    table.undo()
    table.resolve()
    table.end()
    return export_of(table, client)


def undone_step(export):
    return next(step for step in export["steps"] if step["undone"])


def shown_dice(step):
    texts = (words for line in step["lines"] for words in (line["sentence"], *line["working"]))
    return [word for words in texts for word in words if isinstance(word, dict)]


def cover_up(export):
    dice = [SealedDie(**die) for step in export["steps"] for die in step["dice"]]
    export |= {"dice_count": len(dice), "digest": digest_of(dice)}


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_whole_fight_passes_and_its_lines_show_every_die(gm, client, verify, system):
    table = sample_fight(gm, system)
    balancing.apply(table.combat, table.by_gm, "hp", 110)
    play(table)
    table.undo()
    table.decide(RollDice(Dice(3, 20)))
    while table.state.question:
        table.undo()
    play(table)
    table.decide(Rename(1, "Renommé 2"))
    play(table, 11)
    table.end()
    export = export_of(table, client)
    status, output = verify(export)

    assert status == 0, output
    assert f"Digest of the dice: {export['digest']}" in output
    assert export["dice_count"] > 20
    for step in export["steps"]:
        assert {die["die"] for die in shown_dice(step)} == {die["address"] for die in step["dice"]}


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("system", ["paliers", "memtis", "kiukuni"])
def test_the_exports_of_an_earlier_release_pass(verify, system, language):
    """They keep that release's wording: never make them again."""
    with ZipFile(Path(__file__).with_name("released_exports.zip")) as exports:
        status, output = verify(exports.read(f"{system}-{language}.json"))

    assert status == 0, output


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_round_that_was_undone_unpublished_passes_with_its_bare_dice(gm, client, verify, system):
    table = sample_fight(gm, system)
    Combat.objects.filter(pk=table.combat.pk).update(hold_back=True)
    before = table.combat.head
    table.decide(SetVeil(table.state.fighters[-1].id, False))
    play(table)
    while in_force(table.combat.head) != before:
        table.undo()
    table.end()
    export = export_of(table, client)
    step = next(step for step in export["steps"] if step["undone"] and step["dice"])

    assert len(step["lines"]) == 1
    assert verify(export)[0] == 0
    step["lines"][0]["working"][0] = ["6 6"]
    assert "does not show this roll" in verify(export)[1]


@pytest.mark.parametrize("places", [["list"], ["line"], ["list", "line"]])
def test_an_altered_face_is_named_even_in_an_undone_round_with_the_digest_redone(export, verify, places):
    step = undone_step(export)
    dice = {"list": step["dice"][0], "line": shown_dice(step)[0]}
    face = dice["list"]["face"]
    for place in places:
        dice[place]["face"] = face % 6 + 1
    cover_up(export)
    status, output = verify(export)

    assert status == 1
    assert f"Round 1, step {step['number']}, rolled by Nightmare, die 1/1/1/hit/0/1/1" in output
    assert f"{face % 6 + 1}, but the secret gives {face}." in output


@pytest.mark.parametrize("index", [0, -1])
def test_a_dropped_die_is_named(export, verify, index):
    dropped = undone_step(export)["dice"].pop(index)
    cover_up(export)

    assert f"die {dropped['address']}: it is missing" in verify(export)[1]


def test_dice_dropped_with_their_lines_no_longer_give_the_digest(export, verify):
    undone_step(export).update(dice=[], lines=[])
    status, output = verify(export)

    assert status == 1
    assert "Dice announced" in output
    assert "do not give the digest" in output


def test_a_dropped_step_is_named(export, verify):
    export["steps"].remove(step := undone_step(export))
    cover_up(export)

    assert f"Step {step['number']} is missing" in verify(export)[1]


def test_skipping_a_bad_roll_for_the_next_leaves_a_gap(export, verify):
    undone_step(export)["dice"][0]["address"] = "1/1/1/hit/0/2/1"

    assert "die 1/1/1/hit/0/1/1: it is missing" in verify(export)[1]


def roll_to_hit(step):
    return step["lines"][0]["working"][0]


def test_plain_text_in_the_place_of_dice_is_named(export, verify):
    roll_to_hit(undone_step(export))[:] = ["To hit 6 6 for 4+"]

    assert "die 1/1/1/hit/0/1/1: the log does not show this roll in its place" in verify(export)[1]


def test_a_line_that_shows_other_true_dice_is_named(export, verify):
    step = undone_step(export)
    words = roll_to_hit(step)
    other = next(die for die in step["dice"] if die["face"] != words[1]["face"])
    words[1] = {"die": other["address"], "face": other["face"]}

    assert f"die {other['address']}: the log shows it in the place of another roll" in verify(export)[1]


def test_a_roll_played_again_without_an_undo_is_named(export, verify):
    undone_step(export)["undone"] = False
    next(step for step in export["steps"] if step["discards"]).update(kind="narrate", discards=[])

    assert "die 1/1/1/hit/0/1/1: it is listed twice" in verify(export | {"undos": 0})[1]


def test_a_roll_that_is_given_a_better_address_is_named(export, verify):
    step = undone_step(export)
    step["dice"].append({"address": "1/1/1/damage.2/0/1/1", "sides": 6, "face": 6})
    assert "damage.2/0/1/1: it does not go with the latest roll to hit" in verify(export)[1]

    step["dice"][-1]["address"] = "1/1/1/hit/0/01/1"
    assert "This export is damaged" in verify(export)[1]


def test_a_step_that_contradicts_the_others_is_named(export, verify):
    played = undone_step(export)["number"]
    undo, again = played + 1, played + 2
    for number, key, value in [
        (played, "undone", False),
        (again, "undone", True),
        (undo, "discards", []),
        (undo, "discards", [played - 1]),
        (undo, "discards", [again]),
        (undo, "discards", list(range(played, -1, -1))),
        (again, "discards", [played]),
        (undo, "round", 2),
        (again, "round", 2),
        (again, "kind", "nothing"),
        (again, "rollers", {"99": "Nobody"}),
        (again, "lines", [{"round": 7, "tone": "", "sentence": [], "working": []}]),
        (undo, "dice", export["steps"][played]["dice"]),
    ]:
        steps = export["steps"].copy()
        steps[number] = steps[number] | {key: value}
        assert f"Step {number}: its “{key}” contradicts" in verify(export | {"steps": steps})[1]


def test_a_total_that_contradicts_the_steps_is_named(export, verify):
    assert "Undos: 1. Changes by the GM: 0." in verify(export)[1]
    for key, value in {"undos": 0, "gm_changes": 1, "round": 9, "ended": False}.items():
        assert f"The export gives “{key}” as {json.dumps(value)}, but" in verify(export | {key: value})[1]
    for fighters in (export["fighters"][1:], []):
        assert "A fighter is missing" in verify(export | {"fighters": fighters})[1]


def test_another_secret_does_not_match_the_seal(export, verify):
    status, output = verify(export | {"secret": "0" * 64})

    assert status == 1
    assert "The secret does not match the seal" in output


def test_a_combat_under_way_cannot_be_checked_yet(table, client, verify):
    assert "no secret: download it again once the combat has ended" in verify(export_of(table, client))[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_saved_again_by_an_editor_passes(export, verify, encoding):
    text = json.dumps(export, indent=4, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")

    assert verify(text.encode(encoding))[0] == 0


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (b"", "not valid JSON, at line 1"),
        (b"<!doctype html>", "not valid JSON"),
        (b"[]", "not the export of a combat"),
        (b"[" * 100_000, "not the export of a combat"),
        (b'{"format": ' + b"9" * 5000 + b"}", "not the export of a combat"),
        (b'{"format": 2}', "in format 2"),
        (b'{"format": 1}', "missing required field `title`"),
        (b'{"face": 6, "face": 1}', '"face" is given twice'),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_in_words(verify, content, error):
    status, output = verify(content)

    assert status == 1
    assert error in output


@pytest.mark.parametrize("change", [{"sides": 0}, {"sides": None}, {"face": "6"}, {"address": "1/x"}])
def test_a_damaged_die_is_located(export, verify, change):
    undone_step(export)["dice"][0].update(change)
    status, output = verify(export)

    assert status == 1
    assert ".dice[0]" in output or "1/1/1/hit/0/1/1 has no size" in output


def test_the_command_needs_no_database_and_says_when_there_is_no_file(export, tmp_path):
    (tmp_path / "export.json").write_text(json.dumps(export))
    found, missing = (
        subprocess.run(
            [*RPGCOMBAT, "verify", str(tmp_path / name), "--language", "en"],
            env={"RPGCOMBAT_DATA": str(tmp_path / "data"), "PYTHONUTF8": "1"},
            capture_output=True,
            text=True,
        )
        for name in ("export.json", "none.json")
    )

    assert (found.returncode, missing.returncode) == (0, 1)
    assert export["digest"] in found.stdout
    assert "none.json: Cannot read this file" in missing.stderr
    assert not list(tmp_path.rglob("*.sqlite3"))
