"""What an instructor has, and types, around an upgrade."""

import shutil
import subprocess
import tarfile

from click.testing import CliRunner

from course_utils.cli import main
from course_utils.course.storage import VERSION_FILE
from tests.conftest import ROOT


def course(*words, ok=True):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert (result.exit_code == 0) == ok, result.output
    return result.output


def git(folder, *words):
    identity = ["-c", "user.name=Simulated", "-c", "user.email=simulated@example.invalid"]
    return subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True).stdout


def stored_week(folder):
    """A `course init` folder of version 2: seven masters and keys, and three simulated students' marked work.

    It is an archive, so that no search and replace over the repository can reach into it.
    """
    with tarfile.open(ROOT / "tests/stored_week_v2.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # absent before Python 3.11.4
        archive.extractall(folder)
    return folder


def pull(clone):
    """Commit today's lesson on top of a clone of an older release, as a pull would leave it."""
    for key in clone.glob("course_utils/exercises/0[1-7]_*.py"):
        key.unlink()
    for name in ("source", "exercises"):
        shutil.copytree(ROOT / name, clone / name, dirs_exist_ok=True)
    shutil.copy(ROOT / VERSION_FILE, clone)
    git(clone, "add", "--update")
    git(clone, "add", "source", "exercises", VERSION_FILE)
    git(clone, "commit", "--message", "Today")
