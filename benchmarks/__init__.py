"""Each benchmark gets a data folder of its own, and no provider or tracer of the shell's."""

import atexit
import os
import shutil
import tempfile

import django

OUTSIDE = ("ANTHROPIC_", "GEMINI_", "GOOGLE_", "OPENAI_", "TAVILY_", "PLENUM_", "LANGSMITH_", "LANGCHAIN_")

for name in [name for name in os.environ if name.startswith((*OUTSIDE, "DATABASE_URL", "REDIS_URL"))]:
    del os.environ[name]
os.environ |= {
    "PLENUM_HOME": tempfile.mkdtemp(prefix="plenum-benchmark-"),
    "DJANGO_SETTINGS_MODULE": "portal.settings",
    "NO_PROXY": "127.0.0.1",
}
atexit.register(shutil.rmtree, os.environ["PLENUM_HOME"], ignore_errors=True)
django.setup()
