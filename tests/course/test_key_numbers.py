"""A master takes its numbers from its key."""

import pytest

from course_utils.course.errors import CourseError
from course_utils.course.key_numbers import filled_in, read_numbers

NUMBERS = {"point": (3, 4.5), "times": [9, 12, 15], "kinds": ["a", "b"]}


@pytest.mark.parametrize(
    ("source", "is_code", "expected"),
    [
        ("From {{point}}: {{ times }}, {{times[0] * 0.1}}.", False, "From (3, 4.5): 9, 12 and 15, 0.9."),
        ("| {{row(times)}} | {{each('K = ', times[:2])}}", False, "| 9 | 12 | 15 | K = 9 and K = 12"),
        (
            "{{spelt(4)}} {{spelt(27)}} {{list(map(ordinal, [4, 12, 22]))}}",
            False,
            "four 27 fourth, 12th and 22nd",
        ),
        ("$x^{{2}}$ and NUMBERS['point']", False, "$x^{{2}}$ and NUMBERS['point']"),
        ('f(NUMBERS["kinds"], NUMBERS["times"][-1], f"{{point}}")', True, 'f(["a", "b"], 15, f"{{point}}")'),
    ],
)
def test_they_are_filled_in(source, is_code, expected):
    assert filled_in(source, is_code, NUMBERS, "x") == expected
    assert filled_in(source, is_code, {}, "x") == source


def test_a_name_that_the_key_lacks_is_named():
    with pytest.raises(CourseError, match="x.ipynb: `pont` is not among"):
        filled_in("{{pont}}", False, NUMBERS, "x.ipynb")


@pytest.mark.parametrize(
    "text", ['NUMBERS = {"a": [1]}  # mine', 'NUMBERS: dict = {\n    "a": [1],  # {}\n}']
)
def test_they_are_read_without_running_the_key(tmp_path, text):
    (tmp_path / "key.py").write_text(f"1 / 0\n{text}\nKEY = {{\n}}\n")
    assert read_numbers(tmp_path / "key.py") == {"a": [1]}


def test_they_must_be_written_out(tmp_path):
    (tmp_path / "key.py").write_text('NUMBERS = {"a": range(3)}')
    with pytest.raises(CourseError, match="written out"):
        read_numbers(tmp_path / "key.py")
