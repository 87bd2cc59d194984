"""The catalogue that a new site starts with."""

from .kiukuni import starter as kiukuni
from .memtis import starter as memtis
from .paliers import starter as paliers


def install_catalogue() -> None:
    paliers.install()
    memtis.install()
    kiukuni.install()
