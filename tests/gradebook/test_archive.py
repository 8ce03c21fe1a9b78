"""Closing a term of simulated students, and the guard against mixing the next one into it."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from course_utils.course.drawn_numbers import read_drawn
from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.release.publish import require_safe_destination
from tests.classroom import LAB, PROJECT, ROSTER, Killed, grade, notebook, project, snapshot, zipped
from tests.instructor import configure, exported, run

pytestmark = pytest.mark.usefixtures("marked")


@pytest.fixture
def root(course, hand_in, marked):
    (course.root / "roster.csv").write_text(ROSTER)
    hand_in({"kingada_11_501_w.ipynb": notebook(6), "wubob_12_502_w.ipynb": notebook("...")})
    hand_in({"kingada_11_601_w.ipynb": project(4)}, PROJECT)
    run(course.root, "adjust 02 3 --zero --reason closed")
    return course.root


def grades(root):
    return [exported(root, options) for options in ("02", "06", "--total")]


def new_roster(size, first=100):
    return "id,name\n" + "".join(f"{n},Simulated {n}\n" for n in range(first, first + size))


def new_download(root, size):
    zipped(root / "new.zip", {f"simulated{n}_{n}_{n}0_w.ipynb": notebook(n) for n in range(100, 100 + size)})


@pytest.mark.slow
def test_the_archive_keeps_its_grades_and_the_course_starts_empty(course, root, hand_in):
    configure(
        course, 'c.Course.due = {"02": "2027-01-30"}', 'c.Course.extensions = {"02": {"1": "2027-02-01"}}'
    )
    run(root, "feedback 02")
    before, said = grades(root), run(root, "archive spring")
    assert "c.Course.due" in said and "c.Course.extensions" in said
    assert not [
        path for name in ("submitted", "originals", "feedback", "reports") for path in root.glob(f"{name}/*")
    ]
    assert not (root / "roster.csv").exists() and not (root / "gradebook.db").exists()

    master = course.master(LAB).path
    master.write_text(master.read_text().replace("== 1", "== 2"))
    assert grades(root / "archive" / "spring") == before
    assert "Wrote 2 pages" in run(root / "archive" / "spring", "feedback 02")
    hand_in({"odecy_13_701_w.ipynb": notebook(2)})
    assert len(exported(root)) == 1
    assert "there already" in run(root, "archive spring", ok=False)
    with pytest.raises(CourseError, match="students' work"):
        require_safe_destination(Course(root), root / "archive" / "public")


def test_a_later_release_outdates_no_archived_score_but_other_work_does(root, monkeypatch):
    before, archive = grades(root), root / "archive" / "spring"
    run(root, "archive spring")
    monkeypatch.setattr("course_utils.gradebook.stamps.Stamper.content", lambda *_: "another")
    assert grades(archive) == before
    (archive / "submitted" / "kingada-11" / LAB / f"{LAB}.ipynb").write_bytes(notebook(7))
    assert exported(archive, "02")["Ada King"]["status"] == "not graded yet"


def test_a_gradebook_and_roster_in_other_places_come_along(course, root, tmp_path):
    (root / "gradebook.db").rename(tmp_path / "marks.db")
    (root / "roster.csv").rename(tmp_path / "class.csv")
    configure(
        course, 'c.CourseDirectory.db_url = "sqlite:///../marks.db"', 'c.Course.roster = "../class.csv"'
    )
    before = grades(root)
    run(root, "archive spring")
    (tmp_path / "class.csv").write_text(new_roster(3))
    assert grades(root / "archive" / "spring") == before and not (tmp_path / "marks.db").exists()


@pytest.mark.slow
def test_a_kill_at_any_write_loses_nothing_and_numbers_are_drawn_anew_once(course, root, tmp_path):
    master = course.master(LAB).path
    master.write_text(master.read_text().replace("assert x02 == 1", "assert x02 == 1  # own_numbers("))
    grade(Course(root))
    before = exported(root, "--total")
    for moment in count():
        copy, writes = shutil.copytree(root, tmp_path / str(moment)), iter(range(moment))

        def mortal(real, writes=writes):
            def call(*arguments):
                if next(writes, None) is None:
                    raise Killed
                return real(*arguments)

            return call

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            for name in ("rename", "replace"):
                patch.setattr(Path, name, mortal(getattr(Path, name)))
            run(copy, "archive spring")
            break
        if (copy / "archive" / "spring.unfinished").exists():
            assert "to finish it" in run(copy, "export -o x.csv", ok=False)
        run(copy, "archive spring")
        assert exported(copy / "archive" / "spring", "--total") == before
        assert read_drawn(Course(copy).master(LAB)).term == 1
    assert moment > 8


@pytest.mark.parametrize("name", ["../x", "", "a.b", "NUL"])
def test_a_name_must_be_a_plain_one(course, name):
    assert "cannot be a name" in run(course.root, f"archive '{name}'", ok=False)


def test_another_classs_download_stops_once_grades_are_out(root):
    exported(root)
    new_download(root, 10)
    before = snapshot(root)
    assert "10 of the 10 people" in run(root, "collect 02 new.zip", ok=False)
    assert snapshot(root) == before
    run(root, "collect 02 new.zip --same-term")
    assert "10 files" in run(root, "collect 02 new.zip")


def test_a_few_new_people_or_any_before_an_export_pass(root):
    new_download(root, 9)
    (root / "roster.csv").write_text(ROSTER + new_roster(30, 200).partition("\n")[2])
    exported(root)
    assert "9 files" in run(root, "collect 02 new.zip")


def test_those_on_the_roster_are_not_new(root):
    (root / "roster.csv").write_text(new_roster(12))
    exported(root)
    new_download(root, 12)
    assert "12 files" in run(root, "collect 02 new.zip")


def test_another_classs_roster_stops_and_stays_out_of_the_archive(root):
    before = grades(root)
    (root / "roster.csv").write_text(new_roster(12))
    assert "course archive NAME" in run(root, "export -o x.csv", ok=False)
    run(root, "archive spring")
    assert grades(root / "archive" / "spring") == before
    assert (root / "roster.csv").read_text() == new_roster(12)


def test_a_second_sections_roster_needs_the_flag_once(root):
    exported(root)
    (root / "roster.csv").write_text(ROSTER + new_roster(12).partition("\n")[2])
    run(root, "export -o x.csv", ok=False)
    assert len(exported(root, "--same-term")) == len(exported(root)) == 16
