import pytest

from tests.combats.table import Table


@pytest.fixture
def empty_table(gm):
    return Table(gm)


@pytest.fixture
def table(empty_table):
    """Paliers: Nightmare, Éléonore and Brann against Loup A, B and C, who are veiled."""
    for name in ("Nightmare", "Éléonore", "Brann"):
        empty_table.add(name)
    empty_table.add("Loup", count=3, visibility="veiled")
    return empty_table
