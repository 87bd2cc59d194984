import pytest

from characters.models import Character
from characters.samples import sample_sheets


@pytest.fixture
def party(gm):
    return {character.name: character for character in sample_sheets("paliers", gm)[0]}


@pytest.fixture
def nightmare(party):
    return party["Nightmare"]


@pytest.fixture
def wolf(db):
    return Character.objects.get(key="paliers-loup")
