"""The manual's commands run, its example exercise works, and its tables are true."""

import ast
import re
import shlex
import shutil
from dataclasses import fields

import nbformat
import pytest

from course_utils.course.folder import Course
from course_utils.course.settings import Limits, Policy
from course_utils.demo.students import simulated_download
from course_utils.exercises.knn_week import OBJECTIVES
from tests.answers import NAMES, key_of
from tests.conftest import ROOT
from tests.tiny import Work, command_here, hand_in, marks, standing_of

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def cells_of_row(page, start):
    [row] = [line for line in text_of(page).splitlines() if line.startswith(f"| {start}")]
    return [cell.strip() for cell in row.split("|")[1:-1]]


@pytest.fixture
def course(sandbox, tmp_path):
    command_here(tmp_path, "course", "init", "my-course")
    return Course(tmp_path / "my-course")


@pytest.mark.slow
def test_every_command_in_the_manual_runs(course):
    # The manual releases again and again, and names only 02. The demo's test releases them all.
    for name in set(NAMES) - {course.assignment("01"), course.assignment("02")}:
        shutil.rmtree(course.folder("source", name))
        (course.root / "exercises" / f"{name}.py").unlink()
    download = simulated_download(course, course.assignment("02"), 12, course.root)
    download.zip.rename(course.root / "download.zip")
    download.gradebook.rename(course.root / "gradebook.csv")
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    for words in dict.fromkeys(tuple(shlex.split(line, comments=True)) for line in lines):
        if not words or words[0] in ("make", "python"):  # the suite itself, and benchmarks: CI runs those
            continue
        if words[1:] == ("mark", "02"):  # it serves until Ctrl+C; tests/marking has it
            continue
        if words[0] == "cp":  # the folder's name is only an example
            shutil.copy(next(course.root.glob("submitted/*/*/*.ipynb")), course.root / words[-1])
        else:
            command_here(course.root, *words)
        if "--to" in words:
            assert sorted(path.stem for path in course.root.glob(f"{words[-1]}/*/*")) == course.assignments
    assert "Simulated Student 01" in (course.root / "upload.csv").read_text()
    assert list(course.root.glob("../knn-public/*/*.ipynb"))


@pytest.mark.slow
def test_the_example_exercise_can_be_added_and_names_its_mistake(course):
    name, page = course.assignment("01"), "docs/writing-exercises.md"
    [prompt], (solution, test, declaration, given, walked, own) = (
        blocks(page, "markdown"),
        blocks(page, "python"),
    )
    own_test = test.replace('"blocks", block_distance', '"own_walk", blocks_walked')
    path = course.folder("source", name, f"{name}.ipynb")
    master = nbformat.read(path, as_version=4)
    master.cells += [
        nbformat.v4.new_markdown_cell("### Exercise: your own walk"),
        nbformat.v4.new_code_cell(given, metadata=marks("own_walk_numbers", locked=True)),
        nbformat.v4.new_code_cell(walked, metadata=marks("own_walk", solution=True)),
        nbformat.v4.new_code_cell(
            own_test, metadata=marks("own_walk_test", grade=True, locked=True, points=1)
        ),
        nbformat.v4.new_markdown_cell(prompt),
        nbformat.v4.new_code_cell(solution, metadata=marks("blocks", solution=True)),
        nbformat.v4.new_code_cell(test, metadata=marks("blocks_test", grade=True, locked=True, points=2)),
    ]
    earlier_release = Work(course, name)
    nbformat.write(master, path)
    with (course.root / "exercises" / f"{name}.py").open("a") as key:
        key.write(declaration + own)
    command_here(course.root, "course", "release", "01")

    course = Course(course.root)
    hand_in(course, "early", earlier_release)
    hand_in(course, "ann", Work(course, name).set("blocks", "block_distance = lambda a, b: sum(a) - sum(b)"))
    command_here(course.root, "course", "grade", "01")
    assert standing_of(course, "ann", name).items[-1].verdicts[0].mistake == "signs_kept"
    assert standing_of(course, "ann", name).items[-2].score == 1
    *kept, _, added = standing_of(course, "early", name).items
    assert added.score == 0 and all(item.score == item.max_score for item in kept if not item.written)


def test_the_late_policy_example_is_valid(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(blocks("docs/instructors.md", "python")[0])
    changed = Course(course.root)
    assert changed.moment(changed.policy.due["02"]).isoformat() == "2027-02-05T23:59:00+00:00"


@pytest.mark.parametrize(("section", "kind"), [("Course", Policy), ("Limits", Limits)])
def test_every_setting_is_listed_with_its_default(section, kind):
    for setting in fields(kind):
        default = cells_of_row("docs/settings.md", f"`c.{section}.{setting.name}`")[1]
        assert ast.literal_eval(default.strip("`")) == getattr(kind(), setting.name)


@pytest.mark.parametrize("name", NAMES)
def test_the_tables_describe_the_notebook(name):
    key, column = key_of(name), NAMES.index(name) + 1
    *_, minutes, count = cells_of_row("README.md", f"[`{name}`]")
    assert f"about {minutes} minutes" in key.master.cells[0].source
    graded = {exercise: cell for exercise, cell in key.master.tests.items() if cell.points}
    assert int(count) == len(graded)
    assert float(cells_of_row("docs/teaching-plan.md", "Points")[column]) == key.master.max_score
    for number, objective in OBJECTIVES.items():
        listed = cells_of_row("docs/teaching-plan.md", f"{number}. {objective}")[column]
        titles = [cell.title for e, cell in graded.items() if key.exercises[e].objective == number]
        assert re.findall(r"\d+", listed) == [re.search(r"\d+", title)[0] for title in titles]
        assert ("W" in listed) == any(written.objective == number for written in key.written.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", text_of(page)):
        target = page.parent / path
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
