"""The web server gives each request a thread, so it needs a pool. Workers fork, so they must not have one."""

from portal.settings import *  # noqa: F403
from portal.settings.storage import DATABASES
from portal.variables import env_int

if "postgresql" in DATABASES["default"]["ENGINE"]:
    _most = env_int("PLENUM_CONNECTIONS", 20, "connections", least=2, most=1000)
    DATABASES["default"]["CONN_MAX_AGE"] = 0
    DATABASES["default"]["OPTIONS"]["pool"] = {"min_size": 2, "max_size": _most, "timeout": 10}
