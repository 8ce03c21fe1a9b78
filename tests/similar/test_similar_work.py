"""What counts as evidence of copying, and what does not."""

import json
from random import Random
from statistics import fmean

import pytest

from course_utils.course.storage import to_json
from course_utils.demo.rewording import reworded
from course_utils.gradebook.grader_record import Record
from course_utils.gradebook.standing import Status
from course_utils.similar.clues import random_ids
from course_utils.similar.groups import MAX_NAMED, similar_to, similar_work
from course_utils.similar.phrases import HandedOut, handed_out, linked
from tests.alike import CODE, NOTHING, found, prose, with_others, writer
from tests.classroom import record_of
from tests.conftest import REAL_DATA, ROOT, needs
from tests.reports.made_up import BLANK, NO_ROOT, RIGHT, WRONG, exercise, student
from tests.tiny import NAME, Work, make_course

PAIR = [[0, 1]]


def copies(count, text=None):
    text = text or prose(0)
    return [writer(0, text), *(writer(at, reworded(text, Random(at))) for at in range(1, count))]


def both(*items, count=2):
    return [writer(at, None, *items) for at in range(count)]


@pytest.mark.parametrize("size", [2, 3, 8, 60])
def test_a_reworded_essay_is_found_in_a_class_of_any_size_and_nothing_else_is(size):
    assert found(copies(2), size) == PAIR
    assert found([], size) == []


def test_a_copy_is_found_inside_a_longer_essay():
    assert found([writer(0), writer(1, f"{prose(1)} {prose(0)}")]) == PAIR


@pytest.mark.parametrize("count", [3, 10, 25])
def test_those_who_share_one_source_are_one_group(count):
    assert found(copies(count)) == [list(range(count))]


def test_a_crowd_of_copies_takes_few_comparisons_and_few_ids():
    [group] = similar_work([writer(at, prose(0)) for at in range(200)], NOTHING)
    assert len(group.members) == 200 and len(group.pairs) < 5 * 200
    assert {len(ids) for ids in similar_to([group]).values()} == {MAX_NAMED}


def test_a_crowd_that_each_reworded_one_text_is_one_group():
    [group] = found(copies(200), 200)
    assert len(group) > 190


def test_pairs_are_linked_into_sorted_groups_in_the_order_of_their_first_pairs():
    assert linked([("z", "y"), ("a", "b"), ("c", "y"), ("b", "a")]) == [["c", "y", "z"], ["a", "b"]]
    assert linked([]) == []


def test_the_order_of_the_class_changes_nothing():
    standings = with_others(copies(12))
    assert similar_work(standings, NOTHING) == similar_work(standings[::-1], NOTHING)


@pytest.mark.parametrize(
    "text",
    [
        "I do not know.",
        " ".join(map(str, range(80))),
        f"![plot](data:image/png;base64,{'iVBORw0K+/' * 2000})",
    ],
    ids=["short", "results", "picture"],
)
def test_what_anyone_might_put_is_no_evidence(text):
    assert found([writer(0, text), writer(1, text)]) == []


def test_quoting_the_notebook_is_no_evidence_whatever_its_markup():
    prompt = " ".join(f"**{word.upper()}**" for word in prose(0).split())
    assert found(copies(2), ours=HandedOut.of([prompt])) == []


def test_prompts_hints_and_solved_code_are_excused_but_not_the_model_essay(tmp_path):
    ours = handed_out(make_course(tmp_path).master(NAME))
    assert {"written answer", "a loop"} <= ours.prose and "return math dist" in ours.code
    assert "far apart" not in ours.prose


def test_unusual_code_is_evidence_unless_it_is_common_or_the_solution():
    item = exercise(1, RIGHT, answer=CODE)
    assert found(both(item)) == PAIR
    assert found(both(item, count=12)) == []
    assert found(both(item), ours=HandedOut.of([], [CODE])) == []


def test_one_unusual_line_is_not_enough():
    assert found(both(exercise(1, RIGHT, answer="best = sorted(set(votes), key=votes.count)[-1]"))) == []


