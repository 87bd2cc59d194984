"""A POST that is sent again gets the first one's answer, and is not carried out twice.

See "Repeated requests" in docs/server.md.
"""

import hashlib
import json
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Self, TypeVar

import msgspec
from cryptography.fernet import Fernet
from django.conf import settings
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve
from django.utils import timezone
from django.utils.crypto import salted_hmac

from .cookies import set_cookie
from .middleware import Handler
from .models import AnsweredRequest

ViewT = TypeVar("ViewT")

LIFETIME = timedelta(days=7)
LAST_REQUEST = "last_request"
"""A cookie, by which we know whether a browser has changed anything else since."""


def repeatable(view: ViewT) -> ViewT:
    """For a POST that does no harm twice. It then takes no write lock, and its answer is not kept."""
    view.repeatable = True  # type: ignore[attr-defined]
    return view


def previews(view: ViewT) -> ViewT:
    """For a view that writes nothing when its POST has the field `preview`. That POST is `repeatable`."""
    view.previews = True  # type: ignore[attr-defined]
    return view


def answer_once(get_response: Handler) -> Handler:
    """It stands outside the session and CSRF middleware, so that the kept answer has their cookies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or _is_repeatable(request) or not (identity := _identity(request)):
            return get_response(request)
        digest = salted_hmac("repeats.digest", identity, algorithm="sha256").hexdigest()
        cipher = Fernet(urlsafe_b64encode(salted_hmac("repeats.key", identity, algorithm="sha256").digest()))
        with transaction.atomic():
            # A twin that is still under way holds this row, so we wait here for its answer.
            row, is_first = AnsweredRequest.objects.get_or_create(digest=digest)
            if not is_first:
                return _Answer.unpack(cipher.decrypt(row.answer)).given_again(request)
            with connection.execute_wrapper(watch := _Watch()):
                response = get_response(request)
            if response.status_code >= 400 or not watch.saw_a_write:  # it may be tried again
                transaction.set_rollback(True)
                return response
            set_cookie(response, LAST_REQUEST, digest[:16], lifetime=None)
            row.answer = cipher.encrypt(_Answer.of(request, response).pack()).decode()
            row.save(update_fields=["answer"])
            AnsweredRequest.objects.filter(received_at__lt=timezone.now() - LIFETIME).delete()
        return response

    return middleware


class _Watch:
    saw_a_write = False

    def __call__(self, execute: Callable[..., object], sql: str, *args: object) -> object:
        self.saw_a_write |= sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *args)


def _is_repeatable(request: HttpRequest) -> bool:
    with suppress(Resolver404):
        view = resolve(request.path_info).func
        return hasattr(view, "repeatable") or (hasattr(view, "previews") and "preview" in request.POST)
    return True


def _identity(request: HttpRequest) -> str:
    """What a request has in common with its repeats, and with no other. Nothing if it has no one-time id."""
    if press := request.headers.get("Press-Id"):
        return json.dumps([request.get_full_path(), press])
    # Django masks the CSRF token anew for each page, which makes it the id of every form, even in the admin.
    fields = dict(request.POST.lists())
    if "csrfmiddlewaretoken" not in fields:
        return ""
    # static/js/csrf.js adds the current token after it, and that one changes with a sign-in.
    fields["csrfmiddlewaretoken"] = fields["csrfmiddlewaretoken"][:1]
    files = []
    for file in request.FILES.values():
        files.append(hashlib.sha256(file.read()).hexdigest())  # type: ignore[union-attr]
        file.seek(0)  # type: ignore[union-attr]
    return json.dumps([request.get_full_path(), sorted(fields.items()), files])


class _Answer(msgspec.Struct):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes
    browser: dict[str, list[str]]
    """The values that some cookies have in the sender's browser, without this answer and with it."""

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> Self:
        after = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
        names = (settings.SESSION_COOKIE_NAME, LAST_REQUEST)
        browser = {name: [request.COOKIES.get(name, ""), after.get(name, "")] for name in names}
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        return cls(response.status_code, dict(response.headers), cookies, response.content, browser)

    def pack(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self))

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return msgspec.msgpack.decode(zlib.decompress(packed), type=cls)

    def given_again(self, request: HttpRequest) -> HttpResponse:
        """Not after signing out, nor after another change: "saved" may no longer be true."""
        if any(request.COOKIES.get(name, "") not in values for name, values in self.browser.items()):
            context = {"by_script": "Press-Id" in request.headers}
            return HttpResponse(render_to_string("community/already_sent.html", context), status=410)
        # Django's test client follows only this class.
        kind = partial(HttpResponseRedirect, url) if (url := self.headers.get("Location")) else HttpResponse
        response = kind(content=self.content, status=self.status, headers=self.headers)
        response["Repeated"] = "true"
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response
