"""The process that makes a daily backup. A thread of the server would take Python's time from the pages."""

import os
import signal
import sys
import threading
from contextlib import suppress

import django
from django.core.management import CommandError

from ..write_failures import cause_of


def _stop(*details: object) -> None:
    """By an exception, which clears the draft away. systemd and the server may both send the signal."""
    signal.signal(signal.SIGTERM, lambda *_: None)
    sys.exit("stopped")


def _stop_with_the_server() -> None:
    """Its end of the pipe closes even if it is killed. The next server would wait for our lock."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    """If it fails, its last line says why."""
    with suppress(AttributeError, OSError):  # Windows has no priorities of this kind
        os.nice(19)
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=_stop_with_the_server, daemon=True).start()
    django.setup()
    from . import daily

    try:
        daily.make_if_due()
    except (CommandError, OSError) as error:
        sys.exit(cause_of(error) or " ".join(str(error).split()))


if __name__ == "__main__":
    main()
