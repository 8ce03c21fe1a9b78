import json
import zipfile
from functools import cache

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from traitlets.config import Config

from course_utils.course.errors import Unreadable
from course_utils.course.folder import Course
from course_utils.course.master import Role
from course_utils.course.released_text import released_source, solved_source
from course_utils.demo.essays import ESSAYS, essay_behind
from course_utils.demo.homework import released, worked
from course_utils.demo.slips import SLIPS, slips_for
from course_utils.demo.students import simulated_download, simulated_notebook
from course_utils.intake.submission import identity, read_cells
from course_utils.student.checks.verdict import Outcome, overall
from tests.answers import NAMES, key_of, verdicts
from tests.conftest import ROOT

COURSE = Course(ROOT, Config())
TWO = "02_knn_classification"
LISTED = [(name, cell, slip) for name in SLIPS for cell, slips in SLIPS[name].items() for slip in slips]


@cache
def release_of(name):
    return released(COURSE, name)


def graded_with(name, cell_id, slip):
    master = key_of(name).master
    [test] = [t for t in master.tests.values() if cell_id in [c.id for c in master.answers_for(t)]]
    namespace = {}
    for cell in master.cells[: master.cells.index(test)]:
        if cell.role in (Role.SETUP, Role.GIVEN):
            exec(cell.source, namespace)
        elif cell.id == cell_id:
            assert slip.right in solved_source(cell)
            exec(slip.applied_to(solved_source(cell)), namespace)
    exercise, names = test.graded_call
    return verdicts(name, exercise, *(namespace[each] for each in names))


@pytest.mark.parametrize(("name", "cell", "slip"), LISTED, ids=[f"{c}-{s.mistake}" for _, c, s in LISTED])
@pytest.mark.slow
def test_a_slip_is_given_the_mistake_that_it_stands_for(name, cell, slip):
    found = graded_with(name, cell, slip)
    assert overall(found) is not Outcome.RIGHT
    assert {verdict.mistake for verdict in found} - {""} == {slip.mistake} - {""}


def test_the_essays_answer_questions_that_exist():
    written = {cell.id for name in NAMES for cell in key_of(name).master.cells if cell.role is Role.WRITTEN}
    assert set(ESSAYS) <= written


def test_the_marker_knows_every_wording_of_an_essay_and_no_other_text():
    for cell, essays in ESSAYS.items():
        assert all(essay_behind(cell, essay.text(seed)) is essay for essay in essays for seed in range(25))
        assert essay_behind(cell, "Something else entirely.") is None


@pytest.mark.parametrize("name", NAMES)
def test_every_slip_is_python_and_changes_the_answer(name):
    cells = [cell for cell in COURSE.master(name).cells if cell.role is Role.ANSWER]
    edits = [(solved_source(cell), slip) for cell in cells for slip in slips_for(name, cell)]
    assert edits
    for source, slip in edits:
        assert slip.applied_to(source) != source
        compile(slip.applied_to(source), name, "exec")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_an_undamaged_class_is_valid_and_has_right_answers_blanks_and_mistakes(name):
    master = COURSE.master(name)
    answers = {cell.id: cell for cell in master.cells if cell.role is Role.ANSWER}
    notebooks = [worked(release_of(name), master, seed) for seed in range(30)]
    MetadataValidator().validate_nb(nbformat.reads(notebooks[0].decode(), 4))
    nbformat.validate(json.loads(notebooks[0]))
    kinds = set()
    for submitted in (each for notebook in notebooks for each in read_cells(notebook)):
        if cell := answers.get(submitted.labels[0]):
            blank = submitted.source == released_source(master, cell)
            kinds.add(
                "blank" if blank else "right" if submitted.source.endswith(solved_source(cell)) else "wrong"
            )
    assert kinds == {"right", "blank", "wrong"}


def test_students_are_seeded_distinct_and_called_simulated():
    notebooks = [worked(release_of(TWO), COURSE.master(TWO), seed) for seed in range(60)]
    assert simulated_notebook(COURSE, TWO, 7) == notebooks[7]
    assert identity(read_cells(notebooks[7])) == ("Simulated Student 07", "sim007")
    unsigned = {tuple(c.source for c in read_cells(n) if c.labels[0] != "identity") for n in notebooks}
    assert len(unsigned) > 55


@pytest.mark.parametrize("seed", range(4))
def test_damage_changes_the_file_and_keeps_every_answer(seed):
    sound, damaged = (worked(release_of(TWO), COURSE.master(TWO), seed, damage) for damage in (False, True))
    assert sound != damaged
    kept = "".join("".join(cell.source.split()) for cell in read_cells(damaged))
    assert all("".join(cell.source.split()) in kept for cell in read_cells(sound))


def files_of(download):
    with zipfile.ZipFile(download.zip) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_sound_download_has_one_notebook_a_student(tmp_path):
    files = files_of(simulated_download(COURSE, TWO, 12, tmp_path, damage=False))
    assert len(set(files.values())) == 12
    assert all(name.endswith(f"_{TWO}.ipynb") and "LATE" not in name for name in files)


def test_a_damaged_download_has_each_kind_of_trouble(tmp_path):
    download = simulated_download(COURSE, TWO, 12, tmp_path)
    files = files_of(download)
    causes = []
    for content in files.values():
        try:
            read_cells(content)
        except Unreadable as cause:
            causes.append(str(cause))
    assert causes == ["the notebook is cut short or damaged", "the file is a PDF, not a notebook"]
    counts = [sum(sign in name for name in files) for sign in ("student03_", "_LATE_", "student12_")]
    assert counts == [2, 1, 0]
    assert any("Copy of " in name for name in files)
    assert "Simulated Student 12" in download.roster.read_text()
