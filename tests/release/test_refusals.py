"""What `course release` refuses, and what it publishes."""

import subprocess

import pytest
from nbgrader.preprocessors import ComputeChecksums

from course_utils.course import released_text
from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.exercises.key import Key
from course_utils.release.audit import audit, require_no_leak
from course_utils.release.build import build_release
from course_utils.release.pipeline import release
from course_utils.release.publish import colab_folder
from tests import tiny
from tests.tiny import NAME, PLAIN, Work, command_here, make_course


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "inputs=([0, 0], [1, 2])",
            "inputs=([0, 0], [0, 1])",
            "cannot tell the mistake no_root from the right",
        ),
        (
            "public=[([0, 0], [3, 4])]",
            "public=[([0], [1])]",
            "cannot tell the mistake no_root from the right",
        ),
        (
            "mistakes=[NO_ROOT])",
            "mistakes=[NO_ROOT, Mistake('twin', '', sqeuclidean)])",
            "no_root and twin apart",
        ),
        ("hidden=[([7919.25, 2, 3], [7, 7, 9.5])], ", "", "needs hidden inputs"),
        ("public=[([0, 0], [3, 4])]", "public=[[3, 4]]", "argument tuples"),
        ('Exercise("pair"', 'Exercise("other"', "pair is in the master but is not declared"),
        ('Value("top"', 'Value("peak"', r'expects grade\("pair", total, peak\)'),
        ("lambda: 26", "lambda: 1 / 0", "the oracle failed with ZeroDivisionError"),
        ("lambda: 26", "lambda: 'many'", "not one number"),
        ("NO_ROOT = known", "NO_ROOT = unknown", "line 7: NameError"),
    ],
)
def test_a_faulty_key_is_refused_with_its_cause(tmp_path, old, new, message):
    course = make_course(tmp_path)
    edit(tmp_path / "exercises" / f"{NAME}.py", old, new)
    with pytest.raises(CourseError, match=message):
        audit(Key(course.master(NAME)))


@pytest.mark.parametrize(
    "leak",
    [
        "Remember: rows that lie far apart... Rows that lie far apart have less in common.",
        "2 points: says that far rows are less alike.",
        "[[7919.25, 2, 3], [7, 7, 9.5]]",
        "### BEGIN SOLUTION\nx = 1\n### END SOLUTION",
        "### BEGIN HIDDEN TESTS\nnever closed",
    ],
)
def test_a_leak_is_refused(tmp_path, leak):
    make_course(tmp_path)
    tiny.write_master(tmp_path, NAME, [*tiny.tiny_cells(), tiny.new_markdown_cell(leak)])
    key = Key(Course(tmp_path).master(NAME))
    with pytest.raises(CourseError, match="would give away"):
        require_no_leak(key, build_release(key))


def test_a_graded_choice_among_few_gets_a_check_of_form_only(tmp_path):
    course = make_course(tmp_path)
    edit(
        tmp_path / "exercises" / f"{NAME}.py",
        "Number(), oracle=lambda: 17",
        "Label(('a', 'b')), oracle=lambda: 'a'",
    )
    ten_numbers = "Numbers(), oracle=lambda: list(range(10))"
    edit(tmp_path / "exercises" / f"{NAME}.py", "Number(), oracle=lambda: 26", ten_numbers)
    key = Key(course.master(NAME))
    assert [bool(part.targets) for part in key.question("pair", hidden=False).parts] == [True, False]
    assert [bool(part.targets) for part in key.question("pair", hidden=True).parts] == [True, True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("return 2 * x", "return x + 1", "does not pass double_test"), ("assert size > 0", "size = 3", "blank")],
)
def test_a_master_that_fails_its_own_tests_is_not_released(tmp_path, old, new, message):
    course = make_course(tmp_path)
    edit(tmp_path / "source" / PLAIN / f"{PLAIN}.ipynb", old, new)
    with pytest.raises(CourseError, match=message):
        release(course, course.assignments)
    assert not course.folder("release").exists()


