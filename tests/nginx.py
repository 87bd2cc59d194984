"""The recipe of docs/deployment.md, in a real nginx on loopback."""

import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from websockets.sync.client import connect

from tests.guards.visitor import PATIENCE, Visitor
from tests.servers import ROOT, free_port

HOST = "combats.example.org"
SITE = f"https://{HOST}"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")

needs_nginx = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="install nginx and openssl")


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
        # The socket client reads and writes on two threads, which TLS 1.3's late session tickets can upset.
        self.tls.maximum_version = ssl.TLSVersion.TLSv1_2
        (folder / "nginx.conf").write_text(self._configuration())

    def _configuration(self):
        recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
        recipe = re.sub(r"listen \[::\].*", "", recipe)
        for documented, ours in {
            "server 127.0.0.1:8000;": "".join(f"server 127.0.0.1:{one.port};" for one in self.server.workers),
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
            open_timeout=PATIENCE,
            additional_headers={"Cookie": visitor.cookie_header},
        )


@contextmanager
def in_front_of(server):
    # Not under tmp_path, which nginx's workers may not enter when it is started by root.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        with Nginx(Path(folder), server).running() as proxy:
            yield proxy
