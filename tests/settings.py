import atexit
import os
import shutil
import tempfile
from pathlib import Path

# Tests never touch the data of a real site.
os.environ["RPGCOMBAT_DATA"] = tempfile.mkdtemp(prefix="rpgcombat-tests-")
for name in ("RPGCOMBAT_URL", "DATABASE_URL", "REDIS_URL", "RPGCOMBAT_NOTICE_HOSTS"):
    os.environ.pop(name, None)
# `python -m tests.on_postgresql` sets this one, to a server that it has just made.
if url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url
atexit.register(shutil.rmtree, os.environ["RPGCOMBAT_DATA"], ignore_errors=True)
# pytest's own process comes first, so its workers all get its folder.
RUN_FOLDER = Path(os.environ.setdefault("TEST_RUN_FOLDER", os.environ["RPGCOMBAT_DATA"]))

from rpgcombat.settings import *  # noqa: E402, F403
from rpgcombat.settings import DATA_DIR, DATABASES, MIDDLEWARE  # noqa: E402

SECRET_KEY = "tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Without static files or an https address, these two do nothing. But they are asynchronous: the test client
# would start a thread and an event loop for each request. The `static_files` fixture puts them back.
ASYNCHRONOUS = ("rpgcombat.proxy.assume_https", "rpgcombat.compression.StaticFiles")
MIDDLEWARE = [name for name in MIDDLEWARE if name not in ASYNCHRONOUS]

if not url:
    # A file, since writers in several threads do not wait for each other on a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "tests.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
