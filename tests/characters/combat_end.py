from contextlib import suppress

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from characters.rewards import Reward, last_changes
from characters.services.rewards import Settlement
from rpgcombat.community.models import Member


def any_gm():
    return Member.objects.get_or_create(username="MJ de la fin", is_gm=True)[0]


def settle(character, before, after, reward, **about):
    """Also checks that its preview only reads, and tells the same changes or refuses too."""
    foreseen = None
    with CaptureQueriesContext(connection) as queries, suppress(ValidationError):
        foreseen = Settlement([character], preview=True, **about).settle(character, before, after, reward)
    assert all(one["sql"].startswith("SELECT") and " UPDATE" not in one["sql"] for one in queries)
    try:
        with transaction.atomic():
            changes = Settlement([character], **about).settle(character, before, after, reward)
    except ValidationError:
        assert foreseen is None
        raise
    assert changes == foreseen
    return changes


def changed_since(character, moment):
    return bool(last_changes([character], moment))


def write_back(character, before, after):
    """End a combat that gives no reward."""
    settle(character, before, after, Reward(), author=any_gm(), detail="")
