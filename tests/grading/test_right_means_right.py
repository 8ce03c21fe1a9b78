"""What the check called Right earns its marks; what the grader lacked is held; what is wrong is final."""

import errno

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.course.folder import Course
from course_utils.grading.whole_class import grade_class
from course_utils.release.pipeline import release
from tests import tiny
from tests.tiny import FULL, NAME, Work, hand_in, make_course, standing_of

pytestmark = pytest.mark.slow  # many cases wait for a limit

WRONG_LENGTH = "def length(a, b): return 0"
SLOW = "sum(range(10**11))"


def length(*lines, above=""):
    body = "".join(f"\n    {line}" for line in (*lines, "return math.dist(a, b)"))
    return lambda w: w.set("length", f"{above}\ndef length(a, b):{body}")


def said(work, cell, text):
    work[cell]["outputs"] = [{"output_type": "display_data", "data": {"text/plain": text}}]
    return work


EARNS = {
    "another name": lambda w: w.set("length", "far = math.dist").set("length_test", "check('length', far)"),
    "a corrected twin": lambda w: w.set("length", WRONG_LENGTH).add(
        "length_test", "length2 = math.dist\ncheck('length', length2)"
    ),
    "a helper mended below": lambda w: (
        w.set("length", "def far(a, b): return 0\ndef length(a, b): return far(a, b)")
        .add("length_test", "far = math.dist")
        .copy("length_test", after="far = math")
    ),
    "typed into a new check": lambda w: w.blank("gap").add("gap_test", "check('gap', 2.24)"),
    "checked in a loop": lambda w: w.blank("gap").add("why", "for g in (5, 5**0.5): check('gap', g)"),
    "checked by a function": lambda w: (
        w.blank("gap").add("why", "def go(): check('gap', 2.24)").add("def go", "go()")
    ),
    "a line in a given cell": lambda w: w.below("values", "values.sort(reverse=True)").below(
        "pair", "top = values[0]"
    ),
    "a line after the check": lambda w: w.below("gap_test", "gap = gap**2"),
    "changed after the check": lambda w: w.set("pair", "t = [26]").set(
        "pair_test", "check('pair', t, 17)\nt[0] = 1"
    ),
    "a test moved to the end": lambda w: (
        w.set("gap", "gap = 5").add("why", "gap **= 0.5").move("gap_test", "gap **=")
    ),
    "a team's file above a def": length(above="ours = pd.read_csv('ours.csv')\nprint(X.shape)\nprint(ours)"),
    "a slow line above a def": length(above=SLOW),
    "a slow line above an import": lambda w: w.add("# Tiny", f"{SLOW}\nimport cmath").set(
        "gap", "gap = abs(cmath.sqrt(5))"
    ),
    "a full disk above a def": length(above="open('big', 'w').write('x' * 6 * 2**20)"),
    "tqdm": length("for _ in tqdm(a): pass", above="from tqdm import tqdm"),
    "tqdm for notebooks": length("list(tqdm(a))", above="from tqdm.notebook import tqdm"),
    "tabulate": length("print(tabulate([a, b]))", above="from tabulate import tabulate"),
    "a pool": length(
        "with Pool(2) as pool: a = pool.map(float, a)", above="from multiprocessing import Pool"
    ),
    "processes": length(
        "a = list(ProcessPoolExecutor(2).map(float, a))",
        above="from concurrent.futures import ProcessPoolExecutor",
    ),
    **{
        f"a file in {place}": length(
            f"pd.Series(a).to_csv('{place}/a.csv')", f"a = pd.read_csv('{place}/a.csv')['0']", above=first
        )
        for place, first in {
            "/tmp": "",
            "/content": "",
            "/tmp/my-results": "import os\nos.makedirs('/tmp/my-results', exist_ok=True)",
            "out": "!mkdir out",
            "deep/out": "%mkdir -p deep/out",
            "/content/drive/MyDrive": "from google.colab import drive\ndrive.mount('/content/drive')",
        }.items()
    },
    "future annotations": lambda w: w.set(
        "length", "from __future__ import annotations\ndef length(a: Row, b: Row): return math.dist(a, b)"
    ),
    "captured output": lambda w: w.add("# Tiny", "%%capture out\nprint(1)").set(
        "gap", "out.show()\ngap = 2.24"
    ),
    "the result before last": lambda w: (
        w.add("shown = 5", "5**0.5").add("5**0.5", "7").set("gap", "gap = __")
    ),
    "a result by its number": lambda w: w.add("shown = 5", "5**0.5").set("gap", "gap = (Out[5] + _5) / 2"),
    "a demo's name in a query": lambda w: w.set(
        "gap", "gap = pd.DataFrame({'x': [5, 9]}).query('x == @shown').x ** 0.5"
    ),
}
HELD = {
    "an earlier check was right": ("gap", lambda w: w.add("why", "check('gap', 5)"), "would score more"),
    "checked again after a change": (
        "gap",
        lambda w: w.add("why", "gap = 5").copy("gap_test", after="gap = 5"),
        "would score more",
    ),
    "the dots checked last": (
        "gap",
        lambda w: w.blank("gap").add("gap", "check('gap', 2.24)"),
        "would score more",
    ),
    "a missing package": (
        "gap",
        lambda w: w.set("gap", "import rare\ngap = rare.sqrt(5)"),
        "No module named 'rare'",
    ),
    "a missing package with a familiar name": ("length", length("import xarray"), "'xarray'"),
    "a misspelt package": ("length", length("k", above="import pandsa as k"), "'pandsa'"),
    "a package that a library needs": ("length", length("pd.Series(a).to_xarray()"), "xarray"),
    "a missing package, inside": ("length", length("import rare"), "No module named 'rare'"),
    "a missing package, in a helper": (
        "length",
        length("help_me()", above="import rare\ndef help_me(): rare.go()"),
        "import rare",
    ),
    "a missing file": (
        "gap",
        lambda w: w.add("# Tiny", "five = int(open('5.txt').read())").set("gap", "gap = five**0.5"),
        "5.txt",
    ),
    "a keyboard": ("gap", lambda w: w.set("gap", "typed = input()\ngap = float(typed)"), "made-up value"),
    "a keyboard, inside": ("length", length("float(input())"), "lacks"),
    "a slow line": ("gap", lambda w: w.set("gap", f"big = {SLOW}\ngap = 2.24 + 0 * big"), "ran too long"),
    "a slow function": ("length", length(SLOW), "ran too long"),
    "endless on hidden inputs only": ("length", length("while len(a) > 2: pass"), "ran too long"),
    "a function that waits": ("length", length("__import__('time').sleep(600)"), "waited too long"),
    "their own data": (
        "gap",
        lambda w: w.set("print('from", "rows = 0").move("gap", "rows = 0").set("gap", "gap = rows"),
        "own data",
    ),
    "a saved Right": ("gap", lambda w: said(w.set("gap", "gap = 5"), "gap_test", "✓ Right"), "saved output"),
    "a saved part": (
        "pair",
        lambda w: said(w.set("pair", "top = total = 17"), "pair_test", "◐\n✓ Right: `total`."),
        "saved output",
    ),
    "a saved progress": (
        "gap",
        lambda w: said(
            w.blank("gap").add("why", "progress()"), "progress()", "1 of 3\n✓ Right: Exercise 1: gap"
        ),
        "saved output",
    ),
}
FINAL = {
    "wrong": ("gap", lambda w: w.set("gap", "gap = 7")),
    "wrong, below Colab's lines": (
        "gap",
        lambda w: w.set("gap", f"import rare\nname = input()\n{SLOW}\ngap = 7"),
    ),
    "wrong, with NumPy": (
        "gap",
        lambda w: (
            w.below("import math", "import numpy as np")
            .add("values", "np.sort([2]); np.random.seed(1)")
            .set("gap", "gap = np.e")
        ),
    ),
    "a lacking value replaced": ("gap", lambda w: w.set("gap", "gap = input()\ngap = 7")),
    "a misspelt name": ("gap", lambda w: w.set("gap", "gap = maths.sqrt(5)")),
    "a function that never ends": ("length", length("while True: pass")),
    "a value that never ends": ("gap", lambda w: w.set("gap", "gap = 0\nwhile gap >= 0: gap += 1")),
    "fitted to the example": (
        "length",
        lambda w: said(w.set("length", "length = lambda a, b: 5"), "length_test", "✓ Right"),
    ),
    "a check with too much": ("gap", lambda w: w.set("gap", "gap = 7").add("why", "check('gap', 2.24, 1)")),
}


