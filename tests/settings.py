"""The real settings, in a data folder of their own and with no provider or server of the shell's."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "GEMINI_", "GOOGLE_", "OPENAI_", "TAVILY_", "PLENUM_")):
        del os.environ[name]
os.environ["PLENUM_HOME"] = tempfile.mkdtemp(prefix="plenum-tests-")
atexit.register(shutil.rmtree, os.environ["PLENUM_HOME"], ignore_errors=True)
_redis, _number = os.environ.get("TEST_REDIS_URL"), os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = f"{_redis}/{_number}" if _redis else ""

from portal.settings import *  # noqa: E402, F403
from portal.settings.storage import DATABASES, PLENUM_HOME  # noqa: E402

# The commands that a test starts have their own data.
del os.environ["REDIS_URL"]
if not os.environ.pop("DATABASE_URL"):
    # A file, as in use: the journal reaches the database from several threads.
    DATABASES["default"]["TEST"] = {"NAME": PLENUM_HOME / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# Or a thread's connection would keep the database from being dropped.
DATABASES["default"]["CONN_MAX_AGE"] = 0
# A folder with no model in it. The encoder has a process of its own, which could download one unnoticed.
EMBEDDING_MODEL = str(PLENUM_HOME)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
