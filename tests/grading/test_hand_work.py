"""Hand work in the real notebooks, and a typed answer that is the same for everyone, through the grader."""

import pytest

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.exercises.key import Key
from course_utils.grading.whole_class import grade_class
from tests.tiny import Work, hand_in, standing_of

PRACTICE = "04_practice"


def typed_for(course, student_id):
    """The notebook of one who types each right answer for this ID's numbers."""
    work = Work(course, PRACTICE)
    for name, own in Key(course.master(PRACTICE)).own.items():
        answers = zip(own.parts, own.right(own.variants.place_of(student_id)), strict=True)
        work.set(name, "\n".join(f"{part.name} = {answer!r}" for part, answer in answers))
    return work


@pytest.mark.slow
def test_a_corrected_id_holds_all_the_hand_work_even_where_it_has_a_slip(sandbox, tmp_path):
    init_course(tmp_path)
    course = Course(tmp_path)
    hand_in(course, "ann", typed_for(course, "12345").below("own_journeys", "my_mean += 1").signed("0012345"))
    grade_class(course, PRACTICE)
    standing = standing_of(course, "ann", PRACTICE)
    own = [item for item in standing.items if item.numbers]
    assert standing.score is None and [item.needs_marking for item in own] == [True] * 4
    assert [bool(item.right_for) for item in own] == [True, True, True, False]


@pytest.mark.parametrize(
    ("typed", "score", "is_held"),
    [(2.24, 1, False), (2.23, 1, False), (2.2, 1, False), (2, 0, True), (2.3, 0, False)],
)
def test_the_root_of_five_to_two_decimals(grade, shared_course, typed, score, is_held):
    item = grade(Work(shared_course).set("gap", f"gap = {typed}")).record.items[0]
    assert (item.auto_score, bool(item.doubt)) == (score, is_held)
