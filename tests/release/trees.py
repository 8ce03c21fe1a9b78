"""A tiny decision-tree lesson, written as an instructor would, with helper code of its own."""

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.tiny import answer, checks, marks, write_master

NAME = "07_trees"

FILES = {
    "exercises/tree_week.py": """
from course_utils.exercises import Lesson

TREE_WEEK = Lesson(
    objectives={7: "Grow a tree", "purity": "Measure purity"},
    data_files={"Tree Rings.csv": lambda: b"width,old\\n1,0\\n2,0\\n3,1\\n4,0\\n5,1\\n6,1\\n"},
    libraries=["sklearn.tree"],
    error_notes={"no attribute 'depth'": "A tree tells its depth through `get_depth()`."},
    model_parameters={"DecisionTreeClassifier": ["max_depth"]},
)


def gini(counts):
    return 1 - sum((count / sum(counts.values())) ** 2 for count in counts.values())
""",
    f"exercises/{NAME}.py": """
from sklearn.tree import DecisionTreeClassifier

from course_utils.exercises import Exercise, Function, Label, Model, Number, Value, Written
from exercises.tree_week import TREE_WEEK, gini
from helpers.forms import Share

LESSON = TREE_WEEK
X, Y = [[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 1]
TREE = DecisionTreeClassifier(max_depth=2).fit(X, Y)
KINDS = ("Iris-setosa", "Iris-virginica")
KEY = [
    Exercise("grow", 7, [Value("tree", Model(), oracle=lambda: TREE)], []),
    Exercise("old_share", "purity", [Value("old_share", Share(), oracle=lambda: 0.5)], ["Count."]),
    Exercise(
        "gini",
        "Write a formula as code",
        [Function("gini", Number(), [({"oak": 3, "elm": 1},)], [({"a": 2, "b": 2, "c": 5},)], oracle=gini)],
        ["Start from the shares, as in exercise #old_share."],
    ),
    Exercise("kind", 9, [Value("kind", Label(KINDS), oracle=lambda: "Iris-setosa")], []),
    Written("why", 7, ["1 point: overfitting.", "1 point: an example."]),
]
""",
    "helpers/forms.py": """
from course_utils.student.checks.forms import Number


class Share(Number):
    expects = "a share, such as 0.25 or '25%'"

    def read(self, value, arguments):
        return float(value[:-1]) / 100 if str(value).endswith("%") else super().read(value, arguments)
""",
    "helpers/depth.py": """
from pathlib import Path

import ipywidgets

from .words import LEAVES


def depth_slider():
    return ipywidgets.IntSlider(description=LEAVES + Path(__file__).with_name("unit.txt").read_text())
""",
    "helpers/words.py": 'LEAVES = "Depth"',
    "helpers/unit.txt": " in levels",
    "helpers/unused.py": "NOT_FOR_STUDENTS = 1",
}


def exercise(name, points, answer_name, prompt, *solution):
    call = f'("{name}", {answer_name})'
    return [
        new_markdown_cell(prompt),
        answer(name, *solution),
        checks(name, points, f"check{call}", f"grade{call}"),
    ]


def cells():
    setup = f'from course_utils.notebook import connect\n\ncheck, hint, progress, grade = connect("{NAME}")'
    data = """import pandas as pd
from sklearn.tree import DecisionTreeClassifier

rings = pd.read_csv("https://example.invalid/Tree%20Rings.csv")
X, y = rings[["width"]], rings["old"]"""
    gini = "total = sum(counts.values())\nreturn 1 - sum(n * n for n in counts.values()) / total**2"
    essay = "### BEGIN SOLUTION\nIt learns the noise of its training rows by heart.\n### END SOLUTION"
    return [
        new_markdown_cell("# Decision trees"),
        new_code_cell(setup, metadata=marks("setup", locked=True)),
        new_code_cell(data, metadata=marks("data", locked=True)),
        new_code_cell(
            "from helpers.depth import depth_slider\n\ndepth_slider()", metadata={"tags": ["demo"]}
        ),
        *exercise(
            "grow", 2, "tree", "### Exercise: grow", "tree = DecisionTreeClassifier(max_depth=2).fit(X, y)"
        ),
        *exercise("old_share", 1, "old_share", "### Exercise: a share", "old_share = y.mean()"),
        *exercise("gini", 3, "gini", "### Exercise: Gini", gini, "def gini(counts):\n", "    "),
        *exercise("kind", 0.5, "kind", "### Exercise: a kind\n\nUse exercise #gini.", 'kind = "iris-setosa"'),
        new_markdown_cell("### Written answer: why not deeper?"),
        new_markdown_cell(essay, metadata=marks("why", grade=True, solution=True, points=2)),
    ]


def write_lesson(root, master_cells=None):
    write_master(root, NAME, master_cells or cells())
    for name, text in FILES.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
