"""The web server's entry point: pages and the API over HTTP, and live pages' WebSockets."""

import gc
import os
import sys

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
http = get_asgi_application()

from apps.accounts.sockets import authenticated  # noqa: E402  Models load only after the line above.
from portal.urls import socket_patterns  # noqa: E402

application = ProtocolTypeRouter({"http": http, "websocket": authenticated(URLRouter(socket_patterns))})

# Or the collector would walk all that was just loaded, and hold up every socket meanwhile.
gc.freeze()
gc.set_threshold(20_000, 10, 10)
# Each write to a socket gives up the interpreter, and would wait 5 ms for a page to hand it back.
sys.setswitchinterval(0.001)
