"""How each rule system is put into words and forms: a package for each, with a `presenter.PRESENTER`."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from rpgcombat.rules.registry import SYSTEM_NAMES

if TYPE_CHECKING:
    from .presenter import Presenter

_PACKAGES = {module.name for module in pkgutil.iter_modules(__path__) if module.ispkg}
PLAYABLE = tuple(key for key in SYSTEM_NAMES if key in _PACKAGES)


@cache
def presenter_for(key: str) -> "Presenter":
    presenter: Presenter = import_module(f"{__name__}.{key}.presenter").PRESENTER
    return presenter
