"""The process that makes a daily backup. A thread of the server would take Python's time from the pages."""

import os
import signal
import sys
from contextlib import suppress

import django
from django.core.management import CommandError

from ..write_failures import cause_of


def main() -> None:
    """If it fails, its last line says why."""
    with suppress(AttributeError, OSError):  # Windows has no priorities of this kind
        os.nice(19)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))  # which clears the draft away
    django.setup()
    from . import daily

    try:
        daily.make_if_due()
    except (CommandError, OSError) as error:
        sys.exit(cause_of(error) or " ".join(str(error).split()))


if __name__ == "__main__":
    main()
