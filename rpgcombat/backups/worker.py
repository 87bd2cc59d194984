"""The process that makes a daily backup."""

import os
import signal
import sys

import django
from django.core.management import CommandError

from .. import children
from ..write_failures import cause_of


def _stop(*details: object) -> None:
    """By an exception, which clears the draft away. systemd and the server may both send the signal."""
    signal.signal(signal.SIGTERM, lambda *_: None)
    sys.exit("stopped")


def main() -> None:
    """If it fails, its last line says why."""
    children.give_way()
    signal.signal(signal.SIGTERM, _stop)
    children.end_with_the_server(lambda: os.kill(os.getpid(), signal.SIGTERM))
    django.setup()
    from . import daily

    try:
        daily.make_if_due()
    except (CommandError, OSError) as error:
        sys.exit(cause_of(error) or " ".join(str(error).split()))


if __name__ == "__main__":
    main()
