"""The demo is run once, with nothing replaced, and each test reads what it left."""

import csv
import json
import re
import zipfile
from random import Random
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

from course_utils.course.folder import Course
from course_utils.course.released_text import solved_source
from course_utils.demo.homework import id_of, released
from course_utils.demo.own_numbers import typed_answer
from course_utils.demo.slips import slips_for
from course_utils.demo.week import run_demo
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.standing import Status
from course_utils.grading.whole_class import grade_class
from course_utils.reports.write import page_path, write_feedback
from course_utils.similar.clues import ClueKind
from course_utils.similar.groups import similar_work
from course_utils.similar.phrases import handed_out
from tests.answers import NAMES
from tests.reports.made_up import Page

TWO, OWN = "02_knn_classification", "own_matrix_test"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    folder, said = tmp_path_factory.mktemp("demo"), []
    run_demo(folder, said.append)
    course = Course(folder)
    return course, "\n".join(said), {each.name[-2:]: each for each in final_standings(course, TWO)}


def test_it_ends_by_naming_pages_that_exist(week):
    texts = []
    for address in re.findall(r"file://\S+", week[1]):
        with open(url2pathname(urlparse(address).path), encoding="utf-8") as page:
            texts.append(Page(page.read()).text)
    report, feedback = texts
    assert week[1].endswith(f"cd {week[0].root} && course mark 02")
    assert "24 students: 17 graded · 4 need marking · 2 need attention · 1 not submitted" in report
    assert "Start with" in report and "Late by an unknown time" in report
    assert "A known mistake" in feedback and "(A simulated comment.)" in feedback


def test_through_all_the_damage_each_answer_gets_what_it_deserves(week):
    course, _, standings = week
    master = course.master(TWO)
    cells = {test.id: master.answers_for(test)[0] for test in master.tests.values()}
    for item in (item for each in standings.values() for item in each.items if not item.written):
        if item.id == OWN:
            continue
        # Practice has no points, so only its verdicts tell right from wrong.
        credits = {each.credit for each in item.verdicts}
        right = solved_source(cells[item.id])
        made = [s for s in slips_for(TWO, cells[item.id]) if item.answer.endswith(s.applied_to(right))]
        if made:
            assert min(credits) < 1 and (item.score < item.max_score or not item.max_score), item
            assert {each.mistake for each in item.verdicts} - {""} == {made[0].mistake} - {""}
        else:
            share = int(item.answer.endswith(right))
            assert (item.score, credits) == (share * item.max_score, {share}), item


def test_own_numbers_earn_full_marks_only_on_the_senders_id(week):
    course, _, standings = week
    master = course.master(TWO)
    [cell] = master.answers_for(master.tests["own_matrix"])
    items = {number: item for number, each in standings.items() for item in each.items if item.id == OWN}
    right = {
        number
        for number, item in items.items()
        if item.answer.endswith(typed_answer(master, cell, id_of(int(number)), 0, Random(0)))
    }
    assert right == {number for number, item in items.items() if item.score == item.max_score}
    assert len(items) / 2 < len(right) < len(items)
    assert items["19"].answer == items["18"].answer and items["19"].score == 0 < items["18"].score
    assert [number for number, item in items.items() if item.needs_marking] == ["19"]


def test_the_report_shows_the_planted_copy_and_no_one_else(week):
    course, said, standings = week
    [group] = similar_work(list(standings.values()), handed_out(course.master(TWO)))
    assert group.members == [standings["18"], standings["19"]] and "Similar work" in said
    assert {clue.kind for clue in group.pairs[0].clues} == {ClueKind.ESSAY, ClueKind.CELL_ID, ClueKind.FIT}
    essays = [next(item for item in each.items if item.written) for each in group.members]
    assert essays[0].answer != essays[1].answer and essays[0].score == essays[1].score > 0


def test_it_releases_every_notebook(week):
    assert sorted(path.stem for path in week[0].folder("release").glob("*/*.ipynb")) == NAMES


def test_the_later_of_two_attempts_counts(week):
    assert sum(item.score for item in week[2]["03"].items[-5:]) > 0


def test_only_final_grades_are_uploaded(week):
    course, _, standings = week
    with (course.root / "upload.csv").open(encoding="utf-8") as file:
        grades = {row[0][-2:]: row[-1] for row in list(csv.reader(file))[2:]}
    assert grades.keys() == standings.keys()
    for number, standing in standings.items():
        if standing.status is Status.GRADED:
            assert float(grades[number]) == pytest.approx(100 * standing.score / standing.max_score, abs=0.01)
        else:
            assert grades[number] == ""


def test_each_page_in_the_zip_goes_to_its_own_student_and_names_no_other(week):
    with zipfile.ZipFile(week[0].root / "feedback.zip") as archive:
        assert len(archive.namelist()) == 23
        for name in archive.namelist():
            named = re.findall(r"(?i)simulated ?student ?(\d+)", name + archive.read(name).decode())
            assert len(named) > 1 and len(set(named)) == 1


def test_a_student_who_prints_and_raises_the_inputs_finds_none_in_their_feedback(week):
    course = week[0]
    answers = {
        "choose_k": "seen = []\ndef choose_k(wrong):\n    seen.append('kept' + str(wrong))\n"
        "    print(seen)\n    raise ValueError(seen)",
        "leak_free_error": "print(seen)\nraise type('kept' + str(seen), (Exception,), {})(seen)",
    }
    notebook = json.loads(released(course, TWO))
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    (folder := course.folder("submitted", "simulated-prying", TWO)).mkdir(parents=True)
    (folder / f"{TWO}.ipynb").write_text(json.dumps(notebook))
    grade_class(course, TWO, students=["simulated-prying"], trusted=True)
    write_feedback(course, TWO, ["simulated-prying"])
    text = Page(page_path(course, TWO, "simulated-prying").read_text(encoding="utf-8")).text
    assert "raise ValueError(seen)" in text and "stopped with an error" in text
    assert "kept[" not in text and not re.search(r"\d+, \d+, \d+, \d+", text)
    assert "min(wrong)" not in text
