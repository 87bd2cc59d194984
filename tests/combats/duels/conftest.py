import pytest

from characters.models import Character
from characters.services.samples import sample_sheets
from rpgcombat.community.models import Member
from tests.combats.duels.people import Person
from tests.replaying import replayed


@replayed
def _party():
    sample_sheets("paliers", None)


@pytest.fixture
def people(db, visit):
    """Four members, each with one of the Paliers sample characters."""
    _party()
    found = []
    for username, name in {
        "Aude": "Nightmare",
        "Basile": "Éléonore",
        "Chloé": "Brann",
        "Denis": "Ysée",
    }.items():
        member = Member.objects.create_user(username)
        Character.objects.filter(name=name).update(owner=member)
        found.append(Person(member, Character.objects.get(name=name), visit(member)))
    return found


@pytest.fixture
def aude(people):
    return people[0]


@pytest.fixture
def basile(people):
    return people[1]


@pytest.fixture
def chloe(people):
    return people[2]


@pytest.fixture
def denis(people):
    return people[3]
