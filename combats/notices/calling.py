"""One POST to another host: bounded in time and in size, and never redirected."""

import asyncio
import json
import math
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from ssl import SSLContext

import httpx

from ..models.notices import Failure

TIMEOUT_SECONDS = 10.0
LONGEST_ANSWER = 16_384


@dataclass(frozen=True)
class Call:
    address: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    body: bytes


@dataclass(frozen=True)
class Outcome:
    failure: Failure | None = None
    status: int | None = None
    wait: float = 0
    """The seconds that the service has asked for."""


@cache
def certificates() -> SSLContext:
    return httpx.create_ssl_context()


async def post(call: Call) -> Outcome:
    """It uses httpx's transport and not its client, which logs addresses and may use a proxy."""
    request = httpx.Request("POST", call.address, headers=call.headers, content=call.body)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS), httpx.AsyncHTTPTransport(certificates()) as transport:
            response = await transport.handle_async_request(request)
            try:
                wait = await _wait_asked(response) if response.status_code == 429 else 0
            finally:
                await response.aclose()
    except TimeoutError:
        return Outcome(Failure.TIMEOUT)
    except (httpx.HTTPError, OSError):
        return Outcome(Failure.UNREACHABLE)
    return Outcome(_failure_of(response.status_code), response.status_code, wait)


def _failure_of(status: int) -> Failure | None:
    if status < 400:
        return None if status < 300 else Failure.REDIRECT
    known = {
        400: Failure.REJECTED,
        404: Failure.GONE,
        410: Failure.GONE,
        413: Failure.REJECTED,
        429: Failure.TOO_FAST,
    }
    return known.get(status, Failure.TROUBLE)


async def _wait_asked(response: httpx.Response) -> float:
    """Discord says it in the body, and push services in a header."""
    body = b""
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > LONGEST_ANSWER:
            break
    waits = [0.0]
    with suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
        waits.append(float(json.loads(body)["retry_after"]))
    with suppress(ValueError):
        waits.append(float(response.headers.get("Retry-After", "")))
    return max(filter(math.isfinite, waits))
