"""All of docs/deployment.md at once: nginx with HTTPS, before two workers on PostgreSQL and Redis.

The tests share one site, and each has a combat of its own.
"""

import json
import re
import shlex
import subprocess
import zipfile
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed

from combats.live.feed import WITHDRAWN
from tests import rigged
from tests.nginx import SITE, in_front_of, needs_nginx
from tests.servers import PATIENCE, ROOT, RPGCOMBAT, Server
from tests.services import Redis

from .conftest import running
from .staging import PASSWORD

pytestmark = needs_nginx


@pytest.fixture(scope="module")
def redis():
    yield from running(Redis())


@pytest.fixture(scope="module")
def site(postgresql, redis, tmp_path_factory):
    env = {"RPGCOMBAT_URL": SITE, "REDIS_URL": redis.url}
    return Server(tmp_path_factory.mktemp("whole") / "site", env, postgresql=postgresql.url)


@pytest.fixture(scope="module")
def staged(site):
    done = site.run("shell", "--no-imports", "-c", "from tests.hosting.staging import stage; stage()")
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def nginx(site, staged):
    """Its workers never check the database by themselves, so a push from the other one came through Redis."""
    with ExitStack() as stack:
        for worker in (site, site.twin()):
            stack.callback(worker.start(rig=rigged.no_database_check).stop)
        yield stack.enter_context(in_front_of(site))
    assert not any("Traceback" in one.output or "Redis does not" in one.output for one in site.workers)


@pytest.fixture(scope="module")
def gm(nginx):
    return signed_in(nginx, "maelle")


def signed_in(nginx, name):
    visitor = nginx.visitor()
    assert visitor.submit("/sign-in/", {"username": name, "password": PASSWORD}).status == 302
    return visitor


def wait_for(socket, wanted):
    while not wanted(pushed := json.loads(socket.recv(PATIENCE))):
        pass
    return pushed


def closing_code(socket):
    """It must get nothing before it is closed."""
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(PATIENCE)
    return closed.value.rcvd.code


def test_signing_out_then_being_shut_out_ends_every_access_and_the_combat_goes_on(nginx, staged, gm):
    pages, account = staged["left"], f"/members/{staged['leaver']}/"
    staff, laptop, phone = (signed_in(nginx, name) for name in ("staff", "zoe", "Zoé"))
    with nginx.socket(pages["gm"], laptop) as on_laptop, nginx.socket(pages["gm"], phone) as on_phone:
        revision = json.loads(on_laptop.recv(PATIENCE))["revision"]
        assert laptop.post("/sign-out/").status == 302
        assert (
            phone.post(pages["gm"] + "tools/narrate/", {"revision": revision, "text": "Adieu."}).status == 302
        )
        assert closing_code(on_laptop) == WITHDRAWN
        wait_for(on_phone, lambda pushed: "Adieu." in str(pushed))

        with nginx.socket(pages["player"], phone) as as_player:
            as_player.recv(PATIENCE)
            assert staff.post(account, {"username": "Zoé", "role": "gm"}).status == 302
            assert gm.get(pages["gm"]).status == 403
            staff.post(account + "handover/", {"combats": pages["id"], "heir": staged["gm"]})
            assert gm.get(pages["gm"]).status == 200
            assert (closing_code(on_phone), closing_code(as_player)) == (WITHDRAWN, WITHDRAWN)
    assert phone.get(pages["gm"]).status == 302
    assert phone.post(pages["player"], {"round": 1, "queued": 0, "action": "wait"}).status == 404
    again = phone.submit("/sign-in/", {"username": "zoe", "password": PASSWORD})
    assert "do not match an open account" in again.text


def test_a_player_is_asked_for_a_defence_and_the_gm_sees_the_round_end(nginx, staged, gm):
    pages, player = staged["defence"], nginx.visitor()
    with nginx.socket(pages["gm"], gm) as dashboard, nginx.socket(pages["player"], player) as page:
        revision = json.loads(dashboard.recv(PATIENCE))["revision"]
        panels = json.loads(page.recv(PATIENCE))["panels"]
        assert gm.post(pages["gm"] + "resolve/", {"revision": revision}).status == 302
        assert wait_for(page, lambda pushed: pushed.get("panels", panels) != panels)["round"] == 1
        question = player.get(pages["player"]).text
        answer = {name: re.search(f'name="{name}" value="(.*?)"', question)[1] for name in ("step", "choice")}
        assert player.post(pages["player"] + "answer/", answer).status == 302
        for socket in (dashboard, page):
            wait_for(socket, lambda pushed: pushed.get("round") == 2)
    assert player.post(pages["player"] + "answer/", answer).status == 422


def test_the_simulators_figures_come_through_to_the_last(staged, gm):
    with gm.stream(staged["skirmish"]["gm"] + "simulation/run/") as response:
        lines = [json.loads(line) for line in response]
    assert (lines[-1]["done"], "Brann" in lines[-1]["html"]) == (True, True)


def test_the_simulators_figures_come_as_they_are_found_and_stop_at_sign_out(nginx, staged):
    gm = signed_in(nginx, "maelle")
    with gm.stream(staged["siege"]["gm"] + "simulation/run/") as response:
        first = json.loads(response.readline())
        assert (first["done"], first["fights"] > 0) == (False, True)
        assert gm.post("/sign-out/").status == 302
        *_, last = map(json.loads, response)
    assert last == {"done": True, "status": "This page no longer has access to the combat."}


def test_the_shell_function_gives_the_variables_and_keeps_the_folder(site, staged, tmp_path):
    manual = (ROOT / "docs/deployment.md").read_text()
    function = re.search(r"^rpgcombat\(\).*?^\)", manual, re.DOTALL | re.MULTILINE)[0]
    variables = {name: site.env[name] for name in ("RPGCOMBAT_DATA", "DATABASE_URL")}
    (tmp_path / "env").write_text("".join(f"{name}='{value}'\n" for name, value in variables.items()))
    for documented, ours in {
        "/etc/rpgcombat.env": "./env",
        "runuser -u rpgcombat --": "",  # only root may
        "/opt/rpgcombat/bin/rpgcombat": shlex.join(RPGCOMBAT),
    }.items():
        assert documented in function
        function = function.replace(documented, ours)
    others = {name: value for name, value in site.env.items() if name not in variables}
    script = f"{function}\nrpgcombat backup 'my forum.zip'"
    subprocess.run(["sh", "-c", script], cwd=tmp_path, env=others, check=True, timeout=PATIENCE)
    with zipfile.ZipFile(tmp_path / "my forum.zip") as backup:
        assert any(b"Les loups du col" in backup.read(name) for name in backup.namelist())
