"""The export as a file. It is written a step at a time and kept gzipped, so it is never in memory whole."""

import asyncio
import gzip
import hashlib
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from io import BytesIO

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control, patch_vary_headers

from rpgcombat.community.heavy_work import kept

from ..audiences.scene import Scene
from . import export

CHUNK_BYTES = 64 * 1024
STREAMED_FROM = 1024 * 1024


@dataclass(frozen=True)
class ExportFile:
    gzipped: bytes
    size: int
    etag: str


def export_file(request: HttpRequest, scene: Scene) -> ExportFile:
    return kept(request, ("export", scene.identity, scene.combat.title), lambda: _write(scene))


def _write(scene: Scene) -> ExportFile:
    with gzip.GzipFile(fileobj=(buffer := BytesIO()), mode="wb", compresslevel=6, mtime=0) as file:
        size = sum(map(file.write, _pieces(scene)))
    content = buffer.getvalue()
    return ExportFile(content, size, f'W/"{hashlib.sha256(content).hexdigest()[:32]}"')


def _pieces(scene: Scene) -> Iterator[bytes]:
    """Together they are the whole export, indented, whose last key is `steps`."""
    before, _steps, after = _indented(export.without_steps(scene)).rpartition(b"[]")
    yield before + b"["
    for rank, step in enumerate(export.steps(scene)):
        yield (b"," if rank else b"") + (b"\n" + _indented(step)).replace(b"\n", b"\n  ")
    yield b"\n ]" + after


def _indented(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1)


def send(request: HttpRequest, file: ExportFile, headers: dict[str, str]) -> HttpResponseBase:
    response = get_conditional_response(request, file.etag) or _whole(request, file, headers)
    response["ETag"] = file.etag
    patch_cache_control(response, private=True, no_cache=True)
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _whole(request: HttpRequest, file: ExportFile, headers: dict[str, str]) -> HttpResponseBase:
    headers = headers | {"Content-Type": "application/json"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(file.gzipped, headers=headers | {"Content-Encoding": "gzip"})
    if file.size < STREAMED_FROM:
        return HttpResponse(gzip.decompress(file.gzipped), headers=headers)
    headers |= {"Content-Length": str(file.size), "X-Accel-Buffering": "yes"}
    return StreamingHttpResponse(_unzipped(file.gzipped), headers=headers)


async def _unzipped(content: bytes) -> AsyncIterator[bytes]:
    with gzip.open(BytesIO(content)) as file:
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
            await asyncio.sleep(0)  # sending does not give other visitors a turn
