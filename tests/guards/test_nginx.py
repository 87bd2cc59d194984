"""The recipe of docs/deployment.md, in a real nginx on loopback."""

import json
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets.sync.client import connect

from tests.guards.visitor import PATIENCE, Visitor
from tests.servers import ROOT, Server, free_port

HOST = "combats.example.org"
SITE = f"https://{HOST}"
PASSWORD = "un très bon secret"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="install nginx and openssl")


class Nginx:
    def __init__(self, folder, server):
        self.folder, self.server = folder, server
        self.http, self.https = free_port(), free_port()
        subprocess.run(
            f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -addext subjectAltName=IP:127.0.0.1"
            " -keyout privkey.pem -out fullchain.pem".split(),
            cwd=folder,
            check=True,
            capture_output=True,
        )
        self.tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
        self.tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
        (folder / "nginx.conf").write_text(self._configuration())

    def _configuration(self):
        recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
        recipe = re.sub(r"listen \[::\].*", "", recipe)
        for documented, ours in {
            "127.0.0.1:8000": f"127.0.0.1:{self.server.port}",
            "listen 80": f"listen 127.0.0.1:{self.http}",
            "listen 443": f"listen 127.0.0.1:{self.https}",
            f"/etc/letsencrypt/live/{HOST}": self.folder,
            "/var/log/nginx": self.folder,
        }.items():
            assert documented in recipe
            recipe = recipe.replace(documented, str(ours))
        paths = "".join(
            f"{kind}_temp_path {kind};" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        )
        return f"daemon off; pid nginx.pid; events {{}} http {{ access_log main.log; {paths}\n{recipe} }}"

    @contextmanager
    def running(self):
        process = subprocess.Popen([NGINX, "-p", self.folder, "-c", "nginx.conf", "-e", "error.log"])
        try:
            deadline = time.monotonic() + PATIENCE
            while not (self.folder / "nginx.pid").exists():  # written once its ports listen
                assert process.poll() is None, self.logs
                assert time.monotonic() < deadline
                time.sleep(0.02)
            yield self
        finally:
            process.terminate()
            process.wait(PATIENCE)

    @property
    def logs(self):
        return "".join(file.read_text() for file in self.folder.glob("*.log"))

    def visitor(self):
        return Visitor(self.https, SITE, self.tls)

    def socket(self, path, visitor):
        plain = socket.create_connection(("127.0.0.1", self.https), PATIENCE)
        return connect(
            f"wss://{HOST}{path}socket/",
            sock=plain,
            ssl=self.tls,
            server_hostname="127.0.0.1",
            origin=SITE,
            additional_headers={"Cookie": visitor.cookie_header},
        )


@pytest.fixture
def nginx(tmp_path):
    # Not under tmp_path, which nginx's workers may not enter when it is started by root.
    with (
        Server(tmp_path / "site", {"RPGCOMBAT_URL": SITE}) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        Path(folder).chmod(0o755)
        with Nginx(Path(folder), server).running() as proxy:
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
        while json.loads(page.recv(PATIENCE))["round"] != 2:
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


def test_a_large_body_gets_our_own_page(nginx):
    headers = {"Content-Length": str(200 * 1024 * 1024), "Accept-Language": "fr"}
    answer = nginx.visitor().post("/sign-in/", headers=headers)
    assert (answer.status, "12 Mo" in answer.text) == (413, True)
