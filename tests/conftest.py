import gc
import os
import shutil

import pytest
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.test import TransactionTestCase
from django.utils import translation
from hypothesis import HealthCheck, settings

from rpgcombat import settings as site_settings
from rpgcombat.community.models import Member
from tests import time_limits
from tests.dice import same_dice
from tests.replaying import continue_ids
from tests.rewinding import Snapshot
from tests.servers import original_site

gc.set_threshold(20_000)  # as the `rpgcombat` command does
time_limits.lengthen()
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings, worker_id):
    """Each of several workers starts from a copy of the same new site, rather than run every migration."""
    if worker_id == "master":
        return False
    postgresql, test = os.environ.get("TEST_DATABASE_URL", ""), connection.settings_dict["TEST"]
    site = original_site(postgresql, False)
    if postgresql:
        test["TEMPLATE"] = site.env["DATABASE_URL"].rpartition("/")[2]
    else:
        shutil.copy(site.data / "rpgcombat.sqlite3", test["NAME"])
    return True


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        snapshot = Snapshot()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", snapshot.rewind)
        yield


@pytest.fixture(scope="session", autouse=True)
def _same_dice():
    with same_dice():
        yield


@pytest.fixture(autouse=True)
def _english():
    """Tests read English unless they ask for French."""
    with translation.override("en"):
        yield


@pytest.fixture
def visit(client):
    """`visit(member)` is an English browser signed in as that member; `visit()` is a stranger's."""

    def browser(member=None, language="en"):
        fresh = type(client)(headers={"accept-language": language})
        if member:
            _sign_in(fresh, member)
        return fresh

    return browser


def _sign_in(browser, member):
    """Leaves the session that `force_login` would, with far fewer queries."""
    session = SessionStore()
    session[auth.SESSION_KEY] = str(member.pk)
    session[auth.BACKEND_SESSION_KEY] = "django.contrib.auth.backends.ModelBackend"
    session[auth.HASH_SESSION_KEY] = member.get_session_auth_hash()
    session.save()
    browser.cookies["sessionid"] = session.session_key


@pytest.fixture
def static_files(settings):
    """For a test that fetches one without a real server."""
    settings.MIDDLEWARE = site_settings.MIDDLEWARE


@pytest.fixture
def staff(db):
    return Member.objects.create_superuser("Staff")


@pytest.fixture
def gm(db):
    continue_ids(Member)  # what is `@replayed` for one GM needs the next to have the same id
    return Member.objects.create_user("Maëlle", is_gm=True)


@pytest.fixture
def other_gm(db):
    return Member.objects.create_user("Autre MJ", is_gm=True)


@pytest.fixture
def player(db):
    return Member.objects.create_user("Joueuse")


def pytest_collection_finish():
    gc.freeze()  # modules and tests stay to the end, so the collector need not visit them again


def pytest_collection_modifyitems(items):
    if connection.vendor != "sqlite":
        items[:] = [item for item in items if _gains_from_postgresql(item)]


def _gains_from_postgresql(item):
    """Only a test with a database does, or with a temporary folder, where it may start a site."""
    fixtures = {"db", "transactional_db", "django_db_setup", "tmp_path_factory"}
    stores = item.get_closest_marker("django_db") or fixtures.intersection(item.fixturenames)
    return bool(stores) and not item.get_closest_marker("sqlite_only")
