"""Each benchmark gets a data folder of its own, and no provider or tracer of the shell's."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

import django

OUTSIDE = ("ANTHROPIC_", "GEMINI_", "GOOGLE_", "OPENAI_", "TAVILY_", "PLENUM_", "LANGSMITH_", "LANGCHAIN_")

for name in [name for name in os.environ if name.startswith((*OUTSIDE, "DATABASE_URL", "REDIS_URL"))]:
    del os.environ[name]
FOLDER = Path(tempfile.mkdtemp(prefix="plenum-benchmark-"))
HOME = FOLDER / "home"
os.environ |= {
    "PLENUM_HOME": str(HOME),
    "DJANGO_SETTINGS_MODULE": "portal.settings",
    "NO_PROXY": "127.0.0.1",
}
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)
django.setup()
