"""Finds the rule systems: each package in this one, with a `system.SYSTEM`."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from .system import AnySystem

KEYS = tuple(module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.ispkg)


@cache
def system_named(key: str) -> AnySystem:
    if key not in KEYS:
        raise KeyError(key)
    system: AnySystem = import_module(f"{__package__}.{key}.system").SYSTEM
    return system
