"""The only hosts that the server calls. An address is checked when it is saved, and again when it is used."""

import re

from django.conf import settings

DISCORD = "https://discord.com"
PUSH_SERVICES = re.compile(
    r"""https://(
        fcm\.googleapis\.com | jmt17\.google\.com  # Chrome, and other builds of Chromium
        | updates\.push\.services\.mozilla\.com
        | ((?!xn--)[a-z0-9-]{1,63}\.)+(push\.apple\.com | notify\.windows\.com)  # bad Punycode breaks httpx
    )""",
    re.VERBOSE,
)
# Much narrower than what a URL may be, so that no parser could find another host in it.
_ADDRESS = re.compile(r"(https?://[a-z0-9.-]+(?::[0-9]{1,5})?)/[A-Za-z0-9._~!$&*+,;=:@%/?-]*")
LONGEST_ADDRESS = 2000


def origin_of(address: str) -> str:
    """Nothing, if it is not a plain address."""
    found = _ADDRESS.fullmatch(address) if len(address) <= LONGEST_ADDRESS else None
    return found[1] if found else ""


def is_discord(address: str) -> bool:
    return origin_of(address) in (DISCORD, *settings.NOTICE_HOSTS)


def is_push_service(address: str) -> bool:
    origin = origin_of(address)
    return origin in settings.NOTICE_HOSTS or bool(PUSH_SERVICES.fullmatch(origin))
