"""The lesson and the grades each have a version, and a pull skips the migration of neither."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from course_utils.course.folder import Course
from course_utils.course.storage import VERSION, VERSION_FILE
from course_utils.formats.versions import grades_version, lesson_version
from course_utils.gradebook.database import connected, set_version
from course_utils.gradebook.writing import open_gradebook
from tests.formats.commands import course, git, pull, stored_week
from tests.tiny import make_course

MASTER, KEY = "source/03_nearest_neighbors/03_nearest_neighbors.ipynb", "exercises/03_nearest_neighbors.py"


@pytest.fixture
def current(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_gradebook(make_course(tmp_path)):
        return Course(tmp_path)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The frozen week of version 2, laid out as a clone of that version was, and committed."""
    monkeypatch.chdir(stored_week(tmp_path))
    (tmp_path / "course_utils").mkdir()
    (tmp_path / "course_utils/cli.py").touch()
    (tmp_path / "exercises").rename(tmp_path / "course_utils/exercises")
    git(tmp_path, "init")
    git(tmp_path, "add", "--all")
    git(tmp_path, "commit", "--message", "Version 2")
    return tmp_path


def lesson_in(root):
    keys = [*root.glob("course_utils/exercises/*.py"), *root.glob("exercises/*.py")]
    return {
        path.relative_to(root).parts[-2:]: path.read_bytes() for path in [*root.glob("source/*/*"), *keys]
    }


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def test_a_new_folder_is_current_and_git_keeps_its_lessons_version(tmp_path):
    course("init", str(tmp_path))
    git(tmp_path, "init")
    assert VERSION_FILE in git(tmp_path, "ls-files", "--others", "--exclude-standard").decode().split()
    with open_gradebook(Course(tmp_path)):
        assert lesson_version(Course(tmp_path)) == grades_version(Course(tmp_path)) == VERSION


@pytest.mark.parametrize("part", ["lesson", "grades"])
@pytest.mark.parametrize(("version", "advice"), [(VERSION - 1, "`course upgrade`"), (VERSION + 1, "newer")])
def test_either_part_at_another_version_stops_a_command(current, part, version, advice):
    course("new", "fine")
    if part == "lesson":
        (current.root / VERSION_FILE).write_text(str(version))
    else:
        with connected(current) as db:
            set_version(db, version)
    for words in (["new", "refused"], ["archive", "spring"]):
        assert advice in course(*words, ok=False)
    course("upgrade", ok=version < VERSION)
    course("new", "after", ok=version < VERSION)


def test_a_gradebook_put_back_from_an_old_backup_needs_an_upgrade(current):
    with closing(sqlite3.connect(current.root / "gradebook.db")) as db:
        db.execute("DROP TABLE course_version")
    assert "`course upgrade`" in course("new", "refused", ok=False)


def test_a_helpers_imports_follow_their_modules(current):
    helper = current.root / "helpers/look.py"
    helper.parent.mkdir()
    helper.write_text("from course_utils.student.checks.cards import Card\n")
    (current.root / VERSION_FILE).write_text("2")
    course("upgrade")
    assert helper.read_text() == "from course_utils.student.checks.verdict import Card\n"


@pytest.mark.slow
def test_a_pull_in_mid_term_is_undone_for_the_lesson_and_only_once(clone):
    before = lesson_in(clone)
    pull(clone)
    assert lesson_in(clone) != before and "`course upgrade`" in course("release", ok=False)
    course("upgrade")
    assert lesson_in(clone) == before and not any(clone.glob("course_utils/exercises/*"))

    git(clone, "restore", "source", "exercises")
    pulled = lesson_in(clone)
    assert "up to date" in course("upgrade") and lesson_in(clone) == pulled


@pytest.mark.slow
def test_stashed_edits_come_back_if_the_grades_fit_them(clone):
    append(clone / "course_utils" / KEY, "# In use all term\n")
    before = lesson_in(clone)
    git(clone, "stash")
    (clone / MASTER).write_text(
        (clone / MASTER).read_text("utf-8").replace('"points": 2', '"points": 9'), "utf-8"
    )
    assert lesson_in(clone) != before
    git(clone, "stash")
    pull(clone)
    course("upgrade")
    assert lesson_in(clone) == before


@pytest.mark.slow
def test_edits_that_were_carried_over_the_pull_stay(clone):
    pull(clone)
    append(clone / KEY, "# Mine\n")
    edited = (clone / KEY).read_bytes()
    course("upgrade")
    assert (clone / KEY).read_bytes() == edited


@pytest.mark.slow
def test_between_terms_a_pull_stands_and_the_instructors_own_key_moves_too(clone):
    own = "exercises/08_mine.py"
    shutil.copytree(clone / "source/03_nearest_neighbors", clone / "source/08_mine")
    (clone / "course_utils" / own).write_text("import course_utils.student.widgets.controls\n")
    for name in ("submitted", "originals", "autograded"):
        shutil.rmtree(clone / name, ignore_errors=True)
    (clone / "gradebook.db").unlink()
    pull(clone)
    assert "`course upgrade`" in course("release", ok=False)
    course("upgrade")
    assert not git(clone, "diff", "source", "exercises")
    assert (clone / own).read_text() == "import course_utils.student.widgets.panel\n"
    assert not (clone / "course_utils" / own).exists()
