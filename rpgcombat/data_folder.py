"""The folder that holds the SQLite file, the secret key and uploads."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import platformdirs


def path() -> Path:
    return (
        Path(os.environ.get("RPGCOMBAT_DATA") or platformdirs.user_data_dir("rpgcombat"))
        .expanduser()
        .resolve()
    )


@cache
def secret_key() -> str:
    """Made on first use, along with the folder."""
    file = path() / "secret-key"
    if not file.exists():
        path().mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking a finished file lets workers that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path()) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, file)
    return file.read_text().strip()
