import pytest

from tests.equipment.reference.pages import main_of


@pytest.fixture
def read(db, visit):
    """`read(path)` is that page's content, for a stranger."""
    return lambda path, language="en", **query: main_of(visit(language=language).get(path, query))
