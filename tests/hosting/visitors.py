"""People at a real server, without a browser; and a look at its database from outside."""

import copy
import json
import sqlite3
import time
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import psycopg
from websockets.sync.client import connect

from tests.servers import PATIENCE

CSRF = "c" * 32


class GM:
    """Signed in at the first sample combat. Make it before the server starts, and `sign_in` after."""

    def __init__(self, site):
        self.site = site
        self.demo = site.demo or site.add_demo()
        self.pages = self.demo["combats"][0]
        self.cookies = {"csrftoken": CSRF}

    def sign_in(self):
        assert self.ask(self.demo["sign_in"], {}).status == 302
        self.look()
        return self

    def at(self, site):
        """The same browser, once the site has moved."""
        moved = copy.copy(self)
        moved.site = site
        return moved

    def ask(self, path, fields=None, at=None, **headers):
        headers |= {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.copy().items()),
            "X-CSRFToken": self.cookies["csrftoken"],
            "Content-Type": "application/x-www-form-urlencoded",
            "Accept-Language": "en",
        }
        with closing(HTTPConnection("127.0.0.1", (at or self.site).port, timeout=PATIENCE)) as connection:
            connection.request("GET" if fields is None else "POST", path, urlencode(fields or {}), headers)
            response = connection.getresponse()
            response.text = response.read().decode()
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: cookie.value for name, cookie in SimpleCookie(header).items()}
        return response

    def look(self):
        response = self.ask(self.pages["gm"] + "now/")
        assert response.status == 200
        self.revision = json.loads(response.text)["revision"]
        return response.text

    def press(self, button, at=None, **fields):
        fields["revision"] = self.revision
        return self.ask(f"{self.pages['gm']}{button}/", fields, at, **{"HX-Request": "true"})

    def do(self, button, **fields):
        response = self.press(button, **fields)
        assert response.status == 204, response.text
        self.revision = json.loads(response.headers["HX-Trigger"])["combat:written"]["revision"]

    def narrate(self, text):
        self.do("tools/narrate", text=text)


def socket_of(server, page):
    """The arguments of `websockets`' `connect`."""
    return {
        "uri": f"ws://127.0.0.1:{server.port}{page}socket/",
        "origin": server.url,
        "proxy": None,
        "open_timeout": PATIENCE,
        "ping_interval": None,
    }


class Viewer:
    """An open page, which has had the present state."""

    def __init__(self, server, page, **options):
        self._connecting = connect(**socket_of(server, page), **options)

    def __enter__(self):
        self.socket = self._connecting.__enter__()
        self.socket.recv(PATIENCE)
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def sees(self, text, within=PATIENCE):
        deadline = time.monotonic() + within
        try:
            while text not in self.socket.recv(deadline - time.monotonic()):
                pass
        except TimeoutError:
            return False
        return True


def query(site, sql):
    url = site.env.get("DATABASE_URL")
    file = site.data / "rpgcombat.sqlite3"
    if url:
        opened = psycopg.connect(url, autocommit=True)
    else:
        opened = sqlite3.connect(file, timeout=PATIENCE, isolation_level=None)
    with closing(opened) as database:
        cursor = database.execute(sql)
        return cursor.fetchall() if cursor.description else None


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
