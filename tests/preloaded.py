"""What `tests.forking` loads once, for all its processes. It opens no database, socket or data folder."""

import gc
import os
from importlib import import_module

import django
from django.conf import settings
from django.db.migrations.loader import MigrationLoader
from django.template.loader import get_template
from django.urls import reverse
from django.utils import translation

from tests.forking import SITE_VARIABLES

# Not Daphne's server: it makes an event loop, which the processes would share.
LIBRARIES = [
    "autobahn.twisted.websocket",
    "channels_redis.pubsub",
    "combats.live.consumer",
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
MigrationLoader(None)
for language, _name in settings.LANGUAGES:
    with translation.override(language):
        reverse("combats:home")
for path in (folder := settings.ASSETS / "templates").rglob("*.html"):
    get_template(path.relative_to(folder).as_posix())
gc.freeze()
gc.enable()
