import os

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rpgcombat.settings")
django.setup(set_prefix=False)

from combats.live.consumer import sockets  # noqa: E402  (it needs the apps loaded)

from .handler import Handler  # noqa: E402
from .rate_limit import limit_sockets  # noqa: E402

application = ProtocolTypeRouter({"http": Handler(), "websocket": limit_sockets(sockets)})
