"""The catalogue that a new site starts with."""

from .paliers import starter as paliers


def install_catalogue() -> None:
    paliers.install()
