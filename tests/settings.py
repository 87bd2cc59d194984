import atexit
import os
import shutil
import tempfile

# Tests never touch the data of a real site.
os.environ["RPGCOMBAT_DATA"] = tempfile.mkdtemp(prefix="rpgcombat-tests-")
os.environ.pop("RPGCOMBAT_URL", None)
atexit.register(shutil.rmtree, os.environ["RPGCOMBAT_DATA"], ignore_errors=True)

from rpgcombat.settings import *  # noqa: E402, F403
from rpgcombat.settings import DATA_DIR, DATABASES  # noqa: E402

SECRET_KEY = "tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# A file, since writers in several threads do not wait for each other on a database in memory.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "tests.sqlite3")}
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
