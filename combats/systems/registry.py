"""Each system's presenter, by key."""

from typing import Any

from .custom.presenter import PRESENTER as CUSTOM
from .kiukuni.presenter import PRESENTER as KIUKUNI
from .memtis.presenter import PRESENTER as MEMTIS
from .paliers.presenter import PRESENTER as PALIERS
from .presenter import AnyPresenter, Presenter

_ALL: tuple[Presenter[Any, Any, Any], ...] = (PALIERS, MEMTIS, KIUKUNI, CUSTOM)

PRESENTERS: dict[str, AnyPresenter] = {presenter.system.key: presenter for presenter in _ALL}


def presenter_for(key: str) -> AnyPresenter:
    return PRESENTERS[key]
