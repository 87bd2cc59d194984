"""An uploaded file waits here between its preview and its confirmation, for its uploader only."""

import time
import uuid
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from equipment.spreadsheets.kind import SpreadsheetKind
from rpgcombat.community.models import Member

_LIFE = 24 * 3600
_KEPT = 5
"""For each member, so that uploads cannot fill the disk."""


def _folder() -> Path:
    return Path(settings.DATA_DIR) / "imports"


def _path(member: Member, kind: SpreadsheetKind, token: uuid.UUID) -> Path:
    return _folder() / f"{member.pk}-{kind.key}-{token.hex}"


def keep(member: Member, kind: SpreadsheetKind, content: bytes) -> uuid.UUID:
    _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileNotFoundError):  # another worker is sweeping too
        own = sorted(_folder().glob(f"{member.pk}-*"), key=lambda file: file.stat().st_mtime, reverse=True)
        expired = [file for file in _folder().iterdir() if file.stat().st_mtime < time.time() - _LIFE]
        for file in (*own[_KEPT - 1 :], *expired):
            file.unlink(missing_ok=True)
    token = uuid.uuid4()
    _path(member, kind, token).write_bytes(content)
    return token


def find(member: Member, kind: SpreadsheetKind, token: uuid.UUID) -> bytes | None:
    with suppress(FileNotFoundError):
        return _path(member, kind, token).read_bytes()
    return None


def discard(member: Member, kind: SpreadsheetKind, token: uuid.UUID) -> None:
    _path(member, kind, token).unlink(missing_ok=True)
