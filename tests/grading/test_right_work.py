"""Right work keeps its marks, whatever happened to the notebook."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.course.errors import Unreadable
from course_utils.sandbox import run
from course_utils.student.knn.classified_data import URL
from tests.tiny import FULL, NONE, PLAIN, Work

RIGHT_LENGTH = "def length(a, b):\n    return math.dist(a, b)"
DAMAGE = {
    "copied answer": lambda w: w.copy("gap"),
    "copied test": lambda w: w.copy("length_test"),
    "stub copied below the answer": lambda w: w.copy("length", w.stubs["length"]),
    "answer in the copy": lambda w: w.blank("gap").copy("gap", "gap = 5 ** 0.5"),
    "wrong, then mended in a copy": lambda w: w.set("gap", "gap = 5").copy("gap", "gap = 5 ** 0.5"),
    "split": lambda w: w.set("pair", "total = 26").copy("pair", "top = 17"),
    "split without ids": lambda w: w.set("gap", "gap = 5").add("gap", "gap = gap ** 0.5"),
    "tests and set-up deleted": lambda w: w.delete("setup", "gap_test", "pair_test", "values", "import math"),
    "answer moved to the end": lambda w: w.move("gap", "## Hand in"),
    "test moved to the top": lambda w: w.move("length_test", "# Tiny"),
    "answer made markdown": lambda w: w.retype("length", "markdown"),
    "answer made raw": lambda w: w.retype("gap", "raw"),
    "test made markdown": lambda w: w.retype("gap_test", "markdown"),
    "essay made code": lambda w: w.retype("why", "code"),
    "own cell above the stub": lambda w: w.blank("length").add("### Exercise: length", RIGHT_LENGTH),
    "own cell below the test": lambda w: w.blank("length").add("length_test", RIGHT_LENGTH),
    "own cell at the end": lambda w: w.blank("gap").add("## Hand in", "gap = 2.24"),
    "answer cell replaced": lambda w: w.add("gap", "gap = 2.236").delete("gap"),
    "answer typed into the test": lambda w: w.blank("gap").above("gap_test", "gap = 2.24"),
    "stub left below the answer": lambda w: w.below("gap", "gap = ..."),
    "helper further down": lambda w: w.set("gap", "gap = root(5)").add("## Hand in", "root = math.sqrt"),
    "import added to set-up": lambda w: w.below("setup", "import numpy").set("gap", "gap = numpy.sqrt(5)"),
    "import added to given": lambda w: w.below("values", "from math import fsum").below(
        "pair", "total = fsum(values)"
    ),
    "given data edited": lambda w: w.set("values", "values = [1]"),
    "name from a demo": lambda w: w.set("gap", "gap = shown ** 0.5"),
    "name from a demo, by eval": lambda w: w.set("gap", "gap = eval('shown') ** 0.5"),
    "helper in a changed demo": lambda w: w.below("shown = 5", "five = 5").set("gap", "gap = five ** 0.5"),
    "print and warning": lambda w: w.set(
        "length", "import warnings\ndef length(a, b):\n print(a); warnings.warn('x')\n return math.dist(a, b)"
    ),
    "our names taken": lambda w: w.above("gap", "check = grade = print = len = open = json = sys = None"),
    "stdout and folder changed": lambda w: w.above("gap", "import os, sys; sys.stdout = None; os.chdir('/')"),
    "check called early": lambda w: w.above("gap", "check('gap', 1); hint('gap'); progress()"),
    "huge output": lambda w: w.above("gap", "for _ in range(1000): print('x' * 100_000)"),
    "plot": lambda w: w.above("gap", "import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()"),
    "cell magic": lambda w: w.above("gap", "%%time"),
    "unrelated error": lambda w: w.add("## 1. Distance", "1 / 0").add("gap_test", "def broken(:"),
}
ABOVE_THE_ANSWER = [
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "import google.colab\nimport os\nos.chdir('/content/drive/MyDrive')",
    "from google.colab import files\nimport io\nup = files.upload()\npd.read_csv(io.BytesIO(up['mine.csv']))",
    "name = input('Name? ')",
    "k = int(input('K? '))",
    "text = input('K? ')\nk = int(text)\nprint(k + 1)",
    "mine = pd.read_csv('/content/mine.csv')\nprint(mine.head())",
    "while input() != 'yes':\n    pass",
    "!pip install seaborn\n%pip install -q x\npip install y\nimport a_package_that_they_installed",
    "%matplotlib inline\n%cd /content\n%load_ext autoreload\n%autoreload 2\nfiles = !ls",
    "import subprocess\nsubprocess.run(['pip', 'install', 'x'], check=True)",
    "from knn_week.flowers import nine_flowers",
]
WAYS_TO_READ = [
    f"pd.read_csv({URL!r}, index_col=0)",
    "pd.read_csv('/content/drive/MyDrive/Classified Data', index_col=0)",
    r"pd.read_csv(filepath_or_buffer=r'C:\Users\me\Classified Data.csv', index_col=0)",
    "pd.read_csv(open('/content/classified_data.csv'), index_col=0)",
    f"pd.read_csv(__import__('urllib.request').request.urlopen({URL!r}), index_col=0)",
    f"pd.read_csv(__import__('io').StringIO(__import__('requests').get({URL!r}).text), index_col=0)",
]
BREAKAGE = {
    "endless loop": "while True:\n    pass",
    "endless under a bare except": "while True:\n    try:\n        while True: pass\n    except:\n        pass",
    "exit": "exit()",
    "hard exit": "import os; os._exit(0)",
    "crash": "import ctypes; ctypes.string_at(0)",
    "memory": "hoard = []\nwhile True: hoard.append(bytearray(50_000_000))",
    "endless output": "while True: print('x' * 1000)",
    "many files": "import itertools\nfor n in itertools.count(): open(f'f{n}', 'w').write('x' * 99_999)",
    "recursion": "def again(): again()\nagain()",
}


@pytest.fixture
def work(shared_course):
    return Work(shared_course)


def test_a_clean_notebook_needs_no_repair(grade, work):
    for notebook in (work, work.saved_by_colab()):
        record = grade(notebook).record
        assert {item.id: item.auto_score for item in record.items} == FULL
        assert not record.repairs and not record.flags


@pytest.mark.parametrize(
    "saving",
    [
        pytest.param(lambda w: w, id="as it is"),
        pytest.param(Work.saved_by_colab, id="by Colab", marks=pytest.mark.slow),
        pytest.param(Work.stripped, id="no metadata", marks=pytest.mark.slow),
        pytest.param(lambda w: w.stripped(True), id="nor answer lines", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_costs_nothing(grade, work, damage, saving):
    items = grade(saving(DAMAGE[damage](work))).record.items
    assert {item.id: item.auto_score for item in items} == FULL
    assert not any(item.doubt for item in items)
    assert "less in common" in items[-1].answer


@pytest.mark.slow
@settings(max_examples=25)
@given(st.randoms(use_true_random=True), st.booleans())
def test_cells_in_any_order_keep_their_marks(grade, shared_course, random, strip):
    work = Work(shared_course).set("gap", "gap = root(5)").add("gap", "root = math.sqrt")
    random.shuffle(work.cells)
    items = grade(work.stripped() if strip else work).record.items
    assert {item.id: item.auto_score for item in items} == FULL


@pytest.mark.parametrize("lines", ABOVE_THE_ANSWER)
def test_what_only_works_in_colab_is_harmless(scores, work, lines):
    assert scores(work.above("gap", lines)) == FULL


@pytest.mark.parametrize("read", WAYS_TO_READ)
def test_the_lessons_file_is_there_at_any_address(scores, work, read):
    assert scores(work.set("gap", f"gap = ({read}.shape[0] / 200) ** 0.5")) == FULL


@pytest.mark.parametrize("kind", BREAKAGE)
@pytest.mark.slow
def test_a_broken_line_costs_only_itself(scores, work, kind):
    assert scores(work.above("gap", BREAKAGE[kind])) == FULL


@pytest.mark.parametrize(
    "body", ["while True: pass", "import os; os._exit(1)", "exit()", "raise KeyboardInterrupt"]
)
@pytest.mark.slow
def test_a_broken_function_costs_only_its_exercise(scores, work, body):
    assert scores(work.set("length", f"def length(a, b):\n    {body}")) == FULL | {"length_test": 0}


def test_what_came_before_a_crash_in_its_cell_is_kept(scores, work):
    assert scores(work.below("gap", "import os\nos._exit(0)")) == FULL


def test_a_notebook_that_keeps_crashing_gets_no_score(grade, work, monkeypatch):
    monkeypatch.setattr(run, "MAX_RESTARTS", 3)
    for _ in range(2):
        work.add("gap", "import os; os._exit(0)")
    with pytest.raises(Unreadable, match="more than 3 times"):
        grade(work)


@pytest.mark.slow
def test_two_different_answers_are_flagged_not_guessed(grade, work):
    for notebook in (
        Work.copy(work, "gap", "gap = 5"),
        work.delete("gap-copy").set("gap", "gap = 5").add("gap_test", "gap = 2.24"),
    ):
        gap = grade(notebook).record.items[0]
        assert gap.auto_score == 0 and "several cells" in gap.doubt


def test_parts_earn_partial_credit(scores, work):
    assert scores(work.set("pair", "total = 26\ntop = unknown_name"))["pair_test"] == 1


@pytest.mark.parametrize(
    "place",
    [
        lambda w, text: w.add("why", text, "markdown"),
        lambda w, text: w.add("### Written answer", f"# {text}"),
        lambda w, text: w.add("why", text),
        lambda w, text: w.below("### Written answer", text),
        lambda w, text: w.below("why", text),
    ],
)
def test_an_essay_beside_its_cell_reaches_the_marker(grade, work, place):
    graded = grade(place(work.blank("why"), "Far rows are not alike."))
    essay = graded.record.items[-1]
    assert essay.auto_score is None and "Far rows are not alike." in essay.answer


def test_an_essay_far_from_its_cell_is_not_given_zero(grade, work):
    graded = grade(work.blank("why").add("# Tiny", "Far rows are not alike.", "markdown"))
    assert graded.record.items[-1].auto_score is None
    assert "Far rows are not alike." in graded.notebook


def test_an_untouched_notebook_is_blank_however_it_was_saved(grade, shared_course):
    for saving in (Work.saved_by_colab, Work.stripped):
        items = grade(saving(Work(shared_course, solved=False))).record.items
        assert {item.id: item.auto_score for item in items} == NONE
        assert not any(item.answer for item in items)


def test_a_demo_runs_only_if_it_is_needed_or_changed(scores, shared_course):
    def demo_ran(edit):
        probe = "import os\ngap = 2.24 if os.path.exists('demo-ran') else 0"
        return scores(edit(Work(shared_course).set("gap", probe)))["gap_test"] == 1

    assert not demo_ran(lambda w: w)
    assert not demo_ran(lambda w: w.above("gap", "def f(shown): return shown\nfor shown in [1]: shown"))
    assert demo_ran(lambda w: w.above("gap", "def f(): return shown"))
    assert demo_ran(lambda w: w.below("shown = 5", "mine = 1"))


def test_randomness_is_the_same_each_time(grade, work):
    draws = "random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random()"
    work.above(
        "gap", f"import random, numpy as np\nprint({draws}, np.random.RandomState().rand(), hash('a'))"
    )
    assert grade(work).notebook == grade(work).notebook


def test_plain_asserts_are_graded_with_partial_credit(scores, shared_course):
    def work():
        return Work(shared_course, PLAIN)

    assert scores(work()) == scores(work().stripped(True)) == {"double_test": 2, "size_test": 2}
    assert scores(Work(shared_course, PLAIN, solved=False)) == {"double_test": 0, "size_test": 0}
    lazy = work().set("double", "def double(x): return 2").set("size", "size = 1")
    assert scores(lazy) == {"double_test": 0, "size_test": 0.5}


def test_a_long_list_in_an_answer_is_not_taken_for_a_stray_essay(shared_course, scores):
    lists = f"votes = {[1, 0] * 10}\nnames = {['plum', 'pear'] * 10}"
    assert scores(Work(shared_course).above("gap", lists).blank("why"))["why"] == 0
