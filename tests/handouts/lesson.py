"""A small lesson that is not about KNN, with two questions on own numbers."""

from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.course.folder import Course
from tests.tiny import exercise, make_course, marks, write_master

SUMS = "92_sums"
KEY = """
from course_utils.exercises import *

def draw(random):
    return {"a": random.randint(10, 54), "b": random.randint(55, 99)}

def part(name, minutes, oracle, **more):
    paper = OnPaper(f"Find the <i>{name[3:]}</i>.", minutes, lines=1)
    return Value(name, Number(), oracle=oracle, on_paper=paper, **more)

def working(a, b):
    return [f"Added: {a + b}.", f"Multiplied: {a * b}."]

PAIR = OwnNumbers(draw, working, on_paper=lambda a, b: f"Take {a} and {b}.")
SUBTRACTED = Mistake("subtracted", "That is <b>less</b>.", lambda a, b: b - a)
KEY = [
    Exercise("first", 1, [part("my_sum", 4, lambda a, b: a + b, mistakes=[SUBTRACTED]),
                          part("my_product", 7, lambda a, b: a * b)], ["Add."], own_numbers=PAIR),
    Exercise("second", 2, [part("my_larger", 3, max)], ["Look."], own_numbers=PAIR),
]
"""


def sums_course(root, *changes, settings=""):
    """Each change to the key is a pair: old text, new text."""
    make_course(root, settings)
    setup = f'from course_utils.notebook import connect\n\ncheck, hint, progress, grade = connect("{SUMS}")'
    cells = [new_markdown_cell("# Sums"), new_code_cell(setup, metadata=marks("setup", locked=True))]
    for name, names, code in [
        ("first", "my_sum, my_product", "my_sum = a + b\nmy_product = a * b"),
        ("second", "my_larger", "my_larger = max(a, b)"),
    ]:
        prompt, *rest = exercise(name, 1, names, code)
        cells += [prompt, new_code_cell(f'a, b = own_numbers("{name}")'), *rest]
    write_master(root, SUMS, cells)
    key = KEY
    for old, new in changes:
        assert old in key
        key = key.replace(old, new)
    (root / "exercises" / f"{SUMS}.py").write_text(key)
    return Course(root)


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser").body


def words(path):
    return " ".join(page(path).get_text().split())


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
