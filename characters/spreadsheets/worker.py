"""The process that does a long preview or import, given a draft's member, kind and token."""

import os
import sys
import threading
import uuid

import django


def _end_with_the_server() -> None:
    """Its end of the pipe closes however it stops. The database then undoes a write that is under way."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(member: str, kind_key: str, token: str) -> None:
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    django.setup()
    from .drafts import Draft
    from .jobs import work

    work(Draft(int(member), kind_key, uuid.UUID(token)))


if __name__ == "__main__":
    main(*sys.argv[1:])
