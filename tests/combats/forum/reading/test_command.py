import json
import os
import subprocess
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from combats.forum.reading.reader import MAX_BYTES
from rpgcombat.rules import scenario_runs
from tests.servers import RPGCOMBAT

from .pastes import POSTS, cases_in

CASES = [*cases_in(POSTS / "cases.toml"), *cases_in(POSTS / "layouts.toml")]
ATTACK = [{"by": "Éléonore", "do": "attack", "target": "Loup A"}]


@pytest.fixture
def run(tmp_path):
    def read(content, name="posts.txt", scenario="roster.toml"):
        file, out = tmp_path / name, StringIO()
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("read", POSTS / scenario, file, language="en", stdout=out)
        return json.loads(out.getvalue())

    return read


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_cases(run, case):
    printed = run(case["html"], "posts.html") if "html" in case else run(case["text"])
    assert printed["actions"] == case["actions"]
    assert bool(printed["questions"]) == case.get("asks", False)


def test_a_question_has_its_line_and_answers(run):
    assert run("Éléonore attaque → Loup")["questions"] == [
        {
            "by": "Éléonore",
            "line": "Éléonore attaque → Loup",
            "question": "Which target is meant?",
            "answers": [ATTACK, [ATTACK[0] | {"target": "Loup B"}]],
        }
    ]


def test_the_actions_can_be_played_as_a_scenarios(run):
    actions = run("Aude avance, attaque Loup B ×2, va en position 0", scenario="memtis.toml")["actions"]
    assert actions[::3] == [{"by": "Aude", "do": "move", "to": 1}, {"by": "Aude", "do": "move", "to": 0}]
    tables = "".join(
        "\n[[rounds.actions]]\n" + "\n".join(f"{key} = {json.dumps(value)}" for key, value in action.items())
        for action in actions
    )
    scenario = scenario_runs.parse(f"{(POSTS / 'memtis.toml').read_text(encoding='utf-8')}[[rounds]]{tables}")
    assert [action.do for action in scenario.plans()[0].actions[1]] == ["move", "attack", "attack", "move"]


def test_a_defence_is_printed_apart_from_the_actions(run):
    printed = run("Aude recule, défense : parade", scenario="memtis.toml")
    assert printed["actions"] == [{"by": "Aude", "do": "move", "to": -1}]
    assert printed["defences"] == [{"by": "Aude", "defence": "parry"}]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(run, encoding):
    assert run("Éléonore attaque -> Loup A\r\n".encode(encoding))["actions"] == ATTACK


def test_the_limit_is_read_and_one_byte_more_is_refused(run):
    full = "\nÉléonore attaque → Loup A".encode().rjust(MAX_BYTES)
    assert run(full)["actions"] == ATTACK
    with pytest.raises(CommandError, match="the limit is 2 MB"):
        run(b" " + full)


def test_what_cannot_be_read_is_named(run, tmp_path):
    with pytest.raises(CommandError, match=r"nowhere\.toml: cannot read"):
        run("", scenario="nowhere.toml")
    with pytest.raises(CommandError, match=r"nowhere\.txt: No such file"):
        call_command("read", POSTS / "roster.toml", tmp_path / "nowhere.txt")
    with pytest.raises(CommandError, match="not text"):
        run(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "shot.png")


def test_it_needs_no_data_folder(tmp_path):
    (file := tmp_path / "post.txt").write_text("Éléonore attaque → Loup A", encoding="utf-8")
    env = os.environ | {
        "RPGCOMBAT_DATA": str(tmp_path / "data"),
        "DJANGO_SETTINGS_MODULE": "rpgcombat.settings",
    }
    done = subprocess.run([*RPGCOMBAT, "read", POSTS / "roster.toml", file], env=env, capture_output=True)
    assert json.loads(done.stdout) == {"actions": ATTACK, "questions": []}
    assert not (tmp_path / "data").exists()
