"""The real settings, in a data folder of their own and with no provider of the shell's."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "GEMINI_", "GOOGLE_", "OPENAI_", "TAVILY_", "PLENUM_")):
        del os.environ[name]
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
os.environ["PLENUM_HOME"] = tempfile.mkdtemp(prefix="plenum-tests-")
atexit.register(shutil.rmtree, os.environ["PLENUM_HOME"], ignore_errors=True)

from portal.settings import *  # noqa: E402, F403
from portal.settings import DATABASES, PLENUM_HOME  # noqa: E402

# A file, as in use: the journal reaches the database from several threads.
DATABASES["default"]["TEST"] = {"NAME": PLENUM_HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
