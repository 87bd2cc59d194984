import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rpgcombat.settings")
pages = get_asgi_application()

from combats.live.consumer import sockets  # noqa: E402  (it needs the apps loaded)

from .rate_limit import limit_sockets  # noqa: E402

application = ProtocolTypeRouter({"http": pages, "websocket": limit_sockets(sockets)})
