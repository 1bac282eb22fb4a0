"""The part of the settings that follows from the site's public address."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from portal.variables import env_int, env_text

SITE_URL = (env_text("PLENUM_URL") or "http://127.0.0.1:8000").rstrip("/")
try:
    _address = urlsplit(SITE_URL)
except ValueError:
    _address = urlsplit("")
if _address.scheme not in ("http", "https") or not _address.hostname or _address.path or _address.username:
    raise ImproperlyConfigured("Write PLENUM_URL like https://plenum.example.org, with no path.")

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", _address.hostname]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if env_text("PLENUM_URL") else []

_https = _address.scheme == "https"
ALLAUTH_TRUSTED_PROXY_COUNT = env_int("PLENUM_PROXIES", 1 if _https else 0, "proxies", least=0, most=9)
if _https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
