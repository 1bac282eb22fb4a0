"""The process that serves pages, the API and sockets."""

from django.conf import settings

from portal.variables import env_int


def serve_pages(host: str, port: int) -> None:
    from daphne.cli import CommandLineInterface  # it makes an event loop, which the supervisor must not have

    _pool_connections()
    options = ["--verbosity", "0", "--bind", host, "--port", str(port)]
    CommandLineInterface().run([*options, "portal.asgi:application"])


def _pool_connections() -> None:
    """Each request has a thread of its own. Workers fork, so they must not have a pool."""
    database = settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        most = env_int("PLENUM_CONNECTIONS", 20, "connections", least=2, most=1000)
        database["CONN_MAX_AGE"] = 0
        database["OPTIONS"]["pool"] = {"min_size": 2, "max_size": most, "timeout": 10}