def item_of(graded, exercise):
    return next(item for item in graded.record.items if item.id == f"{exercise}_test")


@pytest.fixture
def work(shared_course):
    return Work(shared_course)


@pytest.mark.parametrize("habit", EARNS)
def test_it_earns_its_marks_with_no_ones_help(grade, work, habit):
    items = grade(EARNS[habit](work)).record.items
    assert {item.id: item.auto_score for item in items} == FULL
    assert [item.doubt for item in items if item.doubt] == []


@pytest.mark.parametrize("habit", HELD)
def test_a_mark_that_the_grader_may_have_cost_is_held(grade, work, habit):
    exercise, edit, cause = HELD[habit]
    graded = grade(edit(work))
    held = item_of(graded, exercise)
    assert held.auto_score < held.max_score and cause in held.doubt
    assert [item.id for item in graded.record.items if item.doubt] == [held.id]


@pytest.mark.parametrize("habit", FINAL)
def test_a_plainly_wrong_answer_is_final(grade, work, habit):
    exercise, edit = FINAL[habit]
    wrong = item_of(grade(edit(work)), exercise)
    assert (wrong.auto_score, wrong.doubt) == (0, "")


def test_the_marker_sees_the_answer_that_was_checked(grade, work):
    work.set("length", WRONG_LENGTH).add("why", "far = math.dist").add("far =", "check('length', far)")
    assert item_of(grade(work), "length").answer.endswith("far = math.dist\n\ncheck('length', far)")


