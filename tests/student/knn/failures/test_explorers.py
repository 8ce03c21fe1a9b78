"""What each explorer shows, against scikit-learn."""

from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_utils.student.knn.failures import averaging, boundaries, data, noise, shifting, streets, threshold
from tests.student.knn.widgets.reading import areas, choose, has_equal_scales, picture, table


def figures(panel):
    return [tile.find("b").text for tile in picture(panel).findall(".//div[@class='live-figures']/div")]


@pytest.mark.parametrize("chosen", [1, 6])
def test_the_boundary_explorers_errors(chosen):
    panel, training, test = boundaries.boundary_explorer(), data.meadow(chosen), data.meadow(0, 2000)
    for k in boundaries.KS:
        knn = KNeighborsClassifier(k).fit(*training)
        shown = figures(choose(panel, k=k, chosen=chosen))
        errors = [1 - knn.score(*training), 1 - knn.score(*test)]
        assert np.array(shown[:2], float) == pytest.approx(errors, abs=0.00051)


def test_the_drawn_boundary_lies_where_the_vote_is_close():
    panel = choose(boundaries.boundary_explorer(), k=25, chosen=3)
    path = picture(panel).find(".//svg/svg/path[@fill='none']").get("d")
    pixels = np.array([corner.split(",") for corner in path[1:].replace("M", "L").split("L")], float)
    left, right, bottom, top, width, height = areas(panel)[0]
    spots = pixels * ((right - left) / width, (bottom - top) / height) + (left, top)
    shares = KNeighborsClassifier(25).fit(*data.meadow(3)).predict_proba(spots)[:, 1]
    assert np.ptp(spots[:, 0]) == pytest.approx(data.FIELD[0])
    assert abs(shares - 0.5).max() < 0.11


def test_the_noise_explorer_never_lets_a_flower_vote_for_itself():
    panel = noise.noise_explorer()
    for columns in noise.COLUMNS:
        X, y = data.noisy_irises(columns)
        accuracy = np.mean(KNeighborsClassifier(5).fit(X, y).predict(None) == y)
        distances = cdist(X[:1], X[1:])
        assert f"accuracy is {accuracy:.2f}" in choose(panel, noise=columns).sentence
        assert f"is {distances.min() / distances.max():.2f} times" in panel.sentence


@pytest.mark.parametrize("copies", [False, True])
def test_the_digit_explorers_neighbours(copies):
    panel = shifting.digit_explorer()
    train, test, train_labels, test_labels = data.digits()
    shifts = shifting.SHIFTS if copies else [0]
    stored = np.vstack([np.roll(train, by, axis=2).reshape(len(train), -1) for by in shifts])
    knn = KNeighborsClassifier(5).fit(stored, np.tile(train_labels, len(shifts)))
    for by in (-2, 0, 1):
        queries = np.roll(test, by, axis=2).reshape(len(test), -1)
        _, accuracy, rows = figures(choose(panel, which=7, shift=by, copies=copies))
        tiles = picture(panel).findall(".//div[@class='digit-row']/div")[1:]
        assert [tile.text for tile in tiles] == [f"distance {d:.0f}" for d in knn.kneighbors(queries)[0][6]]
        # Whole-number distances can tie, and scikit-learn may then take another row.
        assert float(accuracy) == pytest.approx(knn.score(queries, test_labels), abs=0.011)
        assert int(rows) == len(stored)


def test_no_shift_pushes_ink_off_a_digit():
    images = np.concatenate(data.digits()[:2])
    assert not images[:, :, : max(shifting.SHIFTS)].any()
    assert not images[:, :, min(shifting.SHIFTS) :].any()


def test_the_street_explorers_votes():
    panel, houses = streets.street_explorer(), data.houses()
    for k, manhattan, weighted in product((1, 3, 5, 7), (False, True), (False, True)):
        knn = KNeighborsClassifier(k, p=1 if manhattan else 2, weights="distance" if weighted else "uniform")
        knn.fit(houses[["east", "north"]].to_numpy(), houses["travel"])
        choose(panel, k=k, manhattan=manhattan, weighted=weighted)
        assert f"{knn.predict([(0, 0)])[0]} wins" in panel.sentence
        voters = [row[0] for row in table(panel) if row[3] != "none"]
        assert voters == list(houses.index[knn.kneighbors([(0, 0)])[1][0]])
    assert has_equal_scales(areas(panel)[0])


def test_the_threshold_explorers_matrix():
    panel = threshold.threshold_explorer()
    X_train, X_test, y_train, y_test = data.tumour_split()
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(9)).fit(X_train, y_train)
    for level in threshold.THRESHOLDS:
        matrix = confusion_matrix(y_test, model.predict_proba(X_test)[:, 1] >= level)
        assert table(choose(panel, threshold=level)) == matrix.astype(str).tolist()
        assert figures(panel) == [
            f"{matrix[1, 1] / total:.3f}" for total in (sum(matrix[:, 1]), sum(matrix[1]))
        ]


def test_the_height_explorers_predictions():
    panel, trees = averaging.height_explorer(), data.made_up_trees().to_numpy()
    for k, age in product((1, 3, 8, 30), (1, 17, 33, 80)):
        [height] = KNeighborsRegressor(k).fit(trees[:, :1], trees[:, 1]).predict([[age]])
        shown = choose(panel, k=k, age=age).sentence.split("predicts ")[1].split()[0]
        assert float(shown) == pytest.approx(height, abs=0.051)
