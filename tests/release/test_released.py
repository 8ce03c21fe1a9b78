"""The committed release: current, without secrets, and able to run alone."""

import ast
import os
import shutil
import sys
import warnings

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from course_utils.course.master import Role
from course_utils.course.released_text import solved_source
from course_utils.release.build import build_release
from course_utils.release.pack import unpack
from course_utils.student.checks import targets
from course_utils.student.checks.variants import NEEDS_ID
from tests.answers import NAMES, key_of
from tests.conftest import ROOT
from tests.jupyterlab import errors, jupyterlab, opened, run_all


def released(name):
    return nbformat.read(ROOT / "release" / name / f"{name}.ipynb", as_version=4)


def test_release_holds_the_notebooks_and_nothing_else():
    files = {path.relative_to(ROOT / "release").as_posix() for path in ROOT.glob("release/*/[!.]*")}
    assert files == {f"{name}/{name}.ipynb" for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_the_release_is_not_stale(name):
    fresh = nbformat.writes(build_release(key_of(name))) + "\n"
    assert fresh.encode() == (ROOT / "release" / name / f"{name}.ipynb").read_bytes(), "run `course release`"


@pytest.mark.parametrize("name", NAMES)
def test_the_packed_cell_holds_no_solution_and_no_hidden_input(name):
    key, notebook = key_of(name), released(name)
    [setup] = [cell for cell in notebook.cells if cell.id == "setup"]
    assert setup.source.startswith("#@title") and setup.metadata.cellView == "form"
    assert setup.metadata.jupyter.source_hidden
    files = unpack(setup.source)

    data = files.pop("course_utils/notebook.py")
    for path, text in files.items():
        assert text == (ROOT / path).read_text("utf-8")
        assert path.startswith(("course_utils/student/", "course_utils/__init__.py"))
    assert not [node for node in ast.walk(ast.parse(data)) if isinstance(node, (ast.Lambda, ast.FunctionDef))]

    shipped = {}
    exec(data, shipped)
    for question in shipped["QUESTIONS"]:
        for part, whole in zip(question.parts, key.question(question.id, hidden=True).parts, strict=True):
            if part.calls:
                assert part.calls == whole.calls[: whole.public] and len(part.targets) == whole.public
                assert not [call for call in whole.calls[whole.public :] if call in part.calls]
            else:
                every = [*part.targets, *(target for rival in part.rivals for target in rival.targets)]
                assert all(isinstance(target, targets.Sealed) for target in every)

    text = "".join("".join([*files.values(), *(cell.source for cell in notebook.cells)]).split())
    assert "HIDDENTESTS" not in text and 'grade("' not in text
    for cell in key.master.cells:
        if cell.role in (Role.ANSWER, Role.WRITTEN):
            assert "".join(solved_source(cell).split()) not in text


def signs_of(cells):
    """What each check showed. Nothing may have warned."""
    outputs = [(cell, output) for cell in cells for output in cell.get("outputs", [])]
    assert not [output.text for _, output in outputs if output.get("name") == "stderr"]
    cards = [output.data["text/plain"] for cell, output in outputs if cell.id.endswith("_test")]
    return [card if card == repr(NEEDS_ID) else card[0] for card in cards]


@pytest.mark.parametrize("name", NAMES)
def test_it_runs_on_colabs_versions_untouched_and_solved(name, colab_python, real_data, tmp_path):
    untouched, solved = released(name), released(name)
    solutions = {
        cell.id: solved_source(cell) for cell in key_of(name).master.cells if cell.role is Role.ANSWER
    }
    for cell in solved.cells:
        cell.source = solutions.get(cell.id, cell.source).replace('student_id = ""', 'student_id = "sim001"')
    absent = "import importlib.util\nassert not importlib.util.find_spec('course_utils')"
    # One kernel serves both runs. The second starts with no names, and unpacks the checks again.
    afresh = (
        f"import os, sys\nos.environ['COURSE_DATA'] = {str(real_data)!r}\n"
        "del sys.modules['course_utils']\n%reset -f"
    )
    both = released(name)
    both.cells = [new_code_cell(absent), *untouched.cells, new_code_cell(afresh), *solved.cells]

    manager = AsyncKernelManager()
    manager.kernel_spec.argv[0] = colab_python
    with warnings.catch_warnings(action="ignore"):
        client = NotebookClient(both, km=manager, resources={"metadata": {"path": str(tmp_path)}})
        client.execute(cleanup_kc=True, env={**os.environ, "PYTHONPATH": ""})

    key = key_of(name)
    assert signs_of(untouched.cells) == [repr(NEEDS_ID) if e in key.own else "○" for e in key.master.tests]
    signs = signs_of(solved.cells)
    assert len(signs) == len(key.master.tests) and set(signs) <= {"✓", "●"}


@pytest.fixture(scope="module")
def page(tmp_path_factory, browser):
    """One page for all, since loading JupyterLab costs as much as running a notebook."""
    folder = tmp_path_factory.mktemp("lab")
    shutil.copytree(ROOT / "release", folder, dirs_exist_ok=True)
    with jupyterlab(folder, python=sys.executable) as lab:
        page = lab.visit(browser, "lab")
        page.locator(".jp-Launcher").wait_for()
        yield page


@pytest.mark.parametrize("name", NAMES)
def test_run_all_reaches_the_end_in_jupyterlab(name, page):
    with opened(page, f"{name}/{name}.ipynb"):
        run_all(page)
        page.get_by_text(f"0 of {len(key_of(name).master.tests)} checked exercises done").wait_for()
        assert errors(page) == []
        assert page.get_by_text("Error displaying widget").count() == 0
        assert not page.get_by_text("_PACKED").first.is_visible()
