from functools import partial

import pytest
from django.core.management import CommandError, call_command

from characters.models import Character
from rpgcombat.community.models import Forum
from tests.servers import Server

from .files import load, sheet


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "fiches.csv"
    path.write_bytes("Nom;Niveau\nÉloïse;3\n".encode("cp1252"))
    return path


@pytest.fixture
def command(db, monkeypatch):
    """SQLite cannot migrate inside a test's transaction."""
    monkeypatch.setattr("characters.spreadsheets.command.call_command", lambda *args, **options: None)
    return lambda *args: call_command(*map(str, args), "--language", "en")


def test_a_new_database_is_migrated_first(file, tmp_path):
    rpgcombat = partial(Server(tmp_path / "new", migrated=False, postgresql="").run, check=False)
    first = rpgcombat("export", "paliers-monsters", "--language", "en")
    assert f"no site in {tmp_path / 'new'}, so a new one was just created there" in first.stderr
    assert "Loup," in first.stdout
    assert rpgcombat("import", "paliers-characters", file).returncode == 0
    later = rpgcombat("export", "paliers-characters")
    assert later.stdout.splitlines()[1].startswith("Éloïse;;3;")
    assert later.stderr == ""
    assert rpgcombat("import", "paliers-tiers", file).returncode == 1


def test_a_dry_run_only_previews(command, file, capsys):
    command("import", "paliers-characters", file, "--dry-run")
    assert "+ Éloïse\n    Level: 3\n" in capsys.readouterr().out
    assert not Character.objects.filter(name="Éloïse").exists()


def test_errors_fail_the_command(command, file, capsys):
    file.write_text("Nom;Niveau\nAude;x")
    with pytest.raises(CommandError, match="Nothing was imported"):
        command("import", "paliers-characters", file, "--dry-run")
    assert "Row 2, column B (Niveau)" in capsys.readouterr().err


def test_only_the_first_hundred_errors_are_printed(command, file, capsys):
    file.write_text("Nom\n" + "Aude\n" * 150)
    with pytest.raises(CommandError):
        command("import", "paliers-characters", file)
    *errors, last = capsys.readouterr().err.splitlines()
    assert (len(errors), last) == (100, "There may be more errors. Correct these first.")


def test_a_missing_file_or_an_unknown_kind_is_explained(command, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        command("import", "paliers-characters", tmp_path / "none.csv")
    with pytest.raises(CommandError, match="paliers-characters"):
        command("export", "characters")


def test_an_export_can_go_to_a_workbook(command, tmp_path):
    load("Nom;Niveau\nÉloïse;3")
    command("export", "paliers-characters", "--output", tmp_path / "out.xlsx")
    Character.objects.filter(name="Éloïse").delete()
    command("import", "paliers-characters", tmp_path / "out.xlsx")
    assert sheet().level == 3


def test_the_commands_serve_a_system_that_the_forum_does_not_play(command, file, capsys):
    Forum(systems=["memtis"]).save()
    command("import", "paliers-characters", file)
    command("export", "paliers-characters")
    assert "Éloïse,,3," in capsys.readouterr().out
