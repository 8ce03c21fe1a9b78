import os
import shutil
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

# As the `course` command does, and before NumPy loads. Kernels inherit the variables.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
REAL_DATA = Path(os.environ.get("COURSE_DATA") or ROOT.parent / "shared" / "data" / "Classified Data")
SLOW_FIXTURES = {"browser", "colab_python"}
TIGHT = """
c.Limits.cell_cpu_seconds = 1.5
c.Limits.cell_wait_seconds = 1.5
c.Limits.memory_mb = 500
c.Limits.disk_mb = 5
"""


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    # Files with slow tests go first, so that the quick ones even out the workers at the end.
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)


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


@pytest.fixture(scope="session", autouse=True)
def one_warm_parent(offline):
    """Every launcher in this process forks from one parent, under its own rules. A command has its own."""
    from course_utils.sandbox import back_ends

    real = back_ends.Forks

    @cache
    def first():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("INSTRUCTORS_TOKEN", "a secret")  # which no notebook may see
            return stack.enter_context(closing(real()))

    class SharedForks(real):
        def __init__(self):
            vars(self).update(vars(first()))

        def close(self):
            self.closed = True

    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setattr(back_ends, "Forks", SharedForks)
        yield


@pytest.fixture(scope="session")
def sandbox():
    from course_utils.sandbox.inside.confine import obstacle

    needs(not obstacle(), f"no sandbox: {obstacle()}")


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    from tests.tiny import make_course

    return make_course(tmp_path_factory.mktemp("course"), TIGHT)


@pytest.fixture(scope="module")
def grade(sandbox, shared_course):
    """Grades one `Work` of the shared course in the sandbox, with no gradebook."""
    from course_utils.exercises.key import Key
    from course_utils.grading.grader import Grader
    from course_utils.grading.pipeline import grade_cells
    from course_utils.intake.submission import read_cells
    from course_utils.sandbox.back_ends import launcher_for

    @cache
    def grader(name):
        return Grader.of(Key(shared_course.master(name)), launcher, shared_course.limits)

    with closing(
        launcher_for(shared_course.limits, shared_course.private_folders, trusted=False)
    ) as launcher:
        yield lambda work: grade_cells(grader(work.name), read_cells(bytes(work)))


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
