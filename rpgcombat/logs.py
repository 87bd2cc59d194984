"""What goes to standard error."""

import logging
import re

# Every private link holds 32 hexadecimal digits. Half as many also catches a link that was cut short.
# The end of a Discord webhook's address is a secret too.
_TOKEN = re.compile(r"(?<=/webhooks/)[^\s'\"]+|[0-9a-f]{16,}", re.IGNORECASE)


class Discreet(logging.Formatter):
    """Works on the finished text, so that tracebacks and other libraries' messages are covered too."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name.startswith("django.security."):
            record.exc_info = record.exc_text = None  # a refusal, not a bug: its one line says it all
        return _TOKEN.sub("[private]", super().format(record))
