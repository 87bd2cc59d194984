"""Notices, from real workers."""

import signal

from tests import rigged
from tests.servers import Server
from tests.stand_ins import StandIn, hang

from .visitors import GM, query, wait_until


def test_a_hanging_host_holds_nothing_up_and_a_killed_worker_loses_no_notice(new_site, database):
    site = new_site(database, demo=True)
    with StandIn() as service:
        site.env |= service.env
        gm, channel, phone = GM(site), service.channel(), service.phone()
        site.start(rig=rigged.patient_courier)
        token = gm.sign_in().pages["player"].split("/")[2]
        assert gm.ask(gm.pages["gm"] + "discord/", {"address": channel.address}).status == 302
        assert gm.ask(f"/notices/for/{token}/subscribe/", phone.fields).status == 204

        channel.faults.append(hang)
        gm.do("resolve")
        phone.wait_for("It is your turn, in round 2.")
        wait_until(lambda: channel.calls)
        wait_until(lambda: query(site, "SELECT 1 FROM combats_destination WHERE delivered_at IS NOT NULL"))
        ((lease,),) = query(site, "SELECT lease FROM combats_destination WHERE service = 'discord'")
        other = site.twin().start(rig=rigged.patient_courier)
        site.stop(signal.SIGKILL)
        # As if the dead worker's lease had run out.
        query(site, f"UPDATE combats_destination SET free_at = '2000-01-01' WHERE lease = '{lease}'")
        channel.wait_for("Les résultats du tour 1")

        site.start(rig=rigged.patient_courier)
        gm.do("resolve")
        channel.wait_for("Les résultats du tour 2")
        phone.wait_for("round 3")
        assert (len(channel.messages), len(phone.messages), len(phone.senders)) == (2, 2, 1)

        channel.faults.append(hang)
        gm.do("resolve")
        wait_until(lambda: channel.calls == 4)
        for worker in (site, other):
            assert worker.stop() == 0
            assert "Traceback" not in worker.output
            assert "Zz-" not in worker.output


def test_a_bad_list_of_hosts_is_explained(tmp_path):
    site = Server(tmp_path / "site", {"RPGCOMBAT_NOTICE_HOSTS": "a.example, *"}, migrated=False)
    done = site.run("check", check=False)
    assert done.returncode == 1
    assert "RPGCOMBAT_NOTICE_HOSTS must list hosts, such as push.example.org, not '*'" in done.stderr