def test_only_notebooks_are_published_and_only_used_files_released(tmp_path):
    course = make_course(tmp_path / "course", 'c.Course.publish_url = "https://github.com/a-school/knn-week"')
    for name in (NAME, PLAIN):
        course.folder("source", name, "solutions.py").write_text("gap = 2.24")
    command_here(course.root, "course", "release", "--to", str(tmp_path / "public"))

    def names(folder):
        return sorted(path.name for path in folder.rglob("*.*"))

    assert names(tmp_path / "public") == [f"{NAME}.ipynb", f"{PLAIN}.ipynb"]
    records = [released_text.HISTORY_FILE] * 2
    assert names(course.folder("release")) == [*records, f"{NAME}.ipynb", f"{PLAIN}.ipynb", "words.txt"]
    link = f"colab.research.google.com/github/a-school/knn-week/blob/main/{NAME}/{NAME}.ipynb"
    assert link in (tmp_path / "public" / NAME / f"{NAME}.ipynb").read_text()
    for unsafe in (".", "..", "source/new"):
        assert "folder of its own" in command_here(course.root, "course", "release", "--to", unsafe, ok=False)


def test_without_an_address_there_is_no_badge(tmp_path):
    opening = build_release(Key(make_course(tmp_path).master(NAME))).cells[1].source
    assert "Upload notebook" in opening and "/github/" not in opening


@pytest.mark.parametrize(
    "remote",
    ["git@github.com:A-School/knn.git", "https://token@github.com/a-school/knn/", "work:a-school/knn"],
)
def test_the_courses_own_remote_is_refused(tmp_path, remote):
    course = make_course(tmp_path, 'c.Course.publish_url = "https://github.com/a-school/KNN/tree/public"')
    assert colab_folder(course) == "a-school/KNN/blob/public"
    for words in (["init", "-q"], ["remote", "add", "upstream", remote]):
        subprocess.run(["git", *words], cwd=tmp_path, check=True)
    with pytest.raises(CourseError, match="holds the solutions"):
        colab_folder(course)


@pytest.mark.slow
def test_validate_fails_a_blank_or_wrong_answer(tmp_path):
    course = make_course(tmp_path)
    (tmp_path / "right.ipynb").write_bytes(bytes(Work(course)))
    # A wrong `total` passes: it is typed and has points, so a verdict here would give it away.
    faulty = Work(course).blank("gap").set("length", "def length(a, b): return math.dist(a, b) ** 2")
    (tmp_path / "faulty.ipynb").write_bytes(bytes(faulty.below("pair", "total = 1")))
    assert "Success" in command_here(tmp_path, "nbgrader", "validate", "right.ipynb")
    said = command_here(tmp_path, "nbgrader", "validate", "faulty.ipynb")
    assert "FAILED ON 2 CELL" in said and "squared distance" in said and "Replace the dots" in said
    assert "Success" in command_here(tmp_path, "nbgrader", "validate", f"source/{NAME}/{NAME}.ipynb")


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        ("solution", {"grade_id": ""}, "the answer cell under .* needs an ID"),
        ("grade", {"grade_id": "my test"}, "the test cell under .* needs an ID"),
        ("solution", {"solution": False}, "under .* set its type to Autograded answer"),
        ("grade", {"grade": False}, "under .* set its type to Autograded tests"),
    ],
)
def test_a_slip_in_the_create_assignment_panel_is_located(tmp_path, kind, change, message):
    make_course(tmp_path)
    cells = tiny.tiny_cells()
    cell = next(c for c in cells if "### BEGIN" in c.source and c.metadata.nbgrader.get(kind))
    cell.metadata.nbgrader.update(change)
    tiny.write_master(tmp_path, NAME, cells)
    with pytest.raises(CourseError, match=message):
        audit(Key(Course(tmp_path).master(NAME)))


def test_formgraders_log_is_not_filled_with_checksums(tmp_path, caplog):
    key = Key(make_course(tmp_path).master(NAME))
    log = ComputeChecksums().log
    log.addHandler(caplog.handler)
    with caplog.at_level("DEBUG", log.name):
        build_release(key)
    log.removeHandler(caplog.handler)
    assert "Checksum" not in caplog.text
