import pytest

from rpgcombat.community.models import Member


@pytest.fixture
def browser(db, visit):
    """Staff who are not superusers."""
    return visit(Member.objects.create_user("Staff", is_staff=True))