def test_right_working_on_the_same_numbers_is_no_evidence():
    working = "x = " + " + ".join(f"({at} - {at + 30}) ** 2" for at in range(12))
    assert found(both(exercise(1, RIGHT, answer=working))) == []
    assert found(both(exercise(1, WRONG, answer=working))) == PAIR


def test_in_a_named_mistake_only_the_comments_count():
    assert found(both(exercise(1, NO_ROOT, answer=CODE))) == []
    assert found(both(exercise(1, NO_ROOT, answer=f"x = 25  # {prose(99, 2)}"))) == PAIR


@pytest.mark.parametrize(
    ("verdict", "answers", "students", "groups"),
    [(WRONG, 3, 2, PAIR), (WRONG, 2, 2, []), (WRONG, 3, 15, []), (NO_ROOT, 3, 2, []), (BLANK, 3, 2, [])],
)
def test_it_takes_three_rare_wrong_answers_that_have_no_name(verdict, answers, students, groups):
    items = [exercise(at, verdict, answer=f"x{at} = 4.2{at}") for at in range(answers)]
    assert found(both(*items, count=students), 60) == groups


@pytest.mark.parametrize(
    ("owners", "groups"),
    [([[1]], PAIR), ([[1, 2]], [[0, 1, 2]]), ([[999]], []), ([[1], [], []], []), ([[1], [1], [1], []], PAIR)],
)
def test_an_answer_that_fits_a_classmates_numbers_unless_the_id_seems_changed(owners, groups):
    items = [
        exercise(at, WRONG, right_for=[7], fits=[f"sim{number:03}" for number in each])
        for at, each in enumerate(owners)
    ]
    assert found([writer(0, None, *items)]) == groups


def test_the_classmate_whose_numbers_fit_need_not_have_handed_in():
    item = exercise(1, WRONG, answer="x = [2.24, 3.61, 5.1]", fits=["sim001"])
    assert found([writer(0, None, item), student(1, status=Status.NOT_SUBMITTED)]) == PAIR


@pytest.mark.parametrize(("count", "groups"), [(1, []), (2, PAIR), (3, [[0, 1, 2]]), (12, [])])
def test_a_cell_id_that_few_share(count, groups):
    assert found([writer(at, own_cell_ids=["3f9a1c07"]) for at in range(count)]) == groups


def test_only_ids_that_an_editor_made_up_are_kept():
    made_up = ["3f9a1c07", "Xk3_bQ9zLm0P", "0b1e7c52-9a44-4f0e-8d1c-52f6a7e3b9d0"]
    others = [
        "view-in-github",
        "cell-12",
        "7",
        "00000012",
        "opening",
        "c0123456789a",
        "cell-8f3a9c0d1e2b3a4f",
    ]
    assert random_ids([*others, *made_up, *made_up]) == made_up


@pytest.mark.slow
def test_the_grader_records_the_ids_of_added_cells_only(grade, shared_course):
    work = Work(shared_course).add("gap", "print(gap)")
    work.cells[work.at("gap") + 1]["id"] = "3f9a1c07"
    work["length"]["id"] = "0b1e7c52"
    assert grade(work).record.own_cell_ids == ["3f9a1c07"]


def test_a_record_from_before_these_fields_is_still_read():
    stored = json.loads(to_json(record_of("1")))
    del stored["own_cell_ids"], stored["items"][0]["fits"]
    assert Record.from_json(json.dumps(stored)) == record_of("1")


def test_teammates_are_exempt_but_two_teams_are_not():
    red, blue = (
        [writer(at, prose(0), team=team) for at in ats] for team, ats in (("r", [0, 1]), ("b", [2, 3]))
    )
    assert found(red) == []
    named = similar_to(similar_work(with_others(red + blue), NOTHING))
    assert named["sim000"] == named["sim001"] == ["sim002", "sim003"]


@pytest.mark.slow
def test_on_real_essays_that_it_was_not_tuned_on(monkeypatch):
    path = REAL_DATA.with_name("real-essays.csv")
    needs(path.is_file(), "real-essays.csv is absent: put it beside Classified Data")
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from copying import TUNED_ON, read_questions, trials

    result = trials([question for name, question in read_questions(path).items() if name not in TUNED_ON])
    assert fmean(result.found) >= 0.9 and fmean(result.others) <= 1
