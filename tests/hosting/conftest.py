import pytest

from tests.servers import Server
from tests.services import NotInstalledError, PostgreSQL, Redis


def running(service):
    try:
        with service:
            yield service
    except NotInstalledError as error:
        pytest.skip(f"THE TESTS THAT NEED {type(service).__name__.upper()} WERE SKIPPED: {error}")


@pytest.fixture(scope="session")
def postgresql():
    yield from running(PostgreSQL())


@pytest.fixture
def own_postgresql():
    """For a test that stops it."""
    yield from running(PostgreSQL())


@pytest.fixture
def redis():
    yield from running(Redis())


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.param


@pytest.fixture
def new_site(request, tmp_path_factory):
    """`new_site("postgresql")` is a `Server` that has not started. Its workers are stopped afterwards."""
    sites = []

    def make(database="sqlite", *, migrated=True, demo=False, redis=None, service="postgresql"):
        url = request.getfixturevalue(service).url if database == "postgresql" else ""
        env = {"REDIS_URL": redis.url} if redis else {}
        sites.append(Server(tmp_path_factory.mktemp("hosting") / "site", env, migrated, url, demo))
        return sites[-1]

    yield make
    for worker in (worker for site in sites for worker in site.workers if worker.process):
        worker.process.kill()
        worker.process.wait()
