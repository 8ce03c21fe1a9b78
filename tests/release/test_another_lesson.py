"""Next week's lesson needs no change to the machinery; and what release says of slips in writing one."""

from contextlib import closing

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.cli import main
from course_utils.course import released_text
from course_utils.course.create import init_course, new_assignment
from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.course.supporting_files import for_grading
from course_utils.exercises.key import Key
from course_utils.gradebook.standing import Status
from course_utils.grading.whole_class import grade_class
from course_utils.release import pipeline
from course_utils.release.build import build_release
from course_utils.release.pack import unpack
from course_utils.sandbox import back_ends
from tests.release import trees
from tests.release.trees import NAME
from tests.tiny import Work, answer, checks, hand_in, standing_of, write_master


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warm")
    init_course(folder)
    with closing(
        back_ends.launcher_for(Course(folder).limits, [tmp_path_factory.getbasetemp()], trusted=True)
    ) as launcher:
        yield launcher


@pytest.fixture
def root(tmp_path, warm, monkeypatch):
    monkeypatch.setattr(back_ends, "launcher_for", lambda *_, **__: warm)
    monkeypatch.setattr(warm, "close", lambda: None)
    init_course(tmp_path / "course")
    trees.write_lesson(tmp_path / "course")
    return tmp_path / "course"


def released(root, cells=None, name=NAME):
    if cells:
        write_master(root, name, cells)
    [done] = pipeline.release(Course(root), [name])
    return nbformat.read(done.notebook, as_version=4)


def text_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


def without(name):
    cells = trees.cells()
    at = next(
        at for at, cell in enumerate(cells) if cell.metadata.get("nbgrader", {}).get("grade_id") == name
    )
    return cells[: at - 1] + cells[at + 2 :]


@pytest.mark.slow
def test_a_tree_lesson_is_released_and_graded(root):
    packed = unpack(text_of(released(root)))
    helpers = {name.removeprefix("helpers/") for name in packed if not name.startswith("course_utils/")}
    assert helpers == {"__init__.py", "forms.py", "depth.py", "words.py", "unit.txt"}
    assert not [name for name in packed if "knn" in name]

    course = Course(root)
    grown = "tree = DecisionTreeClassifier({}).fit({})".format
    own_copy = "rings = pd.read_csv('/content/tree_rings (1).csv')\nold_share = f'{100 * rings.old.mean()}%'"
    works = {
        "right": Work(course, NAME)
        .set("grow", grown("max_depth=2, random_state=1", "X, y"))
        .set("old_share", own_copy),
        "deep": Work(course, NAME).set("grow", grown("max_depth=30", "X, y")),
        "few-rows": Work(course, NAME).set("grow", grown("max_depth=2", "X[:4], y[:4]")),
    }
    for student, work in works.items():
        hand_in(course, student, work)
    grade_class(course, NAME, trusted=True)
    items = {student: standing_of(course, student, NAME).items[:4] for student in works}
    assert {student: [item.score for item in found] for student, found in items.items()} == {
        "right": [2, 1, 3, 0.5],
        "deep": [0, 1, 3, 0.5],
        "few-rows": [0, 1, 3, 0.5],
    }
    assert [item.objective for item in items["right"]] == [
        "Grow a tree",
        "Measure purity",
        "Write a formula as code",
        "Objective 9",
    ]

    shared = root / "exercises" / "tree_week.py"
    shared.write_text(shared.read_text().replace("1 - sum", "1.0 - sum"))
    assert standing_of(course, "right", NAME).status is Status.NOT_GRADED


@pytest.mark.slow
@pytest.mark.parametrize("which", ["release", "master"])
def test_its_helpers_hints_and_notes_work_in_a_kernel(root, tmp_path, which):
    cells = trees.cells()
    cells[2].source = cells[2].source.replace(
        "pd.read_csv(", "pd.DataFrame({'width': range(1, 7), 'old': [0, 0, 1, 0, 1, 1]}) #"
    )
    notebook = released(root, cells) if which == "release" else nbformat.v4.new_notebook(cells=cells)
    folder = tmp_path if which == "release" else root / "source" / NAME
    tries = [
        "check('old_share', '50%')",
        "check('old_share', 'half')",
        "hint('gini')",
        "DecisionTreeClassifier().depth",
        "depth_slider().description",
    ]
    notebook.cells += map(new_code_cell, tries)
    NotebookClient(
        notebook, allow_errors=True, kernel_name="python3", resources={"metadata": {"path": str(folder)}}
    ).execute()
    shown = [cell.outputs[-1].data["text/plain"] for cell in notebook.cells[-len(tries) :]]
    expected = ["Recorded", "a share, such as", "as in exercise 2.", "get_depth()", "Depth in levels"]
    for text, words in zip(shown, expected, strict=True):
        assert words in text
    if which == "release":
        [said] = next(cell for cell in notebook.cells if cell.id == "setup").outputs
        assert (said.name, said.text.count("\n")) == ("stdout", 1)
        assert said.text.startswith("Set-up has run")


def test_dropping_an_exercise_is_one_edit(root):
    text = text_of(released(root, without("grow")))
    assert "### Exercise 1: a share (1 point)" in text and "Use exercise 2." in text
    assert "as in exercise 1." in unpack(text)["course_utils/notebook.py"]
    with pytest.raises(CourseError, match="“exercise #old_share”, which is not in the master"):
        released(root, without("old_share"))


