import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from combats.rulesets import files, publishing
from equipment.rulesets import Ruleset
from rpgcombat.rules.custom import documents
from rpgcombat.rules.custom.ruleset import Rules
from tests import rulesets

EXAMPLE = rulesets.FILES / "example.toml"


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr("combats.management.commands.ruleset.call_command", lambda *args, **options: None)

    def command(*args):
        try:
            call_command("ruleset", *map(str, args), "--language", "en")
        except SystemExit as stop:
            return stop.code, "".join(capsys.readouterr())
        return 0, "".join(capsys.readouterr())

    return command


def in_order(text):
    """Only the order of the top-level sections does not count."""
    return documents.write(dict(sorted(documents.read(text).items())))


def round_trip(text):
    rules = Rules(text)
    ruleset = files.take_in(rules, None).ruleset
    exported = files.exported(ruleset, ruleset.version)
    again = Rules(exported)
    assert in_order(exported) == in_order(text)
    assert not publishing.has_changes(files.take_in(again, None).ruleset)


@pytest.mark.parametrize("path", sorted(rulesets.FILES.rglob("*.toml")), ids=lambda path: path.stem)
def test_a_round_trip_changes_nothing(db, path):
    round_trip(path.read_text(encoding="utf-8"))


def test_five_thousand_rows_take_few_queries(db, django_assert_max_num_queries):
    rows = {f"Jutsu {number}": {"cout": str(number)} for number in range(5000)}
    with django_assert_max_num_queries(100):
        round_trip(documents.write(rulesets.document() | {"catalogue": {"technique": rows}}))


def test_check_needs_no_database_and_gives_each_mistake_with_its_place(run, tmp_path):
    assert run("check", EXAMPLE)[0] == 0
    text, path = EXAMPLE.read_text(encoding="utf-8"), tmp_path / "a.toml"
    path.write_text(text.replace("+ force", "+ forse"), encoding="utf-8")
    said = f"{path}: actions.attaque.values.degats: “forse” does not exist. Did you mean “force”?\n"
    assert run("check", path) == (1, said)
    path.write_text(text + '[[examples]]\naction = "attaque"\ndice = [9, 2]\nloses.pv = 8', encoding="utf-8")
    assert run("check", path) == (1, f"{path}: examples[1]: The target loses 7 PV, not 8.\n")
    assert run("check", tmp_path / "none.toml")[0] == 1


def test_a_known_name_becomes_the_draft_and_its_rows_wait(db, run, tmp_path):
    assert "version 1" in run("import", EXAMPLE)[1]
    path = tmp_path / "a.toml"
    path.write_text(
        run("export", "ninjas")[1].replace("1d8 + 1", "2d8") + "[catalogue.arme.Kunai]", encoding="utf-8"
    )
    assert "now the draft" in run("import", path)[1]
    assert "2d8" not in run("export", "Ninjas")[1]
    assert "version 2" in run("import", path, "--publish")[1]
    assert "changes nothing" in run("import", path, "--publish")[1]
    assert Ruleset.objects.get().rows.get(name="Katana").cells == {"degats": "2d8"}
    with pytest.raises(CommandError, match="This site has: Ninjas"):
        run("export", "Pirates")


def test_an_upload_never_replaces_a_draft_unasked(desk):
    def upload(content, **more):
        sent = {"import": "1", "file": SimpleUploadedFile("a.toml", content), **more}
        return desk.client.post("/rulesets/", sent, follow=True).text

    desk.send("stats", ("stats.0.label", "Vigueur"))
    assert "not a valid TOML file" in upload(b"\x89PNG")
    assert "tick the box" in upload(EXAMPLE.read_bytes())
    assert "vigueur" in desk.document["stats"]
    assert "changes nothing" in upload(EXAMPLE.read_bytes(), replace="on")
