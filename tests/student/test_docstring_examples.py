import doctest

import pytest

from course_utils.student.tables import column_types, delimited, kinds, layout
from course_utils.student.widgets import panel


@pytest.mark.parametrize("module", [column_types, delimited, kinds, layout, panel])
def test_the_examples_in_docstrings_are_true(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed
