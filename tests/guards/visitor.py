"""A browser without a browser: real HTTP to a port on loopback, with cookies and no redirects followed."""

from contextlib import closing, contextmanager
from dataclasses import dataclass
from email.message import Message
from http.client import HTTPConnection, HTTPSConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

PATIENCE = 90  # seconds; only a failing test waits so long


@dataclass
class Answer:
    status: int
    headers: Message
    content: bytes

    @property
    def text(self):
        return self.content.decode()


class Visitor:
    """`site` is the address that it believes it is at; `tls` is an SSL context."""

    def __init__(self, port, site=None, tls=None, headers=None):
        self.port, self.tls = port, tls
        self.site = site or f"http://127.0.0.1:{port}"
        self.headers = {"Host": urlsplit(self.site).netloc, "Accept-Language": "en", **(headers or {})}
        self.cookies = SimpleCookie()

    @property
    def cookie_header(self):
        return "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())

    def get(self, path, headers=None):
        return self._ask("GET", path, None, headers or {})

    def post(self, path, fields=None, headers=None):
        return self._ask("POST", path, urlencode(fields or {}), self._form_headers() | (headers or {}))

    def submit(self, path, fields=None, headers=None):
        """Opens a page, then sends its form."""
        self.get(path)
        return self.post(path, fields, headers)

    def stream(self, path):
        """`with` gives the answer to an empty POST, to be read as it comes."""
        return self._open("POST", path, "", self._form_headers())

    def _form_headers(self):
        form = {"Origin": self.site, "Content-Type": "application/x-www-form-urlencoded"}
        if "csrftoken" in self.cookies:
            form["X-CSRFToken"] = self.cookies["csrftoken"].value
        return form

    def _ask(self, method, path, body, headers):
        with self._open(method, path, body, headers) as response:
            return Answer(response.status, response.headers, response.read())

    @contextmanager
    def _open(self, method, path, body, headers):
        if self.tls:
            connection = HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=self.tls)
        else:
            connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        with closing(connection):
            connection.request(method, path, body, {**self.headers, "Cookie": self.cookie_header, **headers})
            response = connection.getresponse()
            for line in response.headers.get_all("Set-Cookie", []):
                self.cookies.load(line)
            yield response
