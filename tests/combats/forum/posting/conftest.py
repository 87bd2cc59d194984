from functools import partial

import pytest

from rpgcombat.community.models import Forum
from rpgcombat.rules.registry import KEYS

from .desk import Preview


@pytest.fixture
def forum(db):
    forum = Forum(language="en", systems=list(KEYS))
    forum.save()
    return forum


@pytest.fixture
def look(forum, visit, gm):
    """`look(table)` opens a preview in the GM's browser."""
    return partial(Preview, visit(gm))


@pytest.fixture
def preview(look):
    return lambda table, **asked: look(table, **asked).text


@pytest.fixture
def parts(look):
    return lambda table, **asked: look(table, **asked).copy().parts


@pytest.fixture
def copy(look):
    return lambda table, **asked: look(table, **asked).copy().text
