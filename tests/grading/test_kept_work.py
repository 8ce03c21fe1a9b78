"""Work that is kept between runs is used only while it is still true."""

import pytest

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.course.kept_work import FOLDER, KeptWork
from course_utils.grading.whole_class import grade_class
from course_utils.release.pipeline import release
from tests.tiny import FULL, NAME, Work, auto_scores, hand_in

COUNTING = "\nwith open({!r}, 'a') as runs:\n    runs.write('.')\n"


@pytest.fixture
def runs_of_key(course, tmp_path_factory):
    count = tmp_path_factory.mktemp("runs") / "count"
    count.touch()
    with (course.root / "exercises" / f"{NAME}.py").open("a") as key:
        key.write(COUNTING.format(str(count)))
    return lambda: len(count.read_text())


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    "changed", [f"source/{NAME}/data/table.csv", "exercises/oracles.py", "helpers/style.css"]
)
def test_any_file_that_a_master_could_use_outdates_it(course, changed):
    KeptWork(course, NAME, "job").write(b"done")
    assert KeptWork(course, NAME, "job").read() == b"done"
    (course.root / changed).parent.mkdir(exist_ok=True)
    (course.root / changed).write_text("new")
    assert not KeptWork(course, NAME, "job").read()


def test_other_settings_or_a_damaged_file_are_a_miss(course):
    KeptWork(course, NAME, "job", "one address").write(b"done")
    assert not KeptWork(course, NAME, "job", "another").read()
    file = course.root / FOLDER / f"{NAME}.job"
    file.write_bytes(file.read_bytes()[:-1])
    assert not KeptWork(course, NAME, "job", "one address").read()


@pytest.mark.slow
def test_a_late_notebook_is_graded_alike_without_running_the_key(course, runs_of_key):
    work = Work(course).set("gap", "gap = 5")
    hand_in(course, "early", work)
    grade_class(course, NAME)
    before = runs_of_key()
    hand_in(course, "late", work)
    grade_class(Course(course.root), NAME)
    assert runs_of_key() == before
    assert auto_scores(course) == dict.fromkeys(("early", "late"), FULL | {"gap_test": 0})
    grade_class(Course(course.root), NAME, force=True)
    assert runs_of_key() == before + 1

    edit(course.root / "exercises" / f"{NAME}.py", "lambda: 26", "lambda: 27")
    with pytest.raises(CourseError, match="own solution does not pass"):
        grade_class(Course(course.root), NAME)


@pytest.mark.slow
def test_an_unchanged_release_is_written_again_without_being_checked_again(
    course, runs_of_key, tmp_path_factory
):
    [first] = release(course, [NAME])
    content, before = first.notebook.read_bytes(), runs_of_key()
    first.notebook.unlink()
    (course.root / "gradebook.db").unlink()
    [again] = release(Course(course.root), [NAME], to=tmp_path_factory.mktemp("public"))
    assert first.notebook.read_bytes() == again.notebook.read_bytes() == content
    assert runs_of_key() == before and auto_scores(course) == {}

    edit(course.root / "exercises" / f"{NAME}.py", "lambda: 26", "lambda: 27")
    with pytest.raises(CourseError, match="own solution does not pass"):
        release(Course(course.root), [NAME])
