"""The part of the settings that says how people sign in."""

from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from portal.variables import env_text

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend",
    # The first ignores capitals, and so admits neither of two names that differ only in those.
    "django.contrib.auth.backends.ModelBackend",
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

ACCOUNT_ADAPTER = "apps.accounts.sign_in.AccountAdapter"
ACCOUNT_FORMS = {"reset_password": "apps.accounts.mail.ResetForm"}
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Plenum] "
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_SESSION_REMEMBER = True
# A whole office may share one address, so the strict limit is by name.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "login_failed": "60/m/ip,5/300s/key"}

MFA_ADAPTER = "apps.accounts.sign_in.SecondFactorAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Plenum"
MFA_TOTP_TOLERANCE = 1

_mail = env_text("PLENUM_EMAIL_URL")
SENDS_MAIL = bool(_mail)
try:
    globals().update(environ.Env.email_url_config(_mail or "dummymail://"))
except (ImproperlyConfigured, ValueError):  # whose messages may quote the password
    raise ImproperlyConfigured("Write PLENUM_EMAIL_URL like smtp+tls://USER:PASSWORD@HOST:587.") from None
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env_text("PLENUM_EMAIL_FROM") or "plenum@localhost"

_issuer, _client, _secret, _name = (
    env_text(f"PLENUM_OIDC_{part}") for part in ("ISSUER", "CLIENT_ID", "SECRET", "NAME")
)
if (_issuer or _client) and not (_client and _issuer.startswith(("https://", "http://"))):
    raise ImproperlyConfigured(
        "Single sign-on needs PLENUM_OIDC_ISSUER, an address, and PLENUM_OIDC_CLIENT_ID."
    )
_app = {
    "provider_id": "office",
    "name": _name or "single sign-on",
    "client_id": _client,
    "secret": _secret,
    "settings": {"server_url": _issuer, "oauth_pkce_enabled": True},
}
SOCIALACCOUNT_ADAPTER = "apps.accounts.sign_in.SingleSignOnAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_app] if _issuer else []}}
# Browsers apply the policy on forms to the redirect that follows one.
OIDC_ORIGINS = [urlsplit(_issuer)._replace(path="", query="").geturl()] if _issuer else []
