import pytest

from rpgcombat.community.models import Member, Role


@pytest.fixture
def staff(db):
    """As the first account and invitations make them: not a superuser."""
    return Member.objects.create_user("Staff", role=Role.STAFF)
