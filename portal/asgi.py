import os

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.web_settings")
http = get_asgi_application()

from apps.accounts.sockets import authenticated  # noqa: E402  Models load only after the line above.
from portal.urls import socket_patterns  # noqa: E402

application = ProtocolTypeRouter({"http": http, "websocket": authenticated(URLRouter(socket_patterns))})
