"""The grader's quicker count of votes must pick scikit-learn's own winner, ties included."""

import runpy

import numpy as np
from sklearn.neighbors import KNeighborsClassifier, _classification


def predictions():
    chance = np.random.default_rng(0)
    for _ in range(60):
        X, outputs = chance.integers(0, 4, (30, 2)), chance.integers(1, 3)
        y = chance.choice(list("edcba")[: chance.integers(1, 6)], (30, outputs)).squeeze()
        yield KNeighborsClassifier(chance.integers(1, 9)).fit(X, y).predict(X + 0.25).tolist()


def test_it_predicts_what_scikit_learn_does(monkeypatch):
    usual, count = list(predictions()), _classification._mode
    monkeypatch.setattr(_classification, "_mode", count)  # to put it back afterwards
    runpy.run_module("course_utils.student.knn.warm_up")["warm_up"]()
    assert _classification._mode is not count and list(predictions()) == usual
