import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
REAL_DATA = Path(os.environ.get("COURSE_DATA") or ROOT.parent / "shared" / "data" / "Classified Data")


def needs(available, reason):
    """Skip where something optional is missing. CI has everything, so there it is a failure."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """No test reaches the internet or the user's cache: notebooks get the stand-in unless a test says so."""
    empty = tmp_path_factory.mktemp("offline")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_DATA", str(empty / "absent"))
        patch.setenv("XDG_CACHE_HOME", str(empty))
        yield


@pytest.fixture(scope="session")
def real_data():
    needs(REAL_DATA.is_file(), "Classified Data is absent: set COURSE_DATA to a copy of the file")
    return REAL_DATA


@pytest.fixture(scope="session")
def colab_python():
    python = os.environ.get("COLAB_PYTHON", "")
    needs(Path(python).is_file(), "no Python with Colab's versions: set COLAB_PYTHON (see .ci/run)")
    return python


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    needs(chromium, "no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Pages may reach loopback only.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=chromium, args=[rules, "--disable-quic"])
