"""What goes to standard error."""

import logging
import re
from time import monotonic

# Every private link holds 32 hexadecimal digits. Half as many also catches a link that was cut short.
# The end of a Discord webhook's address is a secret too.
_TOKEN = re.compile(r"(?<=/webhooks/)[^\s'\"]+|[0-9a-f]{16,}", re.IGNORECASE)
QUIET_SECONDS = 600


class Discreet(logging.Formatter):
    """Works on the finished text, so that tracebacks and other libraries' messages are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith("django.security."):
            record.exc_info = record.exc_text = None  # a refusal, not a bug: its one line says it all
        return _TOKEN.sub("[private]", super().format(record))


class NotAgain(logging.Filter):
    """A fault that lasts fills no log: its line is written once in ten minutes.

    That goes for answers of 503, and for the lines that are marked `write_failures.LASTING`.
    """

    def __init__(self) -> None:
        self._written: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not hasattr(record, "lasting") and getattr(record, "status_code", 0) != 503:
            return True
        line, now = record.getMessage(), monotonic()
        recent = {one: at for one, at in self._written.items() if now - at < QUIET_SECONDS}
        self._written = {line: now} | recent  # replaced and never changed, since threads share it
        return line not in recent
