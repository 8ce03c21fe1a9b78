from base64 import b64decode
from functools import cache
from io import BytesIO

import ipywidgets
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image, ImageColor
from sklearn.neighbors import KNeighborsClassifier

from course_utils.student.knn.flowers import all_flowers, nine_flowers
from course_utils.student.knn.widgets.playground import playground
from course_utils.student.widgets.palette import COLOURS
from tests.student.knn.widgets.reading import areas, choose, has_equal_scales, picture, table


@cache
def model(flowers, k):
    frame = nine_flowers() if flowers == "nine" else all_flowers()
    return KNeighborsClassifier(k).fit(frame[["length", "width"]].to_numpy(), frame["species"].to_numpy(str))


@pytest.mark.parametrize(
    ("query", "answers"),
    [((4.7, 1.7), "versicolor virginica versicolor"), ((5.1, 1.75), "virginica versicolor virginica")],
)
def test_gives_the_lessons_predictions(query, answers):
    panel = playground(query)
    for k, answer in zip((1, 3, 5), answers.split(), strict=True):
        assert f"predicted to be {answer}" in choose(panel, k=k).sentence


def test_lists_the_lessons_distances_and_shows_f4_and_f9_as_tied():
    panel = playground(k=7)
    ranks, names, _, squares, _ = zip(*table(panel), strict=True)
    assert names == ("F2", "F7", "F6", "F5", "F3", "F8", "F4", "F9", "F1")
    assert [float(square) for square in squares] == [0.01, 0.02, 0.05, 0.08, 0.09, 0.13, 0.17, 0.17, 13.14]
    assert [rank for rank in ranks if "tie" in rank] == ["7 tie", "8 tie"]
    assert "tie in distance between F4 and F9" in panel.sentence
    assert "scikit-learn may take another" in panel.sentence
    assert "tie" not in choose(panel, k=5).sentence


def test_says_when_the_vote_is_tied():
    panel = playground(k=2)
    assert "predicted to be versicolor" in panel.sentence
    assert "The vote is tied" in panel.sentence
    assert panel.picture.value.count("<b>1 tie</b>") == 2


@pytest.mark.slow
@given(st.integers(20, 140), st.integers(0, 52), st.integers(1, 50))
def test_agrees_with_scikit_learn(length, width, k):
    query, knn = (length / 20, width / 20), model("all", k)
    distances = knn.kneighbors([query], k + 1)[0][0]
    assume(distances[k] - distances[k - 1] > 1e-9)
    assert f"predicted to be {knn.predict([query])[0]}" in playground(query, k, "all").sentence


@pytest.mark.parametrize("close_to", [None, (4.7, 1.7), (2.8, 0.8)])
@pytest.mark.parametrize(
    ("flowers", "k"), [("nine", 1), ("nine", 4), ("nine", 9), ("all", 1), ("all", 2), ("all", 50)]
)
def test_regions_are_scikit_learns_predictions(flowers, k, close_to):
    panel = choose(playground(close_to or (1, 1), k, flowers, regions=True), zoom=bool(close_to))
    knn = model(flowers, k)
    png = picture(panel).find(".//image").get("href").partition(",")[2]
    pixels = np.array(Image.open(BytesIO(b64decode(png))).convert("RGBA"))
    left, right, bottom, top, *_ = areas(panel)[0]
    down, across = np.indices(pixels.shape[:2]).reshape(2, -1)[:, ::7]
    xs = left + (across + 0.5) / pixels.shape[1] * (right - left)
    ys = top - (down + 0.5) / pixels.shape[0] * (top - bottom)
    spots = np.column_stack([xs, ys])
    distances = knn.kneighbors(spots, knn.n_samples_fit_)[0]
    clear = np.diff(distances, append=np.inf)[:, k - 1] > 1e-7
    shares = knn.predict_proba(spots)
    expected = np.array([ImageColor.getrgb(colour) for colour in COLOURS])[shares.argmax(1)]
    tied = (shares == shares.max(1, keepdims=True)).sum(1) > 1
    assert clear.mean() > 0.3
    assert (pixels[down, across, :3] == expected)[clear].all()
    assert ((pixels[down, across, 3] < 50) == tied)[clear].all()
    assert picture(choose(panel, regions=False)).find(".//image") is None


def test_step_reveals_the_neighbours_one_by_one():
    panel = playground()
    panel.controls["step"].click()
    assert "Neighbour 1 of 3 is F2" in panel.sentence
    assert len(table(panel)) == 1
    panel.controls["step"].click()
    assert "So far: 1 versicolor and 1 virginica, a tie" in panel.sentence
    panel.controls["step"].click()
    assert "predicted to be virginica" in panel.sentence
    assert table(choose(panel, shown=0)) == []


def test_k_follows_the_number_of_flowers():
    panel = choose(playground(), flowers="all", k=50)
    assert "With K = 50" in panel.sentence
    assert "With K = 9" in choose(panel, flowers="nine").sentence


def test_the_new_flower_stays_in_view_and_scales_stay_equal():
    panel = playground()
    for change in ({}, {"length": 1.0}, {"width": 2.6}, {"zoom": True}, {"flowers": "all"}, {"length": 7.0}):
        (area,) = areas(choose(panel, **change))
        assert area[0] <= panel.controls["length"].value <= area[1]
        assert area[2] <= panel.controls["width"].value <= area[3]
        assert has_equal_scales(area)


def test_zooming_in_goes_to_the_flower_and_does_not_move_it():
    panel = choose(playground((1.5, 0.4)), zoom=True)
    assert "(1.5, 0.4)" in panel.sentence
    assert areas(panel)[0][:4].tolist() == [0.9, 2.1, 0, 0.8]
    assert areas(choose(panel, length=2.0))[0][:4].tolist() == [0.9, 2.1, 0, 0.8], "still, under a drag"


def test_late_and_re_rounded_values_leave_the_picture_where_the_sliders_are(monkeypatch):
    panel, sent = playground(flowers="all"), []
    length, width, zoom = (panel.controls[name] for name in ("length", "width", "zoom"))
    for slider in (length, width):
        monkeypatch.setattr(slider, "send_state", lambda key=None: sent.append(key))
    length.set_state({"value": 6.3})
    zoom.set_state({"value": True})
    for slider, value in [
        (width, 1.7),
        (length, 5.85),
        (width, 1.6999999999999997),
        (length, 5.8500000000000005),
    ]:
        slider.set_state({"value": value})
    exact = playground((5.85, 1.7), flowers="all")
    assert (panel.sentence, table(panel)) == (exact.sentence, table(exact))
    assert sent == [], "a slider could send it back after the star has moved on"


def test_needs_no_widget_that_colab_would_have_to_fetch():
    def modules(widget):
        return {widget._model_module}.union(*map(modules, getattr(widget, "children", ())))

    assert modules(playground()) == {ipywidgets.Button()._model_module}


def test_a_tick_of_play_that_comes_after_k_has_moved_is_dropped():
    panel = playground()
    panel.controls["shown"].set_state({"playing": True, "value": 0})
    panel.controls["k"].set_state({"value": 7})
    panel.controls["shown"].set_state({"value": 1})
    assert "With K = 7" in panel.sentence


@pytest.mark.parametrize(
    "bad", [{"k": 0}, {"k": 10}, {"k": 2.5}, {"flowers": "ten"}, {"query": (9, 1)}, {"query": (5, 1, 1)}]
)
def test_a_bad_argument_is_named(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must"):
        playground(**bad)
