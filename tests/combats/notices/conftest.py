import socket

import pytest

from rpgcombat.community.models import Forum
from tests.combats.notices.post import connect
from tests.stand_ins import StandIn


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """Whatever fault the site may have, no other host's name is even looked up."""
    asked, look_up = [], socket.getaddrinfo

    def guarded(host, *details, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            asked.append(host)
            raise OSError("Tests stay on loopback.")
        return look_up(host, *details, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    yield
    assert not asked


@pytest.fixture
def service(settings):
    with StandIn() as running:
        settings.NOTICE_HOSTS = [running.origin]
        yield running


@pytest.fixture
def channel(table, service, visit, staff):
    """The forum's, which speaks English."""
    Forum.objects.update_or_create(pk=1, defaults={"language": "en"})
    return connect(visit(staff), service)
