"""Hand-outs reach neither students nor git, and cost the instructor no file."""

import subprocess

import pytest

from course_utils.course.errors import CourseError
from course_utils.handouts.write import write_handouts
from course_utils.release.pipeline import release
from tests.handouts.lesson import files_in, sums_course
from tests.tiny import NAME, command_here, make_course, tiny_cells, write_master


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course", '\nc.Course.publish_url = "https://github.com/me/public"\n')


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    "folder",
    ["course/release", "course/release/a/b", "course/feedback/x", "link/x", "source/a", "clone/a"],
)
def test_a_folder_that_students_get_is_refused(course, tmp_path, folder):
    course.folder("release").mkdir()
    (tmp_path / "link").symlink_to(course.folder("release"))
    write_master(tmp_path, NAME, tiny_cells())  # laid out as `release --to` leaves a folder
    git(tmp_path, "init", "clone")
    git(tmp_path / "clone", "remote", "add", "origin", "git@github.com:me/public.git")
    with pytest.raises(CourseError, match="Students get files from"):
        write_handouts(course, tmp_path / folder)
    assert not list(tmp_path.rglob("*.html"))


@pytest.mark.parametrize("to", ["public", "public/deep/out", "public/deep/out/solutions/notebooks"])
def test_release_will_not_publish_among_handouts(course, tmp_path, to):
    write_handouts(course, tmp_path / "public/deep/out")
    with pytest.raises(CourseError, match="holds solutions or a quiz"):
        release(course, [NAME], to=tmp_path / to)


def test_git_sees_none_of_them_and_all_of_the_users_files(tmp_path):
    course = sums_course(tmp_path / "course")
    git(tmp_path, "init", "clone")
    (tmp_path / "clone/notes.txt").write_text("mine")
    command_here(course.root, "course", "handouts", "../clone", "--versions", "2")
    assert len(list(tmp_path.glob("clone/*/*.html"))) == 3 + 2 + 1
    assert git(tmp_path / "clone", "status", "--porcelain") == "?? notes.txt\n"


def test_a_folder_of_the_users_is_left_alone(course, tmp_path):
    (tmp_path / "out/solutions").mkdir(parents=True)
    (tmp_path / "out/solutions/week1.pdf").write_text("mine")
    with pytest.raises(CourseError, match="holds files of yours"):
        write_handouts(course, tmp_path / "out")
    assert files_in(tmp_path / "out") == {"solutions/week1.pdf": b"mine"}


def test_edited_pages_and_copies_are_kept(tmp_path):
    course, quiz = sums_course(tmp_path), tmp_path / "out/quiz"
    write_handouts(course, quiz.parent)
    (quiz / "last-term.html").write_bytes((quiz / "version-A.html").read_bytes())
    edited = (quiz / "version-D.html").read_bytes().replace(b"Name", b"Full name")
    (quiz / "version-D.html").write_bytes(edited)
    with pytest.raises(CourseError, match="version-D.html has been edited"):
        write_handouts(course, quiz.parent)
    write_handouts(course, quiz.parent, versions=2)
    kept = files_in(quiz)
    assert kept["version-D.html"] == edited and "last-term.html" in kept and "version-C.html" not in kept
