"""A real server whose disk is full, and real servers that back themselves up."""

import resource
from contextlib import suppress

import psutil
import pytest
from filelock import ReadWriteLock

from rpgcombat.backups import archive
from tests import rigged
from tests.hosting.visitors import GM, Viewer, wait_until

pytestmark = pytest.mark.sqlite_only


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux changes another process's limits")
def test_a_site_starts_on_a_full_disk_is_read_and_recovers(new_site):
    site = new_site(demo=True)
    gm = GM(site)
    site.start(rig=rigged.already_migrated)
    gm.sign_in()
    site.stop()

    site.start(rig=rigged.full_disk)
    assert "nothing can be saved until this is mended: disk full" in site.output
    with Viewer(site, gm.pages["player"]) as player:
        assert [gm.ask(path).status for path in ("/", gm.pages["gm"], gm.pages["log"])] == [200] * 3
        assert [gm.ask("/health/").text for _ in range(3)] == ["disk full\n"] * 3
        for text in ("Trop tôt.", "Trop tôt.", "x" * 200_000):  # the last is met by Daphne's temporary file
            refusal = gm.press("tools/narrate", text=text)
            assert (refusal.status, "disk is full. Nothing was saved." in refusal.text) == (503, True)

        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        wait_until(lambda: gm.ask("/health/").status == 200)
        gm.narrate("Enfin.")
        assert player.sees("Enfin.")
    assert "Trop tôt" not in gm.look()
    assert [site.output.count(line) for line in ("Traceback", "A request failed", "/health/")] == [0, 1, 1]


def test_a_server_clears_a_killed_draft_and_backs_itself_up(new_site):
    site = new_site()
    del site.env["RPGCOMBAT_DAILY_BACKUPS"]
    (folder := site.data / "backups").mkdir()
    (folder / ".daily-20200101-030000.zip.x.rpgcombat-draft").write_text("Half")
    site.start(rig=rigged.eager_backups)
    wait_until(lambda: list(folder.glob("daily-*")))
    assert site.stop() == 0
    (made,) = folder.iterdir()
    with archive.opened(made) as backup:
        assert backup.manifest.tables["auth_permission"].rows


def test_a_stop_does_not_wait_for_a_backup_that_gets_no_time_on_the_processor(new_site):
    site = new_site()
    site.forks = False  # a fork skips most of what Python does at its end
    del site.env["RPGCOMBAT_DAILY_BACKUPS"]
    with ReadWriteLock(site.data / "migrating.lock").write_lock():  # so that it cannot have finished
        site.start(rig=rigged.eager_backups)
        server = psutil.Process(site.process.pid)
        wait_until(server.children)
        (backup,) = server.children()
        wait_until(lambda: backup.num_threads() > 1)  # it now handles SIGTERM
        backup.suspend()
        try:
            assert (site.stop(), "backup" in site.output) == (0, False)
        finally:
            with suppress(psutil.NoSuchProcess):
                backup.kill()
