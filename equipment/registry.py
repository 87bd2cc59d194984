"""Each system's catalogue, in the order shown. No other shared module of this app names a system."""

from .catalogue import Catalogue
from .custom.catalogue import CATALOGUE as CUSTOM
from .kiukuni.catalogue import CATALOGUE as KIUKUNI
from .memtis.catalogue import CATALOGUE as MEMTIS
from .paliers.catalogue import CATALOGUE as PALIERS

CATALOGUES: dict[str, Catalogue] = {each.key: each for each in (PALIERS, MEMTIS, KIUKUNI, CUSTOM)}


def install_catalogues() -> None:
    """Of every system, so that staff can turn one on at any time."""
    for catalogue in CATALOGUES.values():
        catalogue.install()
