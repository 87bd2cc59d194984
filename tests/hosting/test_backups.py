"""`backup` and `restore`, as a host runs them."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from rpgcombat.backups.archive import MANIFEST
from rpgcombat.community.look import files
from tests import rigged
from tests.guards.visitor import Visitor
from tests.servers import ROOT, Server

from .visitors import GM, query, wait_until

WORDS = "Éléonore dit « 100 % sûr » \\ 🐺"
PORTRAIT = bytes(range(256))
LOGO, BANNER = "a" * 32, "b" * 32


def members(file):
    with ZipFile(file) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def contents(site):
    """All that the site holds, as a new backup shows it."""
    site.run("backup", file := site.data.parent / "contents.zip")
    found = members(file)
    manifest = json.loads(found.pop(MANIFEST))
    for name, table in manifest["tables"].items():
        rows = map(json.loads, found.pop(f"tables/{name}.jsonl").splitlines())
        found[name] = {row[0]: dict(zip(table["columns"], row, strict=True)) for row in rows}
    return found | {"migrations": manifest["migrations"]}


def page_of(gm):
    return re.sub(r"data-since>[^<]*", "", gm.look())  # "2 minutes"


def upload(site, name):
    (file := site.data / "uploads" / name).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(PORTRAIT)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The GM of a site on SQLite, a round later; and its backup."""
    site = Server(tmp_path_factory.mktemp("played") / "site", postgresql="")
    gm = GM(site)
    for name in ("portraits/Éléonore.png", files.path_of(LOGO), files.path_of(BANNER)):
        upload(site, name)
    query(site, f"UPDATE community_forum SET logo = '{LOGO}'")
    query(site, f"UPDATE combats_combat SET banner = '{BANNER}'")
    with site:
        gm.sign_in().narrate(WORDS)
        gm.do("resolve")
        gm.page = page_of(gm)
    query(site, "UPDATE combats_combat SET created_at = '2024-03-31 00:59:59.123456'")
    gm.backup = site.data.parent / "forum.zip"
    site.run("backup", gm.backup)
    return gm


def test_a_site_moves_to_postgresql_and_back_unchanged_and_is_played_on(played, new_site):
    large, small = new_site("postgresql"), new_site(migrated=False)
    query(large, "CREATE TABLE neighbour AS SELECT 7")
    large.run("restore", played.backup)  # over the starter rows, which need no --replace
    assert contents(large) == contents(played.site)
    assert query(large, "SELECT name FROM equipment_ruleset WHERE newest_id IS NOT NULL") == [("Ninjas",)]
    assert query(large, "SELECT * FROM neighbour") == [(7,)]
    ((created,),) = query(large, "SELECT DISTINCT created_at AT TIME ZONE 'UTC' FROM combats_combat")
    assert str(created) == "2024-03-31 00:59:59.123456"

    gm = played.at(large.start())
    assert page_of(gm) == played.page  # and still signed in
    gm.narrate("Sur PostgreSQL.")
    large.run("demo")  # new rows in most tables: their sequences must have moved on
    large.run("backup", file := large.data.parent / "back.zip")

    small.run("restore", file)
    assert contents(small) == contents(large)
    gm = gm.at(small.start())
    assert "Sur PostgreSQL." in gm.look()
    gm.do("resolve")
    assert (small.data / "uploads/portraits/Éléonore.png").read_bytes() == PORTRAIT
    for name in (LOGO, BANNER):
        assert name in gm.ask(gm.pages["log"]).text
        assert Visitor(small.port).get(files.url_of(name)).content == PORTRAIT
    assert {one.stat().st_mode & 0o777 for one in (file, small.data / "secret-key")} == {0o600}


def test_postgresql_keeps_the_order_of_a_fighters_spells_and_items(played, new_site):
    def menus(site):
        # Not by id alone, since a toss decides who joins the demo's duel first.
        profiles = "combats_profile p JOIN combats_seat s ON s.id = p.seat_id"
        rows = query(
            site, f"SELECT CAST(content AS text) FROM {profiles} ORDER BY combat_id, character_id, p.id"
        )
        return [list(json.loads(text).get(part, ())) for (text,) in rows for part in ("spells", "items")]

    site = new_site("postgresql", demo=True)
    assert menus(site) == menus(played.site)
    assert any(menu != sorted(menu, key=lambda key: (len(key), key)) for menu in menus(site))  # jsonb's order


def test_postgresql_restores_the_json_of_format_1_letter_for_letter(new_site):
    backup, site = ROOT / "tests/frozen/format-1.zip", new_site("postgresql")
    site.run("restore", backup)
    found = members(backup)
    column = json.loads(found[MANIFEST])["tables"]["characters_change"]["columns"].index("differences")
    rows = next(content for name, content in found.items() if "characters_change" in name)
    stored = [json.loads(row)[column] for row in rows.splitlines()]
    assert query(site, "SELECT differences FROM characters_change ORDER BY id") == [(one,) for one in stored]
    assert any("\\u00" in one for one in stored)  # which jsonb would rewrite


def test_a_backup_made_during_play_shows_one_instant(new_site, database):
    site = new_site(database, demo=True)
    gm, file, paused = GM(site), site.data.parent / "forum.zip", site.data / rigged.PAUSED
    site.start()
    gm.sign_in().narrate("Avant.")
    ((before,),) = query(site, "SELECT head_id FROM combats_combat WHERE id = 1")

    with ThreadPoolExecutor() as pool:
        backup = pool.submit(site.run, "backup", file, rig=rigged.pauses_before_combats_and_steps)
        for words in ("Pendant.", "Encore."):
            wait_until(lambda: paused.exists() or backup.done())
            assert paused.exists(), backup.result()
            gm.narrate(words)
            paused.unlink()
        backup.result()
    found = members(file)
    columns = json.loads(found[MANIFEST])["tables"]["combats_combat"]["columns"]
    head = json.loads(found["tables/combats_combat.jsonl"].splitlines()[0])[columns.index("head_id")]
    last = json.loads(found["tables/combats_step.jsonl"].splitlines()[-1])[0]
    assert head == last == before
    assert query(site, f"SELECT count(*) FROM combats_step WHERE id > {before}") == [(2,)]


