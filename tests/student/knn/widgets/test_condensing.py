import re

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.neighbors import KNeighborsClassifier

from course_utils.student.knn.widgets.condensing import condensing_replay
from course_utils.student.widgets.palette import COLOURS
from tests.student.knn.widgets.examples import trace
from tests.student.knn.widgets.reading import areas, choose, has_equal_scales, picture

pytestmark = pytest.mark.filterwarnings("ignore:The number of unique classes")


def test_every_step_counts_and_colours_as_scikit_learn_would():
    run = trace()
    points, classes = np.array(run["points"]), np.unique(run["labels"], return_inverse=True)[1]
    panel = condensing_replay(run)
    left, right, bottom, top, width, height = area = areas(panel)[1]
    pixels = np.random.default_rng(0).uniform(size=(300, 2)) * (width, height)
    spots = (left, top) + pixels * (right - left) / width * (1, -1)
    assert has_equal_scales(area)
    for stored, step in enumerate(run["steps"], 1):
        store = [earlier["row"] for earlier in run["steps"][:stored]]
        knn = KNeighborsClassifier(1).fit(points[store], classes[store])
        sentence = choose(panel, stored=stored).sentence
        assert f"Pass {step['pass']}: row {step['row']} " in sentence
        assert f"mislabels {(knn.predict(points) != classes).sum()} of the 150" in sentence

        coloured = np.full(len(spots), -1)
        for fill in picture(panel)[1].findall(".//path[@opacity]"):
            for cell in fill.get("d").split("M")[1:]:
                corners = np.array(re.findall(r"-?[\d.]+", cell), float).reshape(-1, 2)
                coloured[Path(corners).contains_points(pixels)] = COLOURS.index(fill.get("fill"))
        # Corners are rounded to a tenth of a pixel, so a spot on the very edge may differ.
        assert (coloured == knn.predict(spots)).mean() > 0.98
    assert f"mislabels 0 of the 150. Pass {run['passes']} adds nothing" in sentence


def test_twin_and_collinear_points_are_drawn_and_labels_stay_text():
    run = {
        "points": [[0, 0], [1, 0], [1, 0]],
        "labels": ["<b>", "<b>", "a&b"],
        "axes": ["<x>", '"y"'],
        "steps": [{"pass": 1, "row": row} for row in (2, 0, 1)],
        "passes": 2,
    }
    panel = choose(condensing_replay(run), stored=3)
    assert "For 2 rows the nearest distance is tied" in panel.sentence
    assert {"<b>", "a&b", "<x>", '"y"'} <= set(picture(panel).itertext())
    assert "(&lt;b&gt;)" in panel.children[-1].value


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ({"points": []}, "lacks labels, axes, steps and passes"),
        (trace() | {"labels": ["ash"]}, "point for each label"),
        (trace() | {"steps": []}, "needs steps"),
        (trace() | {"steps": [{"pass": 1, "row": 150}]}, "0 to 149"),
    ],
)
def test_a_bad_trace_is_named(run, message):
    with pytest.raises(ValueError, match=message):
        condensing_replay(run)
