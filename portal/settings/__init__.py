"""Django's settings. The modules beside this one each hold a part."""

import logging
import warnings
from pathlib import Path

import django_stubs_ext
from csp.constants import NONE, SELF

from portal.settings.address import *  # noqa: F403
from portal.settings.api import *  # noqa: F403
from portal.settings.sign_in import *  # noqa: F403
from portal.settings.sign_in import OIDC_ORIGINS
from portal.settings.storage import *  # noqa: F403
from portal.variables import env_int, env_text

django_stubs_ext.monkeypatch()

PORTAL = Path(__file__).resolve().parents[1]
# A wheel carries templates, static files and fixtures inside the package.
ASSETS = PORTAL if (PORTAL / "templates").is_dir() else PORTAL.parent
SHIPPED_DATA = ASSETS / "fixtures"

DEBUG = False
ROOT_URLCONF = "portal.urls"
ASGI_APPLICATION = "portal.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en-gb"

INSTALLED_APPS = [
    "portal",
    "apps.accounts",
    "apps.render",
    "apps.llm",
    "apps.background_work",
    "apps.journal",
    "apps.bills",
    "apps.personas",
    "apps.amendments",
    "apps.law",
    "apps.evidence",
    "apps.chambers",
    "apps.procedures",
    "apps.jobs",
    "apps.accuracy",
    "apps.letters",
    "apps.runs",
    "apps.pool_building",
    "apps.desk",
    "apps.markup",
    "apps.trace",
    "apps.exports",
    "apps.debate_quality",
    "apps.experiments",
    "apps.whip",
    "apps.operations",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.caching.NoStoreMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "portal.signed_out.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "apps.operations.access_log.record_openings",
    "portal.error_pages.OutageMiddleware",
]
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"  # they can quote a bill

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Each procedure keeps its templates in its own folder.
        "DIRS": [ASSETS / "templates", PORTAL.parent / "apps" / "procedures"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "apps.accounts.navigation.navigation",
                "apps.operations.health.in_pages",
                "apps.overview.news.in_pages",
            ]
        },
    }
]
FORM_RENDERER = "portal.forms.Renderer"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF, *OIDC_ORIGINS],
        "frame-ancestors": [NONE],
    }
}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
warnings.filterwarnings("ignore", message="StreamingHttpResponse must consume synchronous iterators")

# A task only tells a worker to look at a row, so one that is lost or delivered twice does no harm.
# The supervisor restarts a whole cluster when any of its processes goes, so workers are never recycled.
Q_CLUSTER = {
    "name": "plenum",
    "orm": "default",
    "broker_class": "portal.broker.PatientBroker",
    "cache": "none",
    "workers": 1,
    "bulk": 1,
    "queue_limit": 1,
    "ack_failures": True,
    "max_attempts": 1,
    "save_limit": -1,
    "scheduler": False,
    "recycle": 10**9,
    "timeout": 24 * 3600,
    "retry": 25 * 3600,
    "log_level": "WARNING",
    "ALT_CLUSTERS": {},
}

LOCAL_MODEL = env_text("PLENUM_LOCAL_MODEL") or "HuggingFaceTB/SmolLM3-3B"
EMBEDDING_MODEL = (
    env_text("PLENUM_EMBEDDING_MODEL") or "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
)
LEASE_SECONDS = env_int("PLENUM_LEASE_SECONDS", 20, "seconds", least=2)
IDLE_SECONDS = env_int("PLENUM_IDLE_SECONDS", 60, "seconds", least=1)  # only tests shorten it
OUTAGE_SECONDS = env_int("PLENUM_OUTAGE_SECONDS", 45, "seconds", least=0)
AUDIT_DAYS = env_int("PLENUM_AUDIT_DAYS", 0, "days", least=0, most=36_500)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "portal.logs.JsonLines", "quoting": env_text("PLENUM_LOG_MESSAGES") == "1"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR", "handlers": []}},
}
logging.captureWarnings(True)
