import pytest

from characters.models import Character
from characters.services.samples import sample_sheets
from tests.replaying import replayed


@pytest.fixture
@replayed
def party(gm):
    return {character.name: character for character in sample_sheets("paliers", gm)[0]}


@pytest.fixture
def nightmare(party):
    return party["Nightmare"]


@pytest.fixture
def wolf(db):
    return Character.objects.get(key="paliers-loup")


@pytest.fixture
def browser(visit, gm):
    return visit(gm)


@pytest.fixture
def shipped(gm):
    """`shipped("memtis-loup")` is that monster or sample character, as it is now."""

    def find(key):
        sample_sheets(key.partition("-")[0], gm)
        return Character.objects.get(key=key)

    return find


@pytest.fixture
def mine(nightmare, player):
    """An approved sheet that belongs to `player`."""
    nightmare.owner = player
    nightmare.save()
    return nightmare


@pytest.fixture
def draft(mine):
    mine.approved = False
    mine.save()
    return mine
