"""Settings. What differs between installations comes from the environment, or else from `setup`."""

import gc
import os
import sys
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
import platformdirs
from csp.constants import NONE, SELF

from config import data_folder
from config.settings.api import *  # noqa: F403
from config.settings.sign_in import *  # noqa: F403

# By default Python looks for cycles after every 700 new objects, which took a quarter of the time
# of importing a roster.
gc.set_threshold(50_000)
django_stubs_ext.monkeypatch()  # lets annotations such as ModelForm[Examinee] run
env = environ.Env()
PACKAGE = Path(__file__).resolve().parents[1]

DATA_FOLDER = data_folder.prepare(
    env.str("LEXISCOPE_DATA", "") or platformdirs.user_data_dir("lexiscope")
)
env.ENVIRON = data_folder.kept_settings(DATA_FOLDER)
env.ENVIRON |= {name: value for name, value in os.environ.items() if value}
SECRET_KEY = env.str("SECRET_KEY", "") or data_folder.kept_secret(DATA_FOLDER / "secret-key")
DEBUG = env.bool("LEXISCOPE_DEBUG", False)

# The address at which people reach the installation. `serve` fills it in on loopback.
PUBLIC_URL: str = env.str("LEXISCOPE_URL", "").rstrip("/")
USUAL_URL = "http://127.0.0.1:8000"  # for a command that cannot know where `serve` listens
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
if SECURE_SSL_REDIRECT:
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
# Listing a domain in browsers binds every other site on it, so that is for its owner to choose.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
# The one address whose forwarded headers are believed.
PROXY: str = env.str("LEXISCOPE_PROXY", "127.0.0.1" if SECURE_SSL_REDIRECT else "")

INSTALLED_APPS = [
    "config",
    "demo",
    "reports",
    "recommendations",
    "eyetracking",
    "psychometrics",
    "screening",
    "records",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "django_htmx",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "config.health.HealthMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.logs.RequestLogMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "records.pages.middleware.MemberMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
]

ROOT_URLCONF = "config.urls"
FORM_RENDERER = "records.pages.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside this package; a checkout has them beside it.
        "DIRS": [PACKAGE / "templates", PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "records.pages.components",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "records.pages.context.member",
            ],
        },
    }
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER / "lexiscope.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads and then writes fails at once when another writes.
    # Some builds default to less than FULL, and would lose the last commits in a power cut.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON;"
        "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
    }
else:
    # PostgreSQL's defaults suit spinning disks and long reports: it would read whole tables for a
    # page, and take seconds to compile a query that runs in milliseconds.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        "options": "-c jit=off -c random_page_cost=1.1",
    } | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Rate limits and the sweeps' claims live here, so every process must share it. When it is full
# Django drops a third of it, which by default would happen at 300 entries.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

REDIS_URL: str = env.str("REDIS_URL", "")
JOB_LEASE_SECONDS: float = env.float("LEXISCOPE_JOB_LEASE", 20)
# On a server of its own a calibration can yield all; a laptop's other programs would starve it.
HEAVY_NICENESS: int = env.int("LEXISCOPE_HEAVY_NICENESS", 19 if REDIS_URL else 10)

SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_EMAIL:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "lexiscope@localhost")

MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_TZ = True

STATIC_URL = "/static/"
STATICFILES_DIRS = [("fonts", str(files("fontpkg_atkinson_hyperlegible") / "files"))]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 60  # so that no browser runs old scripts against an upgraded server

# No URL leads here: a view checks permission and then sends the file.
MEDIA_ROOT = DATA_FOLDER / "files"
STORAGES = {
    "default": {"BACKEND": "records.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 5_000_000  # a request's body, apart from a member's files
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a page of ticks can have 1,000, which is the default
FILE_UPLOAD_TEMP_DIR = data_folder.prepare(DATA_FOLDER / "incoming")
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

# Someone who watches a terminal wants only faults.
LOG_LEVEL: str = env.str(
    "LEXISCOPE_LOG_LEVEL", "WARNING" if sys.stderr.isatty() else "INFO"
).upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}
        if DEBUG
        else {"()": "config.logs.DiscreetFormatter"}
    },
    "filters": {
        "raised": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: record.levelname == "ERROR" and record.exc_info,
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"filters": ["raised"]},  # a request's own line has its status
        "fontTools": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
