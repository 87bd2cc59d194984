"""Discord and a push service, on loopback. No test may name the real ones in anything that is sent.

with StandIn() as service, Server(folder, service.env):
    channel, phone = service.channel(), service.phone()
"""

import json
import secrets
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.services import PATIENCE, free_port

# It stands for the browser's own push service and its permission prompt.
PUSH_MANAGER = """
(() => {
  const subscription = %s;
  const saved = () => {
    const key = localStorage.getItem("subscribed");
    return key && {
      endpoint: subscription.endpoint,
      options: { applicationServerKey: Uint8Array.from(JSON.parse(key)).buffer },
      toJSON: () => subscription,
      unsubscribe: async () => localStorage.removeItem("subscribed"),
    };
  };
  if (!window.PushManager) return;
  PushManager.prototype.getSubscription = async () => saved();
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.setItem("subscribed", JSON.stringify([...applicationServerKey]));
    return saved();
  };
  const permission = () => localStorage.getItem("permission") ?? "default";
  Object.defineProperty(Notification, "permission", { get: permission });
  Notification.requestPermission = async () => {
    localStorage.setItem("permission", localStorage.getItem("permission") ?? "granted");
    return Notification.permission;
  };
})();
"""


def _encoded(data):
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def _decoded(text):
    return urlsafe_b64decode(text + "==")


def _point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


def answer(status, body=b"", **headers):
    def reply(request):
        request.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            request.send_header(name.replace("_", "-"), value)
        request.end_headers()
        request.wfile.write(body)

    return reply


def hang_up(request):
    request.close_connection = True


def hang(request):
    request.server.closing.wait()


def drip(request):
    """No single read ever times out."""
    request.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
    while not request.server.closing.wait(0.02):
        request.wfile.write(b"z")


def flood(request):
    request.wfile.write(b"HTTP/1.1 429 Too Many Requests\r\n\r\n")
    while not request.server.closing.is_set():
        request.wfile.write(bytes(65536))


class Inbox:
    """`faults` are its next answers. `calls` counts every request, and `messages` are those accepted."""

    def __init__(self, service, path):
        self.service, self.address = service, service.origin + path
        self.faults, self.messages, self.calls = [], [], 0
        service.inboxes[path] = self

    def clock(self):
        """For an event loop. It starts with the first call, so that no timeout ends before that has come."""
        began = cache(time.monotonic)
        return lambda *_loop: -began() + time.monotonic() if self.calls else 0

    def wait_for(self, words):
        """The first message that holds them."""
        deadline = time.monotonic() + PATIENCE
        while not (found := [one for one in self.messages if words in json.dumps(one, ensure_ascii=False)]):
            assert time.monotonic() < deadline, (self.messages, self.service.mistakes)
            time.sleep(0.02)
        return found[0]


class Channel(Inbox):
    accepted = 200

    def read(self, request, body):
        message = json.loads(body)
        assert request.headers["Content-Type"] == "application/json"
        assert request.headers["User-Agent"].startswith("DiscordBot (")
        assert "wait=true" in request.path
        assert 0 < len(message["content"].encode("utf-16-le")) <= 2 * 2000
        assert message["allowed_mentions"]["parse"] == []
        assert len(message["allowed_mentions"]["users"]) <= 100
        return message | {"query": urlsplit(request.path).query}


class Phone(Inbox):
    """It reads RFC 8291 and 8292 by itself, without the libraries that the site writes them with."""

    accepted = 201

    def __init__(self, service, path):
        super().__init__(service, path)
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self._public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.keys = {"p256dh": _encoded(self._public), "auth": _encoded(self._auth)}
        self.senders = set()

    @property
    def fields(self):
        """What a page posts to subscribe."""
        return {"endpoint": self.address, **self.keys}

    def stand_in_for(self, page):
        """Call it before the page is opened. Chromium then never asks its own push service."""
        page.context.add_init_script(PUSH_MANAGER % json.dumps({"endpoint": self.address, "keys": self.keys}))

    def read(self, request, body):
        assert request.headers["Content-Encoding"] == "aes128gcm"
        assert int(request.headers["TTL"]) >= 3600
        assert len(body) <= 4096
        self._check_sender(request.headers["Authorization"])
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _point(sender))
        secret = HKDF(hashes.SHA256(), 32, self._auth, b"WebPush: info\0" + self._public + sender).derive(
            shared
        )
        key, nonce = (
            HKDF(hashes.SHA256(), length, salt, b"Content-Encoding: %s\0" % name).derive(secret)
            for length, name in ((16, b"aes128gcm"), (12, b"nonce"))
        )
        text = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert text.endswith(b"\2")
        return json.loads(text[:-1])

    def _check_sender(self, header):
        assert header.startswith("vapid ")
        parts = dict(one.strip().split("=", 1) for one in header.removeprefix("vapid ").split(","))
        signed, _, signature = parts["t"].rpartition(".")
        halves = (int.from_bytes(half) for half in (_decoded(signature)[:32], _decoded(signature)[32:]))
        _point(_decoded(parts["k"])).verify(
            encode_dss_signature(*halves), signed.encode(), ec.ECDSA(hashes.SHA256())
        )
        claims = json.loads(_decoded(signed.partition(".")[2]))
        assert claims["aud"] == self.service.origin
        assert 0 < claims["exp"] - time.time() < 24 * 3600
        assert claims["sub"].startswith(("https://", "mailto:"))
        self.senders.add(parts["k"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            inbox = self.server.inboxes[urlsplit(self.path).path]
            message = inbox.read(self, body)
        except Exception as error:
            self.server.mistakes.append(error)
            return answer(400)(self)
        fault = inbox.faults.pop(0) if inbox.faults else None
        inbox.calls += 1
        if not fault:
            inbox.messages.append(message)
        with suppress(OSError):  # the site has given up
            return (fault or answer(inbox.accepted))(self)

    def log_message(self, *details):
        pass


class StandIn(ThreadingHTTPServer):
    """On leaving, it fails if it was sent anything that the real service would refuse."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", free_port()), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.env = {"RPGCOMBAT_NOTICE_HOSTS": self.origin, "RPGCOMBAT_CLOCK_SECONDS": "1"}
        self.inboxes, self.mistakes, self.closing = {}, [], threading.Event()

    def channel(self):
        return Channel(self, f"/api/webhooks/{10**18 + len(self.inboxes)}/Zz-{secrets.token_urlsafe(48)}")

    def phone(self):
        return Phone(self, f"/push/Zz-{secrets.token_urlsafe(24)}")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()
        assert not self.mistakes, self.mistakes