@pytest.mark.parametrize("line", ["from sklearn.neighbours import KDTree as k", "import numpy.linalgg as k"])
def test_a_misspelt_submodule_is_a_named_mistake(grade, work, line):
    item = item_of(grade(length("k", above=line)(work)), "length")
    assert (item.verdicts[0].mistake, item.doubt) == ("misspelt_import", "")
    assert line.split()[1] in item.verdicts[0].message


def test_a_misspelt_answer_name_is_explained_as_in_the_notebook(grade, work):
    item = item_of(grade(work.set("length", "def lenght(a, b): return math.dist(a, b)")), "length")
    assert item.auto_score == 0
    assert "sets `lenght`, but the check looks for `length`" in item.verdicts[0].message


def test_a_cause_that_quotes_the_run_stays_out_of_what_the_student_is_told(grade, work):
    item = item_of(grade(length("if len(a) > 2: open(f'/nowhere/{a}')")(work)), "length")
    assert tiny.HIDDEN_INPUT in item.doubt
    assert tiny.HIDDEN_INPUT not in item.error + item.verdicts[0].message


def test_a_full_disk_is_held_and_tried_again(grade, work):
    full = f"raise OSError({errno.ENOSPC}, 'No space left on device')"
    record = grade(length(full)(work)).record
    assert record.try_again and "No space left" in record.items[1].doubt
    assert not grade(length()(work)).record.try_again


@pytest.mark.parametrize(
    "route",
    [
        "from scipy.spatial import distance\ndef length(a, b): return distance.euclidean(a, b)",
        "def length(a, b): return __import__('sci' + 'py.spatial').spatial.distance.euclidean(a, b)",
        "import scipy.spatial as s\nbox = {}\nbox['f'] = s.distance.euclidean\nlength = lambda a, b: box['f'](a, b)",
    ],
)
def test_a_from_scratch_answer_is_held_even_if_the_watch_is_blinded(grade, work, route):
    blind = "import sys\nw = sys.modules['course_utils.sandbox.inside.runner']\nseen = w.observe\nw.observe = lambda f, calls, _=0: seen(f, calls)"
    item = item_of(grade(work.add("import math", blind).set("length", route)), "length")
    assert item.auto_score == item.max_score and "from scratch" in item.doubt


def test_a_library_that_is_imported_but_not_used_is_no_matter(grade, work):
    item = item_of(grade(length("import scipy", "'Not with scipy.'", above="import sklearn")(work)), "length")
    assert (item.auto_score, item.doubt) == (3, "")


def test_cells_in_order_get_no_note_whatever_is_empty_or_alike(grade, shared_course):
    cells = tiny.tiny_cells()
    for at in (12, 9, 4):
        cells[at:at] = [new_code_cell(""), new_markdown_cell("---")]
    tiny.write_master(shared_course.root, "93_twins", cells)
    (shared_course.root / "exercises" / "93_twins.py").write_text(tiny.KEY)
    work = Work(Course(shared_course.root), "93_twins")
    for cell in work.cells:
        cell["id"] = cell["metadata"]["id"] = "x"
    work.delete("---").cells.append(new_code_cell(""))
    assert grade(work).record.repairs == []


def test_work_on_another_release_is_held_only_if_its_numbers_changed(sandbox, tmp_path):
    def released(numbers, essay):
        cells = tiny.tiny_cells()
        cells[6].source += f" The point is {numbers}."
        cells[-1].source += f"\n\n{essay}"
        cells[9].source += f" {essay}"
        tiny.write_master(tmp_path, NAME, cells)
        release(Course(tmp_path), [NAME])

    make_course(tmp_path)
    released("(1, 3)", "Save the notebook, and then hand it in to us.")
    work = (
        Work(Course(tmp_path)).set("gap", "gap = 10**0.5").set("length", WRONG_LENGTH).blank("why").stripped()
    )
    released("(1, 2)", "Hand it in by day 5.")
    hand_in(Course(tmp_path), "ann", work)
    grade_class(Course(tmp_path), NAME)
    gap, wrong, _, essay = standing_of(Course(tmp_path), "ann").items
    assert gap.needs_marking and "other numbers" in gap.doubt
    assert (essay.answer, essay.score, essay.needs_marking) == ("", 0, False)
    assert wrong.score == 0
