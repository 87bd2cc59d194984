"""What the nginx recipe of docs/deployment.md lets through, refuses and logs."""

import json
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.guards.visitor import PATIENCE, Visitor
from tests.nginx import HOST, SITE, in_front_of, needs_nginx
from tests.servers import Server

PASSWORD = "un très bon secret"

pytestmark = needs_nginx


@pytest.fixture
def nginx(tmp_path):
    with Server(tmp_path / "site", {"RPGCOMBAT_URL": SITE}) as server, in_front_of(server) as proxy:
        yield proxy


def test_a_round_is_resolved_and_pushed_and_no_link_is_logged(nginx):
    demo = nginx.server.add_demo()
    combat, gm, player = demo["combats"][0], nginx.visitor(), nginx.visitor()
    upgrade = Visitor(nginx.http, f"http://{HOST}").get(combat["player"])
    assert (upgrade.status, upgrade.headers["Location"]) == (301, SITE + combat["player"])
    assert gm.submit(demo["sign_in"]).status == 302
    assert gm.cookies["sessionid"]["secure"]
    assert player.get(combat["player"]).status == 200

    with nginx.socket(combat["gm"], gm) as dashboard, nginx.socket(combat["player"], player) as page:
        revision = json.loads(dashboard.recv(PATIENCE))["revision"]
        assert json.loads(page.recv(PATIENCE))["round"] == 1
        assert gm.post(combat["gm"] + "resolve/", {"revision": revision}).status == 302
        while json.loads(page.recv(PATIENCE)).get("round") != 2:
            pass

    nginx.server.stop()
    assert player.get(combat["player"]).status == 502
    assert player.get("/health/").status == 502  # by now the request before it has been logged
    logs = nginx.logs + nginx.server.output
    assert "GET /play 502" in logs
    assert not [path for path in (demo["sign_in"], combat["player"]) if path.split("/")[2] in logs]


def test_signing_in_works_and_a_forged_address_buys_no_more_guesses(nginx):
    account = {"username": "Zoé", "password1": PASSWORD, "password2": PASSWORD, "systems": "paliers"}
    assert nginx.visitor().submit(urlsplit(nginx.server.first_account_url).path, account).status == 302

    def sign_in(password, number):
        forged = {"X-Forwarded-For": f"198.51.100.{number}"}
        return nginx.visitor().submit("/sign-in/", {"username": "zoe", "password": password}, forged).status

    assert sign_in(PASSWORD, 0) == 302
    assert [sign_in("wrong", number) for number in range(10)] == [200] * 9 + [429]
    assert sign_in(PASSWORD, 99) == 429


@pytest.mark.skipif(not shutil.which("curl"), reason="install curl")
def test_a_large_body_gets_our_own_page_in_both_versions_of_http(nginx, tmp_path):
    (tmp_path / "large").write_bytes(bytes(13 * 1024 * 1024))
    for version in ("1.1", "2"):
        command = [
            *("curl", "--silent", "--noproxy", "*", "--cacert", nginx.folder / "fullchain.pem"),
            *("--header", f"Host: {HOST}", "--header", "Accept-Language: fr", "--form", "file=@large"),
            *(f"--http{version}", "--write-out", "%{http_version} %{http_code}"),
            f"https://127.0.0.1:{nginx.https}/sign-in/",
        ]
        page = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE).stdout
        assert page.endswith(f"{version} 413")
        assert "12 Mo" in page
