from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from course_utils.student.knn.flowers import all_flowers
from course_utils.student.knn.widgets.neighbours import poll


@given(
    seed=st.integers(0, 2**32 - 1),
    rows=st.integers(3, 300),
    features=st.integers(1, 6),
    decimals=st.sampled_from([0, 1, 12]),
    unit=st.sampled_from([1e-6, 1, 1e6]),
    data=st.data(),
)
def test_agrees_with_scikit_learn_wherever_the_distance_is_not_tied(
    seed, rows, features, decimals, unit, data
):
    rng, k = np.random.default_rng(seed), data.draw(st.integers(1, rows))
    train, queries = (rng.normal(size=(n, features)).round(decimals) * unit for n in (rows, 20))
    classes = rng.integers(0, 4, rows)
    model = KNeighborsClassifier(k, algorithm="kd_tree").fit(train, classes)
    result = poll(train, classes, queries, k)

    distances = model.kneighbors(queries, rows)[0]
    np.testing.assert_allclose(result.distances, distances[:, :k], rtol=1e-8)
    following = np.append(distances, np.full((20, 1), np.inf), axis=1)[:, k]
    clear = following > distances[:, k - 1] * (1 + 1e-8)
    assert not result.tied_distance[clear, -1].any()
    assert (result.winners[clear, -1] == model.predict(queries)[clear]).all()


def test_ties_are_those_on_paper_at_every_stop_of_the_playground_sliders():
    twentieths = (all_flowers()[["length", "width"]].to_numpy() * 20).round().astype(int)
    stops = np.mgrid[20:141, 0:53].reshape(2, -1).T
    exact = ((stops[:, None] - twentieths) ** 2).sum(axis=2)
    result = poll(twentieths / 20, np.zeros(150, int), stops / 20, 150)
    assert (result.rows == exact.argsort(kind="stable")).all()
    assert (result.tied_distance[:, :-1] == (np.diff(np.sort(exact)) == 0)).all()


def test_a_tied_distance_goes_to_the_earlier_row_despite_floating_point():
    assert Fraction(0.3) - Fraction(0.2) < Fraction(0.2) - Fraction(0.1)
    result = poll([[0.1], [0.3]], np.array([1, 0]), [[0.2]], 1)
    assert (result.rows.item(), result.winners.item(), result.tied_distance.item()) == (0, 1, True)


def test_a_tied_vote_goes_to_the_smaller_class_and_not_to_the_nearer():
    result = poll([[1], [2], [3]], np.array([2, 1, 2]), [[0]], 3)
    assert result.winners.tolist() == [[2, 1, 2]]
    assert result.tied_vote.tolist() == [[False, True, False]]


def test_a_feature_in_huge_units_does_not_make_near_rows_tie():
    result = poll([[0, 0.002], [0, 0.001], [1e9, 0]], np.array([0, 1, 0]), [[0, 0]], 1)
    assert (result.rows.item(), result.tied_distance.item()) == (1, False)
