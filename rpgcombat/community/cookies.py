"""Our own cookies, which no script reads and no other site sends."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpResponse

LONGEST = timedelta(days=400)  # browsers keep no cookie longer


def set_cookie(response: HttpResponse, name: str, value: str, lifetime: timedelta | None = LONGEST) -> None:
    """With no lifetime, it lasts until the browser is closed."""
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, lifetime, secure=secure, httponly=True, samesite="Lax")
