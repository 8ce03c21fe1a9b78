"""A term that version 1 really made and graded is upgraded, with every grade as it was."""

import csv
import io
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from nbgrader.api import Grade
from sklearn.neighbors import KNeighborsClassifier

from course_utils.course.create import packaged_lesson
from course_utils.course.folder import Course
from course_utils.exercises.key import Key
from course_utils.formats.editor import Editor
from course_utils.gradebook.writing import open_gradebook
from course_utils.grading.whole_class import grade_class
from course_utils.student.checks.checker import assess
from tests.answers import NAMES, key_of
from tests.conftest import ROOT, needs
from tests.formats.commands import course, git, pull

pytestmark = pytest.mark.slow

VERSION_1 = "b3f48c4"
EDITED = "03_nearest_neighbors"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Holds version 1's `code`, the `term` that it made, and its export, `before.csv`."""
    known = subprocess.run(["git", "cat-file", "-e", VERSION_1], cwd=ROOT, capture_output=True)
    needs(known.returncode == 0, f"the repository's history does not reach {VERSION_1}")
    place = tmp_path_factory.mktemp("version-1")
    with zipfile.ZipFile(io.BytesIO(git(ROOT, "archive", "--format=zip", VERSION_1))) as archive:
        archive.extractall(place / "code")
    script = shutil.copy(Path(__file__).with_name("term_at_version_1.py"), place)
    environment = {**os.environ, "PYTHONPATH": str(place / "code")}
    subprocess.run([sys.executable, script, place / "term"], cwd=place, env=environment, check=True)
    return place


@pytest.fixture
def term(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made / "term", tmp_path / "term"))
    return tmp_path / "term"


def exported():
    """Without the last column, which version 1 did not have."""
    course("export", "-o", "grades.csv")
    rows = list(csv.reader(Path("grades.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0][-1] == "similar_to"
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(row[:-1] for row in rows)
    return text.getvalue()


def marks_by_hand(folder):
    with open_gradebook(Course(folder)) as gradebook:
        marked = gradebook.db.query(Grade).filter(Grade.manual_score.is_not(None))
        return {(grade.student.id, grade.assignment.name, grade.name): grade.manual_score for grade in marked}


def files_in(folder):
    names = ("source", "exercises", "backups")
    return {p.relative_to(folder): p.read_bytes() for name in names for p in folder.glob(f"{name}/**/*.*")}


def test_grades_are_equal_before_after_and_after_a_regrade(made, term):
    before, files = (made / "before.csv").read_text("utf-8"), files_in(term)
    rows = list(csv.DictReader(before.splitlines()))
    assert len(rows) == 24 and all(row["score"] for row in rows) and len({row["score"] for row in rows}) > 12
    for words in (["export", "-o", "x.csv"], ["release"], ["grade", "02"], ["feedback", "02"], ["new", "x"]):
        [line] = course(*words, ok=False).splitlines()
        assert "`course upgrade`" in line

    course("upgrade")
    assert exported() == before
    [backup] = term.glob("backups/*")
    assert files_in(backup) == files

    upgraded = files_in(term)
    assert "up to date" in course("upgrade") and files_in(term) == upgraded

    assert course("release").count("Released") == 6
    assert exported() == before
    for name in Course(term).assignments:
        assert grade_class(Course(term), name, trusted=True).graded == 4
    assert exported() == before


def test_an_old_key_keeps_its_edits_numbers_objectives_and_k(term):
    course("upgrade")
    key = Key(Course(term).master(EDITED))
    question, [answer] = key.question("petal_model", hidden=True), key.exercises["petal_model"].parts
    assert (question.title, question.points) == ("Exercise 2: a model of your own", 5)
    assert (
        key.lesson.objective(key.exercises["petal_model"].objective)
        == "Fit a classifier and read its results"
    )
    models = [KNeighborsClassifier(k, weights="distance").fit(*answer.inputs) for k in (7, 6)]
    assert [assess(question, [model])[0].credit for model in models] == [1, 0]
    assert "has met no flowers" in assess(question, [KNeighborsClassifier(7)])[0].message


def test_a_grade_that_was_stale_stays_stale(term):
    with (term / "exercises" / "04_practice.py").open("a") as key:
        key.write("# changed after grading\n")
    next(term.glob("submitted/*/01_*/*.ipynb")).write_bytes(b"{}")
    course("upgrade")
    rows = csv.DictReader(exported().splitlines())
    assert sorted(row["assignment"][:2] for row in rows if not row["score"]) == ["01", "04", "04", "04", "04"]


def test_an_upgrade_that_is_killed_again_and_again_loses_nothing(made, term, monkeypatch):
    write = Editor.write

    def write_then_die(editor, path, content):
        write(editor, path, content)
        if editor.changed:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Editor, "write", write_then_die)
        for _ in range(5):
            course("upgrade", ok=False)
    course("upgrade")
    assert exported() == (made / "before.csv").read_text("utf-8")


def test_new_masters_come_only_on_request(term):
    course("upgrade", "--new-masters")
    assert all((term / name).read_bytes() == path.read_bytes() for name, path in packaged_lesson().items())
    assert any(b"has met no flowers" in content for content in files_in(term).values())
    assert list(Course(term).assignments) == NAMES
    assert Key(Course(term).master("04_practice")).edition == key_of("04_practice").edition != ""


def test_new_masters_in_mid_term_change_no_grade_unseen_and_lose_no_mark(made, term):
    """The old 01 has exercises that were dropped since, and lacks the one on a student's own numbers."""
    marks, name = marks_by_hand(term), "01_knn_by_hand"
    course("upgrade", "--new-masters")
    rows = list(csv.DictReader(exported().splitlines()))
    assert len(rows) == 24 and not any(row["score"] for row in rows)
    assert marks_by_hand(term) == marks != {}

    assert grade_class(Course(term), name, trusted=True).graded == 4
    kept = {cell.id for cell in Course(term).master(name).cells}
    expected = {where: mark for where, mark in marks.items() if where[1] == name and where[2] in kept}
    assert expected and expected.items() <= marks_by_hand(term).items()


@pytest.mark.parametrize("keeping", ["commit", "stash"])
def test_a_clone_that_pulls_in_mid_term_keeps_its_grades_and_points(made, term, keeping):
    """The pull brings today's masters, in which the edited exercise has its usual points."""
    own = {name: (term / name).read_bytes() for name in packaged_lesson() if (term / name).exists()}
    shutil.rmtree(term / "exercises")
    shutil.copytree(made / "code", term, dirs_exist_ok=True)
    git(term, "init")
    git(term, "add", "--all")
    git(term, "commit", "--message", "Version 1")
    for name, content in own.items():
        (term / name.replace("exercises/", "course_utils/exercises/")).write_bytes(content)
    if keeping == "commit":
        git(term, "commit", "--all", "--message", "My edits")
    else:
        git(term, "stash")
    pull(term)

    assert "`course upgrade`" in course("export", "-o", "x.csv", ok=False)
    course("upgrade")
    assert exported() == (made / "before.csv").read_text("utf-8")
    for name in ("02_knn_classification", EDITED):
        grade_class(Course(term), name, trusted=True)
    assert exported() == (made / "before.csv").read_text("utf-8")
