"""One rule chooses among a student's notebooks, whether they were collected or put in `submitted/`."""

import json

import pytest

from course_utils.course.errors import Unreadable
from course_utils.course.folder import Course
from course_utils.intake.collect import collect
from course_utils.intake.find_notebook import pick_notebook
from course_utils.intake.ledger import Fate, ledger_path
from tests.classroom import snapshot, zipped
from tests.tiny import NAME, Work, make_course


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course")


def blank(course):
    return Work(course, solved=False)


def worked(course, gap=7):
    return blank(course).set("gap", f"# Your answer: gap\ngap = {gap}  \n")


def collected(course, works):
    files = {f"Ada_1_assignsubmission_file/{number}.ipynb": bytes(work) for number, work in enumerate(works)}
    return collect(course, NAME, zipped(course.root.parent / "download.zip", files))


def put_by_hand(course, works):
    (folder := course.folder("submitted", "ada", NAME)).mkdir(parents=True)
    for number, work in enumerate(works):
        (folder / f"{number}.ipynb").write_bytes(bytes(work))


def graded_text(course):
    return "\n".join(cell.source for cell in pick_notebook(course, NAME, "ada")[0])


ROUTES = pytest.mark.parametrize("route", [collected, put_by_hand])
CLEAR = {
    "untouched": lambda c: [blank(c), worked(c)],
    "untouched, through Colab": lambda c: [worked(c), blank(c).add("gap", "").saved_by_colab()],
    "untouched, without metadata": lambda c: [worked(c), blank(c).stripped(markers=True)],
    "untouched, beside a changed set-up": lambda c: [worked(c).below("setup", "import re"), blank(c)],
    "untouched, beside no set-up": lambda c: [worked(c).delete("setup"), blank(c)],
    "two saves": lambda c: [worked(c), worked(c).saved_by_colab(), blank(c)],
}
DOUBTFUL = {
    "another answer": lambda c: worked(c, 8),
    "a cell of their own": lambda c: worked(c).add("why", "Far rows differ.", "markdown"),
    "a line in the set-up": lambda c: worked(c).below("setup", "import re"),
}


@ROUTES
@pytest.mark.parametrize("case", CLEAR)
def test_spare_copies_leave_no_doubt(course, route, case):
    route(course, CLEAR[case](course))
    assert "gap = 7" in graded_text(course)


@ROUTES
def test_untouched_copies_alone_are_graded(course, route):
    route(course, [blank(course), blank(course).saved_by_colab()])
    assert "gap = ..." in graded_text(course)


@ROUTES
@pytest.mark.parametrize("case", DOUBTFUL)
def test_different_work_is_left_to_a_person(course, route, case):
    route(course, [worked(course), DOUBTFUL[case](course), blank(course)])
    with pytest.raises(Unreadable, match=r"0\.ipynb") as doubt:
        graded_text(course)
    assert "1.ipynb" in str(doubt.value) and "2.ipynb" not in str(doubt.value)


def test_the_choice_outlasts_a_change_to_the_master(course):
    works = [blank(course), worked(course)]
    collected(course, works)
    master = course.master(NAME).path
    master.write_text(master.read_text().replace("def length(a, b)", "def length(p, q)"))
    assert [entry.fate for entry in collected(Course(course.root), works)] == [Fate.CLUTTER, Fate.GRADED]


def test_a_copy_that_was_spare_can_count_later(course):
    untouched = blank(course)
    collected(course, [untouched, worked(course)])
    assert [entry.fate for entry in collected(course, [untouched])] == [Fate.GRADED]


def test_a_ledger_that_names_no_spares_keeps_its_choice(course):
    works = [worked(course), bytes(worked(course)) + b"\n"]
    found, before = collected(course, works), snapshot(course.folder("submitted"))
    ledger = json.loads(ledger_path(course, NAME).read_bytes())
    for file in ledger["attempts"][0]["files"]:
        del file["spare"]
    ledger_path(course, NAME).write_text(json.dumps(ledger))
    assert collected(course, works) == found and snapshot(course.folder("submitted")) == before
