"""The product's settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["LEXISCOPE_DATA"] = tempfile.mkdtemp(prefix="lexiscope-test-")
os.environ.pop("LEXISCOPE_LEDGER", None)
atexit.register(shutil.rmtree, os.environ["LEXISCOPE_DATA"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403

# Tests in this process run jobs themselves. Those of a whole installation start real workers.
REDIS_URL = ""
SENDS_EMAIL = False
PUBLIC_URL = "http://testserver"
WHITENOISE_AUTOREFRESH = True  # or each test client would first list every static file
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
