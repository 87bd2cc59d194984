"""Answering a request for a drawn image."""

import hashlib
from collections.abc import Callable
from typing import TypeVarTuple

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.utils.translation import get_language

from rpgcombat.community.heavy_work import kept

Shown = TypeVarTuple("Shown")
DESIGN = 2
"""Raise it when the drawing changes, so that browsers and forums take the new one."""


def drawn(request: HttpRequest, draw: Callable[[*Shown], bytes], *shown: *Shown) -> HttpResponse:
    """`draw` may use only `shown`, whose `repr` makes the ETag and the key in the cache."""
    tag = hashlib.sha256(repr((DESIGN, get_language(), draw.__name__, shown)).encode()).hexdigest()[:32]
    response = get_conditional_response(request, etag=f'"{tag}"') or HttpResponse(
        kept(request, ("image", tag), lambda: draw(*shown)), content_type="image/png"
    )
    assert isinstance(response, HttpResponse)
    response["ETag"] = f'"{tag}"'
    return response
