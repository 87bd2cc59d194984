"""Several workers, and what becomes of them when Redis or PostgreSQL goes away."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from combats.live.feed import CHECK_SECONDS
from tests import rigged

from .visitors import GM, Viewer, query, wait_until


def test_a_player_on_one_worker_sees_through_redis_what_the_gm_does_on_another(new_site, redis):
    site = new_site("postgresql", redis=redis, demo=True)
    gm, other, cut_off = GM(site), site.twin(), site.twin()
    del cut_off.env["REDIS_URL"]
    for worker in (site, other, cut_off):
        worker.start(rig=rigged.no_database_check)
    page = gm.sign_in().pages["player"]
    # A feed reads once more just after it starts. That is over when a second viewer has been served.
    with Viewer(other, page) as player, Viewer(cut_off, page) as control, Viewer(cut_off, page):
        for words in ("Un loup hurle.", "Un autre répond."):
            gm.narrate(words)
            assert player.sees(words)
        gm.do("resolve")
        assert player.sees('"round":2')
        assert not control.sees("Un loup hurle.", within=CHECK_SECONDS + 1)
    for worker in site.workers:
        assert worker.stop() == 0
        assert "WARNING" not in worker.output
        assert "Traceback" not in worker.output


@pytest.mark.parametrize(("fail", "recover"), [("stop", "start"), ("freeze", "thaw")])
def test_play_goes_on_without_redis_and_pushes_come_back_with_it(new_site, redis, fail, recover):
    site = new_site("postgresql", redis=redis, demo=True)
    gm = GM(site)
    site.start(rig=rigged.no_database_check)
    usual, unchecked = site.twin().start(), site.twin().start(rig=rigged.no_database_check)
    page = gm.sign_in().pages["player"]
    with Viewer(site, page) as beside, Viewer(usual, page) as checking, Viewer(unchecked, page) as listening:
        gm.narrate("Avant.")
        assert all(viewer.sees("Avant.") for viewer in (beside, checking, listening))

        getattr(redis, fail)()
        wait_until(lambda: "Redis does not answer" in unchecked.output)
        for words in ("Pendant.", "Encore."):
            gm.narrate(words)
            assert beside.sees(words)
            assert checking.sees(words)
        with Viewer(usual, page) as newcomer:
            gm.narrate("Toujours.")
            assert newcomer.sees("Toujours.")

        getattr(redis, recover)()
        assert listening.sees("Toujours.")
        wait_until(lambda: "Redis answers again" in unchecked.output)
        gm.narrate("Après.")
        assert listening.sees("Après.")
    assert unchecked.output.count("Redis does not answer") == 1


def test_a_worker_starts_and_stops_while_redis_hangs(new_site, redis):
    site = new_site(redis=redis, demo=True)
    redis.freeze()
    gm = GM(site)
    site.start()
    with Viewer(site, gm.sign_in().pages["log"]) as viewer:
        gm.narrate("Seul.")
        assert viewer.sees("Seul.")
        assert site.stop() == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["shut down", "crashed"])
def test_the_first_action_after_a_restart_of_postgresql_succeeds(own_postgresql, new_site, how):
    site = new_site("postgresql", service="own_postgresql")
    gm = GM(site)
    site.start()
    gm.sign_in().narrate("Avant.")

    def a_crowd_fills_the_pool():
        with ThreadPoolExecutor(20) as crowd:
            list(crowd.map(lambda _: gm.look(), range(40)))
        return query(site, "SELECT count(*) FROM pg_stat_activity WHERE usename = 'site'")[0][0] > 7

    wait_until(a_crowd_fills_the_pool)  # with connections that the restart will kill
    own_postgresql.stop(how)
    own_postgresql.start()
    gm.narrate("Après.")
    assert "Avant." in gm.look()


def test_an_open_page_outlives_an_outage_of_postgresql(own_postgresql, new_site):
    site = new_site("postgresql", service="own_postgresql")
    gm = GM(site)
    site.start()
    with Viewer(site, gm.sign_in().pages["player"]) as player:
        own_postgresql.stop()
        wait_until(lambda: "reconnection attempt" in site.output)  # the pool has given up
        own_postgresql.start()
        gm.narrate("Après.")
        assert player.sees("Après.")


def test_workers_that_start_together_migrate_and_install_once(new_site, database):
    site = new_site(database, migrated=False)
    workers = [site, site.twin(), site.twin()]
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(lambda worker: worker.start(), workers))
    alone = new_site(database)
    for table in ("django_migrations", "auth_permission", "characters_character", "equipment_palierstier"):
        count = f"SELECT count(*) FROM {table}"
        assert query(site, count) == query(alone, count) != [(0,)]
    assert not (site.data / "backups").exists()


def at_once(site, act, count=50):
    barrier = threading.Barrier(count)

    def when_all_are_ready(number):
        barrier.wait()
        return act(number, site.workers[number % len(site.workers)]).status

    with ThreadPoolExecutor(count) as pool:
        return sorted(pool.map(when_all_are_ready, range(count)))


def test_fifty_writers_on_one_combat_lose_nothing_and_double_nothing(new_site, database):
    site = new_site(database, demo=True)
    gm = GM(site)
    site.start().twin().start()
    before = gm.sign_in().revision
    tokens = query(site, "SELECT token FROM combats_seat WHERE combat_id = 1 AND for_player")
    query(site, "DELETE FROM combats_declaration")

    def declare(number, worker):
        (token,) = tokens[number % len(tokens)]
        return gm.ask(f"/play/{token}/", {"round": 1, "queued": 0, "action": "wait"}, worker)

    assert at_once(site, declare) == [302] * 50
    gm.look()
    assert gm.revision == before + 50
    assert sorted(query(site, "SELECT rank FROM combats_declaration")) == [
        (rank + 1,) for rank in range(len(tokens))
    ]

    assert at_once(site, lambda number, worker: gm.press("resolve", worker)) == [204] + [409] * 49
    assert query(site, "SELECT round FROM combats_step WHERE kind = 'round'") == [(1,)]
    assert not any("Traceback" in worker.output for worker in site.workers)
