"""Whatever an honest answer is observed as must get past the check on replies."""

import json

import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_utils.sandbox.steps import Observe, read_observed
from course_utils.student.checks.observe import observe

ROWS = [[1], [2], [4]], [0, 0, 1]
ANSWERS = [
    ...,
    {"a": [1, 2.5]},
    {1, 2},
    KNeighborsClassifier(),
    KNeighborsRegressor(1).fit(*ROWS),
    make_pipeline(StandardScaler(), KNeighborsClassifier(1)).fit(*ROWS),
]


@pytest.mark.parametrize("answer", ANSWERS)
def test_an_honest_answer_is_not_taken_for_a_crash(answer):
    results = json.loads(json.dumps(observe(answer, None)))
    assert (
        read_observed({"results": results, "lacking": False}, Observe("answer", None, False)).results
        == results
    )
