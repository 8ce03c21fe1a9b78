"""The figures and claims in the prose of 07_when_knn_fails. Free of pytest, so Colab's Python can run it."""

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_utils.student.knn.failures import averaging, boundaries, data, noise, shifting, streets, threshold
from tests.student.knn.widgets.reading import choose, table


def overfitting():
    X_test, y_test = data.meadow(0, 2000)
    assert round(np.mean((X_test[:, 1] > data.true_border(X_test[:, 0])) != y_test), 2) == 0.12
    sets = [data.meadow(seed) for seed in range(1, 7)]
    models = {k: [KNeighborsClassifier(k).fit(*rows) for rows in sets] for k in (1, 15, 99)}
    predicted = {k: np.array([model.predict(X_test) for model in models[k]]) for k in models}
    errors = {k: (predicted[k] != y_test).mean(axis=1) for k in models}
    disputed = {k: np.ptp(predicted[k], axis=0).mean() for k in models}
    assert (errors[15] < errors[1]).all() and (errors[15] < errors[99]).all()
    assert disputed[1] > 2 * disputed[15] > 2 * disputed[99]
    assert f"For {disputed[1]:.0%} of the test plants" in boundaries.boundary_explorer().sentence
    # A crest and a trough, which K = 15 follows and K = 99 does not.
    tips = [(6, 5), (3, 3)]
    assert all(model.predict(tips).tolist() == [1, 0] for model in models[99])
    assert np.mean([model.predict(tips) == [0, 1] for model in models[15]]) > 0.5


def useless_features():
    panel = noise.noise_explorer()
    assert "accuracy is 0.95. Flower 1's nearest neighbour is 0.02 times" in panel.sentence
    assert "accuracy is 0.59. Flower 1's nearest neighbour is 0.74 times" in choose(panel, noise=100).sentence
    X, y = data.noisy_irises(100)
    assert X.shape == (150, 104) and np.allclose(X.std(axis=0), 1)
    models = KNeighborsClassifier(5), make_pipeline(SelectKBest(k=4), KNeighborsClassifier(5))
    assert [round(cross_val_score(model, X, y).mean(), 2) for model in models] == [0.53, 0.96]


def shifted_digits():
    train, test, *_ = data.digits()
    assert (train.shape, test.shape, train.min(), train.max()) == ((1000, 12, 12), (300, 12, 12), 0, 16)
    panel = shifting.digit_explorer()
    assert "rightly" in panel.sentence and panel.sentence.endswith("0.98.")
    assert "wrongly" in choose(panel, shift=2).sentence and panel.sentence.endswith("0.14.")
    for by in shifting.SHIFTS:
        assert choose(panel, shift=by, copies=True).sentence.endswith(("0.98.", "0.99."))


def choices():
    panel = streets.street_explorer()
    assert "A, B and C. With equal votes, bus wins" in panel.sentence
    assert table(panel)[2][::2] == ["C", "5.00"]
    assert "A, B and D. With equal votes, bike wins" in choose(panel, manhattan=True).sentence
    assert table(panel)[3][::2] == ["C", "7.00"]
    assert "A, B and C. With weighted votes, bike" in choose(panel, manhattan=False, weighted=True).sentence
    training, test = data.meadow(1), data.meadow(0, 2000)
    plain = KNeighborsClassifier(25).fit(*training).score(*test)
    both = KNeighborsClassifier(25, metric="manhattan", weights="distance").fit(*training)
    assert round(plain, 2) == 0.86 and 0 < both.score(*test) - plain < 0.02
    assert both.score(*training) == 1


def thresholds():
    X_train, X_test, y_train, y_test = data.tumour_split()
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(9)).fit(X_train, y_train)
    assert model.predict_proba(X_test)[5, 1] == 6 / 9 and y_test.sum() == 75
    panel = threshold.threshold_explorer()
    matrices = [np.array(table(choose(panel, threshold=level)), int) for level in threshold.THRESHOLDS]
    assert [matrix[1, 0] for matrix in matrices] == [0, 2, 4, 5, 6, 12, 18, 23, 32]  # missed
    assert [matrix[0, 1] for matrix in matrices] == [55, 35, 21, 13, 7, 3, 2, 2, 1]  # false alarms


def regression():
    trees = data.made_up_trees().to_numpy()
    ages, heights = trees[:, :1], trees[:, 1]
    assert len(trees) == 30 and ages.max() <= 40 and heights.max() < 33
    panel = choose(averaging.height_explorer(), age=80)
    assert "predicts 23.8 m" in panel.sentence and "gives 33.2 m" in panel.sentence
    assert round(heights.mean()) == 15
    assert round(np.polyval(np.polyfit(ages[:, 0], heights, 1), 80)) == 47
    among = np.linspace(5, 39, 100)
    predicted = [KNeighborsRegressor(k).fit(ages, heights).predict(among[:, None]) for k in (1, 5, 30)]
    low, middling, high = abs(predicted - data.true_height(among)).mean(axis=1)
    assert middling < low < high


SECTIONS = [overfitting, useless_features, shifted_digits, choices, thresholds, regression]

if __name__ == "__main__":
    for section in SECTIONS:
        section()
        print(section.__name__)
