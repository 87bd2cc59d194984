"""The clock of several workers on one database."""

import signal
from concurrent.futures import ThreadPoolExecutor

from tests import rigged
from tests.servers import PATIENCE

from .visitors import Viewer, query, wait_until

COMBATS = 8
STAGE = f"""
from rpgcombat.community.models import Member
from tests.combats.parties import party
gm = Member.objects.create_user("Maëlle", is_gm=True)
print([party(gm, days_a_round=1) for _ in range({COMBATS})][-1].combat.log_url)
"""


def rounds(site):
    return query(site, "SELECT combat_id, round FROM combats_step WHERE kind = 'round' ORDER BY 1, 2")


def let_a_week_go_by(site):
    query(site, "UPDATE combats_combat SET deadline = '2020-01-01 00:00:00'")


def test_with_two_workers_and_kills_each_deadline_plays_one_round(new_site, database):
    site = new_site(database)
    log_url = site.run("shell", "--no-imports", "-c", STAGE).stdout.strip()
    combats = [pk for (pk,) in query(site, "SELECT id FROM combats_combat ORDER BY id")]

    site.start(rig=rigged.death_in_the_third_round_played)
    let_a_week_go_by(site)
    assert site.process.wait(PATIENCE) == -signal.SIGKILL
    assert len(rounds(site)) == 2

    other = site.twin()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda worker: worker.start(rig=rigged.eager_clock), (site, other)))
    wait_until(lambda: len(rounds(site)) >= COMBATS)
    assert rounds(site) == [(pk, 1) for pk in combats]

    with Viewer(other, log_url) as viewer:
        let_a_week_go_by(site)
        wait_until(lambda: len(rounds(site)) > COMBATS + 2)
        assert "Traceback" not in site.output
        site.stop(signal.SIGKILL)
        site.start()
        assert viewer.sees('"round":3')
    wait_until(lambda: len(rounds(site)) >= 2 * COMBATS)
    assert [worker.stop() for worker in (site, other)] == [0, 0]
    assert rounds(site) == [(pk, number) for pk in combats for number in (1, 2)]
    assert query(site, "SELECT DISTINCT pause FROM combats_combat") == [("silence",)]
    assert "Traceback" not in site.output + other.output
