"""Errors are one line that names the cause, and help needs none of the heavy libraries."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from course_utils.cli import main
from tests import classroom
from tests.conftest import ROOT
from tests.tiny import NAME, make_course, tiny_cells, write_master


def error_of(*words):
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 1 and len(result.stderr.splitlines()) == 1, result.output
    return result.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["grade", "77"], "No assignment starts with '77'"),
        (["grade", "9"], "More than one assignment"),
        (["grade", "90"], "Nothing has been handed in"),
        (["export", "-o", "x.csv"], "Nothing has been handed in"),
        (["feedback", "90"], "Nothing has been handed in"),
        (["init", "."], "already has nbgrader_config.py"),
    ],
)
def test_a_wrong_command(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(make_course(tmp_path).root)
    assert cause in error_of(*words)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("c.Course.late_penalty = 0.1", "c.Course.late_penalty is not a setting"),
        ("c.Course.late_penalty_per_day = 10", "for 10% write 0.1"),
        ("c.Limits.memory_mb = '2 GB'", "c.Limits.memory_mb cannot be '2 GB'"),
        ("c.Course.due = {'77': '2027-02-05'}", "No assignment starts with '77'"),
        ("c.Course.due = {'90': '5/2/27'}", "write the time '5/2/27' as in"),
        ("c.Course.timezone = 'London'", "Europe/London"),
        ("c.Course.due = {", "SyntaxError"),
    ],
)
def test_a_wrong_setting(tmp_path, monkeypatch, setting, cause):
    course = make_course(tmp_path)
    course.folder("submitted", "ann", "90_tiny").mkdir(parents=True)
    (tmp_path / "nbgrader_config.py").write_text(setting)
    monkeypatch.chdir(tmp_path)
    assert cause in error_of("export", "-o", "x.csv")


def test_a_damaged_gradebook_is_named_and_left_alone(tmp_path, monkeypatch):
    make_course(tmp_path).folder("submitted", "ann", "90_tiny").mkdir(parents=True)
    (tmp_path / "gradebook.db").write_text("not a database, but somebody's only copy" * 9)
    monkeypatch.chdir(tmp_path)
    for words in (["grade", "90"], ["feedback", "90"]):
        assert "gradebook cannot be used" in error_of(*words)
    assert (tmp_path / "gradebook.db").read_text().startswith("not a database")


def test_outside_a_course_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "course init" in error_of("release")


def test_help_imports_nothing_heavy():
    code = "import sys, course_utils.cli; print({'numpy', 'nbgrader', 'rich'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_git_ignores_students_data(tmp_path):
    private = ["gradebook.db", "roster.csv", "download.zip", "backups/x", "archive/2027/x"]
    private += [
        f"{step}/ann/02/x" for step in ("submitted", "originals", "autograded", "feedback", "reports")
    ]
    CliRunner().invoke(main, ["init", str(tmp_path / "new")])
    (tmp_path / "clone").mkdir()
    (tmp_path / "clone" / ".gitignore").write_text((ROOT / ".gitignore").read_text())
    for folder in tmp_path.iterdir():
        subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
        assert (
            subprocess.check_output(["git", "check-ignore", *private], cwd=folder, text=True).splitlines()
            == private
        )


def test_in_a_folder_below_the_course_it_names_the_course(tmp_path, monkeypatch):
    course = make_course(tmp_path)
    monkeypatch.chdir(course.folder("source"))
    assert error_of("release").strip().endswith(str(course.root))


def test_an_assignment_may_be_named_without_its_zero(tmp_path):
    assert classroom.make_course(tmp_path).assignment("2") == classroom.LAB


def test_collecting_does_not_claim_to_have_graded(tmp_path, monkeypatch):
    monkeypatch.chdir(classroom.make_course(tmp_path).root)
    files = {"a_1_1_x.ipynb": classroom.notebook(), "b_2_2_x.ipynb": b"{", "c_3_3_x.ipynb": b"["}
    classroom.zipped(tmp_path / "in.zip", files)
    said = CliRunner().invoke(main, ["collect", "02", "in.zip"]).output
    assert said.startswith("Collected 3 files: 1 to grade, 2 need attention.")


def test_release_shows_points_that_were_left_at_zero(tmp_path, monkeypatch):
    monkeypatch.chdir(make_course(tmp_path).root)
    cells = tiny_cells()
    next(
        c for c in cells if c.metadata.get("nbgrader", {}).get("grade_id") == "gap_test"
    ).metadata.nbgrader.update(points=0)
    write_master(tmp_path, NAME, cells)
    assert "(7 points, 1 practice exercise)" in CliRunner().invoke(main, ["release", NAME]).output
