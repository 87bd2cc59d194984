import pytest

from tests.combats.table import Table
from tests.replaying import replayed


@pytest.fixture
def in_english(client):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = "en"


@pytest.fixture
def empty_table(gm):
    return Table(gm)


@pytest.fixture
@replayed
def table(gm):
    """Paliers: Nightmare, Éléonore and Brann against Loup A, B and C, who are veiled."""
    table = Table(gm)
    for name in ("Nightmare", "Éléonore", "Brann"):
        table.add(name)
    table.add("Loup", count=3, visibility="veiled")
    return table
