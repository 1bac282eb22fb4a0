"""What this machine has and lacks. Nothing here downloads anything or calls a model."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from typing import Literal, NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db import Error, connection

from apps.accounts.outages import disk_is_full, outage_behind
from apps.background_work.queues import LOCAL, QUEUES
from apps.llm.catalogue import destination, spec_of
from apps.llm.credentials import credentials_of
from apps.llm.interface import BlockedError
from apps.llm.local import files
from apps.llm.local.resources import gigabytes
from apps.llm.models import ModelProfile
from apps.llm.registry import PROVIDERS
from apps.operations.models import Process
from portal.prepare import needs_migrating, prepare
from portal.variables import env_text


class Diagnosis(NamedTuple):
    """One line of the report: a part of the machine, its state, and what to do about it."""

    state: Literal["ok", "missing", "broken"]  # Plenum works without what is missing
    subject: str
    detail: str


def examine() -> Iterator[Diagnosis]:
    yield _folder()
    database = _database()
    yield database
    yield _redis()
    yield _typesetter()
    yield _ocr()
    yield _mail()
    if database.state == "ok":  # the rest read from it
        yield _local_model()
        yield _hosted_models()
        yield _workers()


def _folder() -> Diagnosis:
    free = f"{settings.PLENUM_HOME} has {gigabytes(shutil.disk_usage(settings.PLENUM_HOME).free)} GB free."
    if disk_is_full():
        return Diagnosis("broken", "Data folder", f"{free} Free some space, or set PLENUM_HOME to another.")
    return Diagnosis("ok", "Data folder", free)


def _database() -> Diagnosis:
    try:
        if connection.introspection.table_names() and needs_migrating():
            advice = "The next `plenum serve` upgrades it, so take a backup with the earlier version first."
            return Diagnosis("missing", "Database", f"It is from an earlier version of Plenum. {advice}")
        prepare()
    except (Error, OSError) as error:
        advice = "Check the data folder." if connection.vendor == "sqlite" else "Check DATABASE_URL."
        return Diagnosis("broken", "Database", f"{' '.join(str(error).split()).rstrip('.?')}. {advice}")
    return Diagnosis("ok", "Database", f"{connection.display_name}, up to date.")


def _redis() -> Diagnosis:
    if "redis" not in str(settings.CACHES["default"]["BACKEND"]).lower():
        return Diagnosis("ok", "Redis", "Not used, and not needed on one host.")
    try:
        cache.get("doctor")
    except Exception as error:
        problem = outage_behind(error) or f"Redis refused, with {type(error).__name__}."
        return Diagnosis("broken", "Redis", f"{problem} Start it, or check REDIS_URL.")
    return Diagnosis("ok", "Redis", "It answers.")


def _typesetter() -> Diagnosis:
    if _imports("weasyprint"):
        return Diagnosis("ok", "PDFs", "WeasyPrint and Pango are here.")
    debian = "On Debian or Ubuntu, run `sudo apt install libpangoft2-1.0-0 libharfbuzz-subset0`."
    advice = "Run `brew install pango`." if sys.platform == "darwin" else debian
    return Diagnosis("missing", "PDFs", f"Without Pango they come out in a plainer layout. {advice}")


def _ocr() -> Diagnosis:
    if _imports("rapidocr.main"):
        return Diagnosis("ok", "Scans", "They are read by OCR.")
    advice = "Install Plenum again; `python -c 'import rapidocr.main'` shows the cause."
    return Diagnosis(
        "missing", "Scans", f"The OCR engine cannot be loaded, so scans cannot be read. {advice}"
    )


def _local_model() -> Diagnosis:
    from apps.llm.local.loading import check_memory  # the engine is slow to load

    name, model = "Local model", settings.LOCAL_MODEL
    try:
        source = files.find(model)
        if source is None:
            advice = "The first run on it downloads it. Offline, set PLENUM_LOCAL_MODEL to a copy of it."
            return Diagnosis("missing", name, f"{model} is not on this machine. {advice}")
        if Process.alive().filter(role=LOCAL).exists():  # it may hold the memory that would seem lacking
            return Diagnosis("ok", name, f"{model} is here, and has a worker.")
        check_memory(model, source)
    except BlockedError as error:
        return Diagnosis("missing", name, str(error))
    return Diagnosis("ok", name, f"{model} is here, and there is memory for it.")


def _hosted_models() -> Diagnosis:
    hosted = ModelProfile.objects.exclude(provider="local")
    specs = [spec_of(each) for each in hosted if credentials_of(each).suffice_for(each.provider)]
    if not specs:
        variables = [info.key_variable for info in PROVIDERS.values() if info.key_variable]
        variables += [info.address_variable for info in PROVIDERS.values() if info.self_hostable]
        named = f"{', '.join(variables[:-1])} or {variables[-1]}"
        advice = f"Set {named}, or add a key to a model profile in the admin."
        return Diagnosis("missing", "Hosted models", f"Only the trial model can be used. {advice}")
    where = "; ".join(dict.fromkeys(map(destination, specs)))
    return Diagnosis("ok", "Hosted models", f"Text can go to {where}. `plenum check_model` tries one.")


def _mail() -> Diagnosis:
    if settings.SENDS_MAIL and not env_text("PLENUM_URL"):
        return Diagnosis("missing", "Mail", f"Its links lead to {settings.SITE_URL}. Set PLENUM_URL.")
    if settings.SENDS_MAIL:
        return Diagnosis("ok", "Mail", "It is set up. `plenum sendtestemail ADDRESS` tries it.")
    return Diagnosis("missing", "Mail", "No notices or password resets are mailed. Set PLENUM_EMAIL_URL.")


def _workers() -> Diagnosis:
    served = set(Process.alive().values_list("role", flat=True))
    if idle := [work for name, work in QUEUES.items() if name not in served]:
        return Diagnosis("missing", "Workers", f"None is running for {', '.join(idle)}. Run `plenum serve`.")
    return Diagnosis("ok", "Workers", "Every queue has one.")


def _imports(module: str) -> bool:
    """Whether the module loads. It is tried in another process, which a missing system library can end."""
    command = [sys.executable, "-P", "-c", f"import {module}"]
    return not subprocess.run(command, capture_output=True, check=False).returncode