def test_colabs_switches_are_kept_and_nothing_personal(root):
    path = Course(root).master(NAME).path
    master = nbformat.read(path, as_version=4)
    switches = {"generative_ai_disabled": True, "toc_visible": False}
    personal = {
        "provenance": [{"file_id": "1x"}],
        "authorship_tag": "AB",
        "mount_file_id": "1y",
        "name": "Mine",
    }
    master.metadata.colab = switches | personal
    nbformat.write(master, path)
    assert build_release(Key(Course(root).master(NAME))).metadata.colab == switches


def test_a_rubric_for_other_points_is_refused(root):
    cells = trees.cells()
    cells[-1].metadata.nbgrader["points"] = 1
    with pytest.raises(CourseError, match="rubric of why gives out 2 points, but its cell has 1"):
        released(root, cells)


@pytest.mark.parametrize(
    "code",
    [
        "from course_utils.student.words import listed",
        "import course_utils.student.widgets.palette as palette\npalette.COLOURS",
        "import helpers.unused",
    ],
)
def test_what_any_cell_imports_is_packed(root, code):
    assert code in text_of(released(root, [*trees.cells(), new_code_cell(code, metadata={"tags": ["demo"]})]))


@pytest.mark.parametrize(
    ("code", "at", "cause"),
    [
        ("from exercises.tree_week import gini", 3, "exercises/tree_week.py, which is never released"),
        ("from course_utils.exercises import Value", 3, "course_utils/exercises/__init__.py, which is never"),
        ("import course_utils.student.words", 1, "ModuleNotFoundError"),
        ("__import__('course_utils.student.knn.flowers')", 3, "No module named 'course_utils.student.knn'"),
        ("import a_package_nobody_has", 3, "No module named 'a_package_nobody_has'"),
        ("pd.read_csv('Tree Rings.csv')", 3, "FileNotFoundError.*Tree Rings.csv"),
        ("rings.plot(x='height')", 3, "demo cell under 'Decision trees': KeyError: 'height'"),
    ],
)
@pytest.mark.slow
def test_a_notebook_that_would_not_run_alone_is_not_released(root, code, at, cause):
    cells = trees.cells()
    cells.insert(at, new_code_cell(code, metadata={"tags": ["demo"]}))
    with pytest.raises(CourseError, match=cause):
        released(root, cells)
    assert not (root / "release").exists()


def test_a_form_that_students_cannot_have_is_refused(root):
    key = root / "exercises" / f"{NAME}.py"
    key.write_text(key.read_text().replace("from helpers.forms import Share", "class Share(Number): pass"))
    with pytest.raises(CourseError, match="define it in helpers/"):
        released(root)


@pytest.mark.slow
def test_a_module_that_only_a_solution_imports_reaches_no_student(root):
    leaked_before = root / "release" / NAME / "model_answer.py"
    for path in (leaked_before, root / "source" / NAME / "model_answer.py", root / "helpers" / "worked.py"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("SHARE = 0.5")
    cells = trees.cells()
    cells[8] = answer("old_share", "from model_answer import SHARE\nold_share = SHARE")
    released(root, cells)
    assert {path.name for path in leaked_before.parent.iterdir()} == {
        f"{NAME}.ipynb",
        released_text.HISTORY_FILE,
    }
    assert "model_answer.py" not in for_grading(Course(root).master(NAME))

    cells[8] = answer("old_share", "from helpers.worked import SHARE\nold_share = SHARE")
    with pytest.raises(CourseError, match="No module named 'helpers.worked'"):
        released(root, cells)


def plain(solution, test):
    return [new_markdown_cell("# Own"), answer("f", solution, "def f():\n", "    "), checks("f", 1, "", test)]


def test_a_plain_test_can_read_an_answers_source(root):
    test = "import inspect\nassert f() == 3 and 'for ' in inspect.getsource(f)"
    assert "inspect" not in text_of(released(root, plain("return sum(n for n in (1, 2))", test), "08_own"))


@pytest.mark.parametrize(
    ("solution", "test", "cause"),
    [
        ("return len(open('absent.txt').read())", "assert f()", "FileNotFoundError.*absent.txt"),
        ("return 1", "import a_package_nobody_has\nassert f()", "No module named 'a_package_nobody_has'"),
    ],
)
@pytest.mark.slow
def test_a_failing_master_is_told_the_cause(root, solution, test, cause):
    with pytest.raises(CourseError, match=cause):
        released(root, plain(solution, test), "08_own")


@pytest.mark.slow
def test_a_new_assignment_releases_at_once(root, monkeypatch):
    monkeypatch.chdir(root)
    for words in (["new", "08_random_forests"], ["release", "08"]):
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == 0, result.output
    text = text_of(nbformat.read(next(root.glob("release/08*/*.ipynb")), as_version=4))
    assert text.startswith("# Random forests") and "### Exercise 4: fit the line (1.5 points)" in text
    for name, cause in {"08_RANDOM_forests": "there already", "../up": "cannot be a name"}.items():
        with pytest.raises(CourseError, match=cause):
            new_assignment(Course(root), name)
