"""A solutions page teaches, and gives away nothing that the grader or the marker keeps."""

import pytest
from nbformat.v4 import new_markdown_cell

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.handouts.write import write_handouts
from tests.handouts.lesson import page, words
from tests.tiny import HIDDEN_INPUT, NAME, PLAIN, answer, checks, make_course, marks, tiny_cells, write_master


def written(root, cells=(), settings=""):
    make_course(root, settings)
    write_master(root, NAME, [*tiny_cells(), *cells])
    write_handouts(Course(root), root / "out")
    return root / f"out/solutions/{NAME}.html"


def task(text):
    metadata = marks("draw", locked=True, task=True, points=1)
    return [new_markdown_cell("### Exercise: draw"), new_markdown_cell(text, metadata=metadata)]


def test_it_has_the_task_the_solution_the_answer_and_the_mistakes(tmp_path):
    text = words(written(tmp_path))
    first = text.partition("Exercise 1: gap")[2].partition("Exercise 2")[0]
    facts = ["1 point", "Set gap.", "gap = math.sqrt(5)", "✓ gap is 2.24", "✗ 5 That is the sq"]
    places = [first.index(fact) for fact in facts]
    assert places == sorted(places)
    assert "length([0, 0], [3, 4]) gives 5 ✗ 25" in text
    assert "One good answerRows that lie far apart" in text
    assert "def double(x): return 2 * x" in words(tmp_path / f"out/solutions/{PLAIN}.html")


def test_it_has_no_hidden_test_hidden_input_rubric_or_mark_scheme(tmp_path):
    cells = [
        *task("Draw it.\n=== BEGIN MARK SCHEME ===\nhalf for axes\n=== END MARK SCHEME ==="),
        answer("cube", "cube = 27\n### BEGIN MARK SCHEME\n# be lenient\n### END MARK SCHEME"),
        checks("cube", 1, "assert cube", "assert cube != 5150"),
    ]
    folder = written(tmp_path, cells).parent
    text = " ".join(str(page(path)) for path in folder.glob("*.html"))
    assert "Draw it." in text and "cube = 27" in text
    secrets = [HIDDEN_INPUT, "4321", "5150", "grade(", "less alike", "half for axes", "lenient", "BEGIN"]
    assert [secret for secret in secrets if secret in text] == []


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("=== BEGIN MARK SCHEME ===\nhalf for axes", "a mark scheme that is not closed"),
        ("2 points: says that far rows are less alike.", "the rubric of why"),
    ],
)
def test_a_page_that_would_leak_is_refused(tmp_path, text, what):
    with pytest.raises(CourseError, match=f"solutions page would give away {what}"):
        written(tmp_path, task(text))
    assert not (tmp_path / "out").exists()


def test_what_the_author_typed_stays_text(tmp_path):
    typed = "<script>alert(1)</script> <img src=x>"
    cells = [new_markdown_cell(f"### Exercise: {typed}\n{typed} $x^2$"), answer("tag", f"tag = '{typed}'")]
    body = page(written(tmp_path, cells))
    assert body.text.count(typed) == 3 and body.math and not body.select("script, img")


def test_team_work_has_examples_and_not_one_solution(tmp_path):
    text = words(written(tmp_path, settings=f'\nc.Course.team_assignments = ["{NAME}"]\n'))
    assert "no single solution" in text and "An example" in text and "One good answer" not in text
