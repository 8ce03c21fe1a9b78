"""A mistyped setting stops the command, and a good one is taken as it was written."""

import re

import pytest

from course_utils.course.errors import CourseError
from course_utils.course.settings import Limits, Policy, read_section


@pytest.mark.parametrize(
    ("kind", "name", "value", "wanted"),
    [
        (Limits, "memory_mb", "2048", "integer"),
        (Limits, "memory_mb", True, "integer"),
        (Limits, "cell_cpu_seconds", -1, "greater than or equal to 0"),
        (Limits, "sandbox", "no", "boolean"),
        (Policy, "late_penalty_per_day", float("nan"), "greater than or equal to 0"),
        (Policy, "team_assignments", "06", "list"),
        (Policy, "team_assignments", [6], "string"),
        (Policy, "extensions", {"02": "2027-02-12"}, "dictionary"),
    ],
)
def test_a_value_of_the_wrong_kind_is_named(kind, name, value, wanted):
    with pytest.raises(CourseError, match=re.escape(f"c.Section.{name} cannot be {value!r}") + f".*{wanted}"):
        read_section(kind, "Section", {name: value})


def test_a_whole_number_stays_whole():
    assert repr(read_section(Limits, "Limits", {"cell_cpu_seconds": 5}).cell_cpu_seconds) == "5"
