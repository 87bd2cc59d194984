"""Django's settings. What a host may set is listed in docs/settings.md."""

import os
import re
from datetime import timedelta
from pathlib import Path
from typing import Any

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from . import data_folder

env = environ.Env()
# Since lxml is installed, openpyxl would use it: it would bypass defusedxml, and refuse XML comments.
os.environ["OPENPYXL_LXML"] = "False"


def _count(name: str, default: int) -> int:
    text: str = env.str(name, default="").strip() or str(default)
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise ImproperlyConfigured(f"{name} must be a whole number, such as {default}, not {text!r}")
    return int(text)


def _origins(name: str) -> list[str]:
    """As a URL begins. With no scheme, it is https."""
    origins = []
    for text in env.str(name, default="").lower().replace(",", " ").split():
        if not (found := re.fullmatch(r"(https?://)?([a-z0-9.-]+(:[0-9]{1,5})?)/?", text)):
            raise ImproperlyConfigured(f"{name} must list hosts, such as push.example.org, not {text!r}")
        origins.append((found[1] or "https://") + found[2])
    return origins


PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = data_folder.path()

DEBUG = env.bool("RPGCOMBAT_DEBUG", default=False)
SECRET_KEY = lazy(data_folder.secret_key, str)()

PUBLIC_URL: str = env.str("RPGCOMBAT_URL", default="").strip().rstrip("/").lower()
LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS = [*LOCAL_HOSTS]
if PUBLIC_URL:
    _public = re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", PUBLIC_URL)
    if not _public:
        raise ImproperlyConfigured(
            f"RPGCOMBAT_URL must look like https://combats.example.org, not {PUBLIC_URL!r}"
        )
    ALLOWED_HOSTS.append(_public[1])
    # A browser leaves the usual port out of the origin that it sends.
    PUBLIC_URL = PUBLIC_URL.removesuffix(":443" if PUBLIC_URL.startswith("https:") else ":80")
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []

_https = PUBLIC_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
if _https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind sites that are not ours, such as the forum itself.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# The path may be a private link. "no-referrer" would also blank the Origin that the CSRF check needs.
SECURE_REFERRER_POLICY = "strict-origin"

PROXIES = _count("RPGCOMBAT_PROXIES", 1 if _https else 0)  # `serve` has no TLS, so https means a proxy
RATE_LIMIT = _count("RPGCOMBAT_RATE_LIMIT", 1200)
CLOCK_SECONDS = max(_count("RPGCOMBAT_CLOCK_SECONDS", 5), 1)
DAILY_BACKUPS = _count("RPGCOMBAT_DAILY_BACKUPS", 7)
NOTICE_HOSTS = _origins("RPGCOMBAT_NOTICE_HOSTS")
BODY_LIMIT_MB = 12
# Daphne holds the body in memory by then. A temporary file would only add a way to fail on a full disk.
FILE_UPLOAD_MAX_MEMORY_SIZE = BODY_LIMIT_MB * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a form may have several fields for each of 200 fighters

INSTALLED_APPS = [
    "combats",
    "characters",
    "equipment",
    "rpgcombat.community",
    "rpgcombat",
    "equipment.admin_site.SiteConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "servestatic",
]

MIDDLEWARE = [
    "rpgcombat.proxy.assume_https",
    "django.middleware.security.SecurityMiddleware",
    "rpgcombat.compression.StaticFiles",
    "rpgcombat.health.answer_monitors",
    "rpgcombat.compression.CompressPages",
    "csp.middleware.CSPMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "rpgcombat.rate_limit.limit_pages",
    "rpgcombat.community.middleware.only_utf8",
    "rpgcombat.community.repeats.answer_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "rpgcombat.community.middleware.forum_settings",
    "axes.middleware.AxesMiddleware",
    "rpgcombat.community.middleware.AnswerBusy",
]

ROOT_URLCONF = "rpgcombat.urls"
ASGI_APPLICATION = "rpgcombat.asgi.application"
CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
if REDIS_URL := env.str("REDIS_URL", default="").strip():
    # The core Redis layer closes idle sockets, and fails under a burst of connections.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": "rpgcombat"},
    }

FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "rpgcombat.community.middleware.forum_context",
            ],
            "builtins": ["rpgcombat.community.dates"],
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "rpgcombat.sqlite",
        "NAME": DATA_DIR / "rpgcombat.sqlite3",
        "OPTIONS": {
            # Of two writers, a deferred transaction fails at once; an immediate one waits.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Without a limit, the log stays as large as an import made it while any connection is open.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=8000000"
            ),
        },
    }
}
if _database_url := env.str("DATABASE_URL", default="").strip():
    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://user:password@host/name")
    DATABASES["default"] = env.db_url_config(_database_url, engine="rpgcombat.postgresql")
    # Under ASGI each request has its own thread, and so would open its own connection.
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": 10,
        "timeout": 20,
        "reconnect_timeout": 3,  # by default, attempts grow minutes apart during an outage
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "community.Member"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
STAFF_APPS = ["combats", "characters", "equipment", "community"]  # the staff group has their permissions
LOGIN_URL = "community:sign_in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 90 * 24 * 3600  # a round may take a week

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# Both at once: by pseudonym alone anyone could shut a member out, and by address alone a whole household.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "rpgcombat.community.lockout.pseudonym"
AXES_LOCKOUT_CALLABLE = "rpgcombat.community.lockout.refusal"
AXES_CLIENT_IP_CALLABLE = "rpgcombat.proxy.address_of"
AXES_DISABLE_ACCESS_LOG = True  # it would store the address of each one-time link that signs someone in
AXES_ENABLE_ADMIN = False

LANGUAGE_CODE = "fr"
LANGUAGES = [("fr", "Français"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [PACKAGE / "locale"]
FORMAT_MODULE_PATH = "rpgcombat.formats"
TIME_ZONE = "Europe/Paris"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True
MEDIA_ROOT = DATA_DIR / "uploads"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "rpgcombat.logs.Discreet",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "filters": {"not_again": {"()": "rpgcombat.logs.NotAgain"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["not_again"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},  # its warnings are every 404
        "django.security": {"level": "WARNING"},
        "axes": {"level": "ERROR"},
    },
}
