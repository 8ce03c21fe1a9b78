"""What beginners do to a notebook gives no wrong grade, no silent zero and no needless note."""

import sys

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.course.folder import Course
from course_utils.course.master import text_id
from course_utils.course.statements import read_code
from tests.tiny import FULL, Work, answer, checks, marks, write_master

ESSAY = "Rows that lie far apart are less alike, so their labels tell us very little about the query."
OWN = "92_own"


def merged(work, first, last, keep=0):
    """As an editor merges: one cell's type and metadata, and every cell's text."""
    span = slice(work.at(first), work.at(last) + 1)
    cells = work.cells[span]
    work.cells[span] = [{**cells[keep], "source": "\n\n".join(cell["source"] for cell in cells)}]
    return work


def items_of(graded):
    return {item.id: item for item in graded.record.items}


@pytest.fixture
def work(shared_course):
    return Work(shared_course)


@pytest.fixture(scope="module")
def own_course(shared_course):
    def written(new_cell, name):
        return new_cell("pass", metadata=marks(name, grade=True, solution=True, points=1))

    cells = [
        new_markdown_cell("# Squares"),
        new_code_cell("two = 2", metadata=marks("two", locked=True)),
        new_code_cell("four = two * two", metadata=marks("four", locked=True)),
        answer("squares", "squares += [1, four]", "squares = []\n"),
        checks("squares", 2, "assert squares == [1, 4]", "len(squares) - 1;"),
        new_markdown_cell("Draw them."),
        written(new_code_cell, "drawing"),
        new_markdown_cell("Why?"),
        written(new_markdown_cell, "first"),
        new_markdown_cell("Why not?"),
        written(new_markdown_cell, "second"),
    ]
    write_master(shared_course.root, OWN, cells)
    return Course(shared_course.root)


RIGHT = {
    "prompt merged with the answer": lambda w: merged(w, "### Exercise: gap", "gap"),
    "answer merged with the prose below": lambda w: merged(w, "gap", "### Exercise: length"),
    "two exercises merged": lambda w: merged(w, "gap", "length_test"),
    "merged into the later cell": lambda w: merged(w, "gap", "length", keep=-1),
    "set-up merged with an answer": lambda w: merged(w, "setup", "gap"),
    "everything merged": lambda w: merged(w, "# Tiny", "## Hand in"),
    "answer typed under the prompt": lambda w: w.blank("gap").below("### Exercise: gap", "gap = 2.24"),
    "star import further down": lambda w: w.set("gap", "gap = sqrt(5)").add("why", "from math import *"),
    "await": lambda w: w.set("gap", "async def five(): return 5\ngap = (await five()) ** 0.5"),
    "await that sleeps": lambda w: w.above("gap", "import asyncio\nawait asyncio.sleep(0.01)"),
    "timeit": lambda w: w.above("gap", "%timeit sum(range(100))\n%timeit sum(range(200))"),
    "magics in a function": lambda w: w.set(
        "length", "def length(a, b):\n    !ls\n    %time d = math.dist(a, b)\n    %who\n    return d"
    ),
    "what a shell command found": lambda w: w.above("gap", "names = !ls\nprint(names[0])"),
    "a Colab secret": lambda w: w.above(
        "gap", "import os\nfrom google.colab import userdata\nos.environ['KEY'] = userdata.get('key')"
    ),
    "a look at Colab's disk": lambda w: w.above("gap", "import glob\nglob.glob('/content/*.csv')[0]"),
    "form": lambda w: w.set("gap", "#@title Gap\ngap = 2.24 #@param {type:'number'}"),
    "reset": lambda w: w.add("gap_test", "%reset -f\ndel gap"),
    "the last result": lambda w: w.add("### Exercise: gap", "5 ** 0.5").set("gap", "gap = _"),
    "quotes as Colab's Python allows": lambda w: w.below("gap", 'print(f"{ {"a": gap}["a"] }")'),
    "every core": lambda w: w.above(
        "gap",
        "from sklearn import model_selection as m, neighbors as n\n"
        "knn = n.KNeighborsClassifier(1, n_jobs=-1)\n"
        "found = m.cross_val_score(knn, [[0], [1], [8], [9]], [0, 0, 1, 1], cv=2, n_jobs=2)",
    ).below("gap", "gap *= found.mean()"),
}


@pytest.mark.parametrize("saving", [lambda w: w, Work.stripped])
@pytest.mark.parametrize("habit", RIGHT)
def test_untidy_work_keeps_its_marks(grade, work, habit, saving):
    items = items_of(grade(saving(RIGHT[habit](work))))
    assert {name: item.auto_score for name, item in items.items()} == FULL
    assert not any(item.doubt for item in items.values())


@pytest.mark.parametrize(
    "habit",
    [
        lambda w: w.above("gap", "roots = {k: k ** 0.5 for k in [5]}").add("why", "k = 3"),
        lambda w: w.set("length", "def length(a, b): return far(a, b)").add("length", "far = math.dist"),
    ],
)
def test_work_that_runs_from_the_top_gets_no_note(grade, work, habit):
    record = grade(habit(work)).record
    assert {item.id: item.auto_score for item in record.items} == FULL and not record.repairs


@pytest.mark.parametrize("experiment", ["values = [1, 2]", "values.append(99)", "del values", "sum = 0"])
def test_marks_lost_to_an_experiment_are_flagged(grade, work, experiment):
    items = items_of(grade(work.add("values", experiment).set("gap", "gap = 1")))
    assert items["pair_test"].auto_score < 2 and "changes" in items["pair_test"].doubt
    assert not items["gap_test"].doubt


def test_an_experiment_is_traced_through_given_cells(grade, own_course):
    squares = items_of(grade(Work(own_course, OWN).add("two", "two = 3")))["squares_test"]
    assert squares.auto_score == 0 and "changes `two`" in squares.doubt


def test_an_answer_in_newer_python_is_no_silent_zero(grade, work):
    gap = items_of(grade(work.set("gap", 'gap = float(f"{ {"a": 2.24}["a"] }")')))["gap_test"]
    assert gap.auto_score == 1 if sys.version_info >= (3, 12) else "f-string" in gap.doubt


def test_an_exercise_that_they_never_had_is_flagged(grade, work):
    items = items_of(grade(work.delete("gap", "gap_test", "length", "### Written answer", "why")))
    assert "earlier release" in items["gap_test"].doubt and "earlier release" in items["why"].doubt
    assert items["length_test"].auto_score == 0 and not items["length_test"].doubt


@pytest.mark.parametrize(
    "place",
    [
        lambda w: w.add("why", f'answer = """{ESSAY}"""'),
        lambda w: w.add("why", f'print("{ESSAY}")'),
        lambda w: w.below("pair", f"# {ESSAY}"),
        lambda w: w.below("pair_test", f"# {ESSAY}"),
        lambda w: w.below("print('from", f"# {ESSAY}"),
    ],
)
def test_an_essay_among_code_is_not_given_zero(grade, work, place):
    graded = grade(place(work.blank("why")))
    assert items_of(graded)["why"].auto_score is None and ESSAY in graded.notebook


def test_short_comments_are_no_essay(scores, work):
    assert (
        scores(work.blank("why").below("pair", "# add them all up\nprint('the total is', total)"))["why"] == 0
    )


def test_a_notebook_pasted_below_a_blank_one(grade, shared_course, work):
    work.cells[:0] = Work(shared_course, solved=False).cells
    items = items_of(grade(work))
    assert {name: item.auto_score for name, item in items.items()} == FULL
    assert "less in common" in items["why"].answer and not items["why"].doubt


def test_cells_of_an_earlier_release_are_not_their_work(grade, work):
    work.below("shown = 5", "while True: pass").below("### Written answer", "Say why, in a few sentences.")
    for cell in (work["shown = 5"], work["### Written answer"]):
        cell["id"] = cell["metadata"]["id"] = text_id(cell["source"])
    graded = grade(work.blank("why").set("gap", "gap = 2.24"))
    assert {name: item.auto_score for name, item in items_of(graded).items()} == FULL | {"why": 0}
    assert not graded.record.repairs and "while True" not in graded.notebook


def test_essays_stay_with_their_questions(grade, own_course):
    def work():
        return Work(own_course, OWN, solved=False).below("first", "Because.")

    joined = merged(work().below("second", "No reason."), "first", "second")
    pasted = work().set("second", work().stubs["first"] + "\nNo reason.")
    for notebook in (joined, pasted):
        items = items_of(grade(notebook))
        assert (items["first"].answer, items["second"].answer) == ("Because.", "No reason.")


def test_code_for_the_marker_in_a_cell_of_their_own(grade, own_course):
    drawing = items_of(grade(Work(own_course, OWN, solved=False).add("drawing", "print(squares)")))["drawing"]
    assert drawing.auto_score is None and drawing.answer == "print(squares)"


def test_a_lost_stub_does_not_undo_the_answer(scores, own_course):
    assert scores(Work(own_course, OWN).stripped(True))["squares_test"] == 2


def test_a_semicolon_hides_a_tests_result_as_in_a_kernel(scores, own_course):
    assert scores(Work(own_course, OWN))["squares_test"] == 2


def test_a_cell_of_hundreds_of_magics_is_refused():
    assert read_code("%who\n" * 400).error and not read_code("%who\n" * 10).error