def test_data_is_overwritten_only_when_asked_and_stopped_and_is_kept(played, new_site, database):
    site = new_site(database)
    site.run("createsuperuser", "--no-input", "--username", "Zoé")
    before = contents(site)
    assert "Add --replace" in refusal(site, "restore", played.backup)
    assert contents(site) == before
    with site:
        assert "The site is running" in refusal(site, "restore", played.backup, "--replace")

    upload(site, "old.png")
    said = site.run("restore", played.backup, "--replace").stdout
    assert contents(site) == contents(played.site)
    (kept,) = (site.data / "backups").iterdir()
    assert str(kept) in said
    assert "Zoé" in members(kept)["tables/community_member.jsonl"].decode()
    assert members(kept)["uploads/old.png"] == PORTRAIT


def refusal(site, *args):
    done = site.run(*args, check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def edited(file, name, edit, folder):
    with ZipFile(copy := folder / "edited.zip", "w") as zipped:
        for member, content in members(file).items():
            zipped.writestr(member, edit(content) if member == name else content)
    return copy


def test_a_restore_that_fails_half_way_leaves_the_site_as_it_was(played, new_site, database, tmp_path):
    site = new_site(database, demo=True)
    upload(site, "old.png")
    before = contents(site)
    faults = [
        ("tables/combats_step.jsonl", lambda rows: rows.partition(b"\n")[2], "rows instead of"),
        ("tables/combats_step.jsonl", lambda rows: rows + rows, "Cannot restore the table combats_step"),
        ("tables/community_member.jsonl", lambda rows: b"[9" + rows[1:], "foreign key"),
    ]
    for name, edit, cause in faults:
        said = refusal(site, "restore", edited(played.backup, name, edit, tmp_path), "--replace")
        assert cause in said
        assert said.endswith("Nothing was changed.\n")
    assert contents(site) == before
    assert not [*site.data.glob("backups/*"), *site.data.glob(".restoring*")]


@pytest.fixture(scope="module")
def older(played, tmp_path_factory):
    """The same site, as a release without the later migrations would have had it."""
    site = Server(tmp_path_factory.mktemp("older") / "site", migrated=False, postgresql="")
    shutil.copytree(played.site.data, site.data)
    # Every combat had a GM then, and the demo's duel has none.
    query(
        site, "UPDATE combats_combat SET gm_id = (SELECT max(gm_id) FROM combats_combat) WHERE gm_id IS NULL"
    )
    for app in ("combats", "equipment", "admin"):
        site.run("migrate", app, "0001")
    site.run("backup", file := site.data.parent / "older.zip")
    return file


def test_a_backup_of_an_older_release_is_migrated_and_played_on(played, older, new_site, database):
    site = new_site(database, migrated=False)
    site.run("restore", older)
    site.run("migrate", "--check")
    ((applied,),) = query(site, "SELECT count(*) FROM django_migrations")
    assert applied > len(json.loads(members(older)[MANIFEST])["migrations"])
    starter = "SELECT count(*) FROM equipment_memtisspell"
    assert query(site, starter) == query(played.site, starter) != [(0,)]
    gm = played.at(site.start())
    assert page_of(gm) == played.page
    gm.do("resolve")


def test_a_damaged_sqlite_file_is_set_aside(played, new_site):
    site = new_site()
    (site.data / "rpgcombat.sqlite3").write_text(junk := "not a database, " * 100)
    assert "Add --replace" in refusal(site, "restore", played.backup)
    site.run("restore", played.backup, "--replace")
    assert contents(site) == contents(played.site)
    (aside,) = site.data.glob("backups/damaged-*/rpgcombat.sqlite3")
    assert aside.read_text() == junk


def test_there_is_no_backup_of_the_wrong_folder(new_site, tmp_path):
    assert "no site to back up" in refusal(new_site(migrated=False), "backup", tmp_path / "forum.zip")
    assert not list(tmp_path.iterdir())


def test_serve_backs_up_before_it_migrates_and_only_then(new_site, database):
    site = new_site(database)
    site.run("migrate", "admin", "0001")
    shutil.rmtree(site.data / "backups")
    before = contents(site)
    site.run("migrate", "--plan")
    assert not (site.data / "backups").exists()
    with site:
        (kept,) = (site.data / "backups").iterdir()
        assert str(kept) in site.output
    assert json.loads(members(kept)[MANIFEST])["migrations"] == before["migrations"]
    site.run("migrate")
    assert list((site.data / "backups").iterdir()) == [kept]


def test_nothing_is_migrated_if_the_backup_fails(new_site):
    site = new_site()
    (site.data / "backups").write_text("in the way")
    assert "so it was not migrated" in refusal(site, "migrate", "admin", "0001")
    site.run("migrate", "--check")


def test_after_going_back_a_release_serve_refuses_and_a_restore_mends_it(played, new_site, database):
    site = new_site(database)
    query(
        site, "INSERT INTO django_migrations (app, name, applied) VALUES ('combats', '9999_x', '2030-01-01')"
    )
    query(site, "CREATE TABLE combats_later (id integer, combat_id bigint REFERENCES combats_combat (id))")
    assert "A newer rpgcombat has migrated this database" in refusal(site, "serve", "--port", "0")
    site.run("restore", played.backup)
    assert contents(site) == contents(played.site)
