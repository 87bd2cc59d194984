import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

FIGHT = str(Path(__file__).parents[2] / "benchmarks" / "four_against_three.toml")


def simulate(*args):
    call_command("simulate", *args, stdout=(out := StringIO()))
    return out.getvalue()


def test_json_counts_every_fight_and_a_seed_repeats_them(capsys):
    first, second = (json.loads(simulate(FIGHT, "--fights", "30", "--seed", "4", "--json")) for _ in range(2))
    assert list(first) == ["fights", "wins", "draws", "seconds"]
    assert list(first["wins"]) == ["party", "foes"]
    assert sum(first["wins"].values()) + first["draws"] == first["fights"] == 30
    assert first | {"seconds": 0} == second | {"seconds": 0}
    assert not capsys.readouterr().err  # no progress bar outside a terminal


def test_without_json_it_reports_in_words():
    assert "Chances de victoire, sur 5 combats" in simulate(FIGHT, "--fights", "5")
    english = simulate(FIGHT, "--fights", "1", "--language", "en")
    assert "Chances of winning, over 1 fight\n" in english
    assert "Guerrière" in english.partition("Risk of falling")[2]


@pytest.mark.parametrize("count", ["0", "-3", "many", "1.5", "9" * 20])
def test_a_bad_number_of_fights_is_refused(count):
    with pytest.raises(CommandError, match="not a number from 1"):
        simulate(FIGHT, f"--fights={count}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot read the file"),
        ("system = ", "not valid TOML"),
        ('system = "memtis"\nfighters = [{name = "A", side = "a"}]', "at least two sides"),
        (
            'system = "memtis"\nfighters = [{name = "A", side = "a", spells = ["Feu"]}]',
            "undefined spell 'Feu'",
        ),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, text, cause):
    if text:
        (tmp_path / "fight.toml").write_text(text)
    with pytest.raises(CommandError, match=cause):
        simulate(str(tmp_path / "fight.toml"))
