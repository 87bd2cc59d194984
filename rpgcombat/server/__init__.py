"""Daphne, mended where its defaults would hurt a small site.

Importing this package installs Twisted's reactor, so only `rpgcombat serve` does.
"""

from typing import Any

import daphne.server  # noqa: F401  (first, since it chooses the reactor)
from twisted.internet import reactor as _reactor

reactor: Any = _reactor  # a module that replaces itself with an object
