"""What `tests.forking` loads once, for all its processes. It opens no database, socket or data folder."""

import gc
import os
from contextvars import copy_context
from functools import partial
from importlib import import_module, reload

import django
from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db.migrations.loader import MigrationLoader
from django.template.loader import get_template
from django.urls import reverse
from django.utils import translation
from django.utils.module_loading import import_string

from tests.forking import SITE_VARIABLES

# Not Daphne's server: it makes an event loop, which the processes would share.
LIBRARIES = [
    "autobahn.twisted.websocket",
    "channels_redis.pubsub",
    "combats.live.consumer",
    "django.core.asgi",
    "django.core.management.commands.makemigrations",
    "rpgcombat.management.commands.migrate",
    "rpgcombat.management.commands.serve",
    "rpgcombat.postgresql.base",
    "psycopg_pool",
    "twisted.internet.asyncioreactor",
    "twisted.internet.endpoints",
    "twisted.web.http",
]

gc.disable()
for name in [name for name in os.environ if name.startswith(SITE_VARIABLES)]:
    del os.environ[name]
os.environ["DJANGO_SETTINGS_MODULE"] = "rpgcombat.settings"
django.setup()
for name in LIBRARIES:
    import_module(name)
for name in settings.MIDDLEWARE:
    import_string(name)
PBKDF2PasswordHasher.iterations = 1000  # instead of a million, for each password set or tried
import_module("tests.dice").same_dice().start()
import_module("tests.time_limits").lengthen()
MigrationLoader(None)
for language, _name in settings.LANGUAGES:
    with translation.override(language):
        # Each URL resolver leaves a context variable, which asgiref would copy at each change of thread.
        copy_context().run(reverse, "combats:home")
for path in (folder := settings.ASSETS / "templates").rglob("*.html"):
    get_template(path.relative_to(folder).as_posix())
# Each fork needs a name of its own, or it would take the others' announcements for its own.
os.register_at_fork(after_in_child=partial(reload, import_module("combats.live.announcements")))
gc.freeze()
gc.enable()
