"""Who a visitor is, and whether they came over HTTPS, when a reverse proxy stands in between."""

from collections.abc import Awaitable, Callable
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port
from django.utils.decorators import async_only_middleware

Address = IPv4Address | IPv6Address
Handler = Callable[[HttpRequest], Awaitable[HttpResponseBase]]


def visitor(peer: str, forwarded_for: str) -> Address | None:
    """Each proxy appends its client to X-Forwarded-For, so only the entries on the right can be believed."""
    address = _parse(peer)
    if settings.PROXIES and address and not address.is_global:
        address = _parse(forwarded_for.split(",")[-settings.PROXIES :][0]) or address
    if isinstance(address, IPv6Address) and not address.is_loopback:
        return IPv6Address(int(address) >> 64 << 64)  # one subscriber holds a whole /64
    return address


def visitor_of(request: HttpRequest) -> Address | None:
    return visitor(request.META.get("REMOTE_ADDR", ""), request.META.get("HTTP_X_FORWARDED_FOR", ""))


def visitor_of_socket(scope: dict[str, Any]) -> Address | None:
    forwarded_for = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
    return visitor(scope["client"][0] if scope.get("client") else "", forwarded_for.decode("latin-1"))


def address_of(request: HttpRequest) -> str | None:
    """As django-axes stores it."""
    address = visitor_of(request)
    return str(address) if address else None


def _parse(text: str) -> Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


@async_only_middleware
def assume_https(get_response: Handler) -> Handler:
    """With an https address, a request is secure unless the proxy says that it is not.

    Django assumes the opposite, and so redirects for ever behind a proxy that says nothing.
    """

    async def middleware(request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        if settings.SECURE_SSL_REDIRECT and "HTTP_X_FORWARDED_PROTO" not in meta:
            meta["HTTP_X_FORWARDED_PROTO"] = "https"
            host = meta.get("HTTP_HOST", "")
            local = split_domain_port(host)[0] in settings.LOCAL_HOSTS
            if local and meta.get("HTTP_ORIGIN") == f"http://{host}":
                meta["HTTP_ORIGIN"] = f"https://{host}"  # or forms would fail on the machine itself
        return await get_response(request)

    return middleware
