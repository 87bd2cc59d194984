"""Fewer bytes on the wire, for pages and for static files."""

import gzip
import hashlib
import re
from functools import lru_cache
from pathlib import Path
from typing import Any
from wsgiref.headers import Headers

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers
from servestatic.middleware import ServeStaticMiddleware

_TEXT = re.compile(r"text/|application/(json|javascript|toml)|image/svg")
_paths: dict[str, str] = {}
"""Of the static files, by ETag."""


class CompressPages(GZipMiddleware):
    """Against BREACH, Django masks the CSRF token and pads each answer by a random length."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.streaming:
            # Progress must arrive as it is made, and both gzip and nginx would hold it back.
            response.headers.setdefault("X-Accel-Buffering", "no")
            return response
        if not _TEXT.match(response.get("Content-Type", "")) or _query_chosen_elsewhere(request):
            return response
        return super().process_response(request, response)


def _query_chosen_elsewhere(request: HttpRequest) -> bool:
    """BREACH needs another site's guess on the same page as a secret, and pages repeat their query."""
    elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    return elsewhere and bool(request.META.get("QUERY_STRING"))


class StaticFiles(ServeStaticMiddleware):
    """Serves the files where they were installed, so there is no `collectstatic` to forget.

    ServeStatic only sends what was compressed beforehand, and tells versions apart by date and size.
    """

    def add_cache_headers(self, headers: Headers, path: str, url: str) -> None:
        # Modules import each other by plain names, so a browser must ask each time. It mostly gets a 304.
        headers["Cache-Control"] = "no-cache"
        headers["ETag"] = etag = _etag(path, Path(path).stat().st_mtime_ns)
        _paths[etag] = path

    async def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response: Any = await super().__call__(request)
        if not request.path_info.startswith(self.static_prefix) or not response.streaming:
            return response  # type: ignore[no-any-return]
        patch_vary_headers(response, ["Accept-Encoding"])
        whole = request.method == "GET" and response.status_code == 200
        wanted = "gzip" in request.headers.get("Accept-Encoding", "")
        if not (whole and wanted and _TEXT.match(response["Content-Type"])):
            return response  # type: ignore[no-any-return]
        content = _gzipped(response["ETag"])
        headers = {**response.headers, "Content-Encoding": "gzip", "Content-Length": str(len(content))}
        return HttpResponse(content, headers=headers)


@lru_cache(maxsize=1024)
def _etag(path: str, _modified: int) -> str:
    return f'W/"{hashlib.sha256(Path(path).read_bytes()).hexdigest()[:20]}"'


@lru_cache(maxsize=256)
def _gzipped(etag: str) -> bytes:
    """Not from ServeStatic's stream, which starts a thread to read the file for each request."""
    return gzip.compress(Path(_paths[etag]).read_bytes(), mtime=0)
