import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_utils.student.knn.milestone.advice import MIN_CLASS_ROWS
from course_utils.student.knn.milestone.elbow import FOLDS, cross_validated_errors, largest_k

SIZES = st.lists(st.integers(MIN_CLASS_ROWS, 25), min_size=2, max_size=5)


@pytest.mark.slow
@settings(max_examples=12)
@given(SIZES, st.integers(1, 20), st.sampled_from([[3, 1, 20, 0, -7], ["b", "a", "C", "10", "9"]]))
def test_the_errors_are_the_refit_loop_s_tied_votes_included(sizes, columns, names):
    random = np.random.RandomState(sum(sizes))
    y = random.permutation(np.repeat(names[: len(sizes)], sizes))
    X = random.normal(size=(len(y), columns)) * 10.0 ** random.randint(-2, 3, columns)
    errors = cross_validated_errors(X, y, largest_k(len(y)))
    for k in (1, 2, 3, 6, len(errors)):
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        np.testing.assert_allclose(
            errors[k - 1], 1 - cross_val_score(model, X, y, cv=FOLDS).mean(), atol=1e-12
        )


@given(SIZES)
def test_the_smallest_class_allowed_reaches_every_fold_and_the_test_rows(sizes):
    y = np.repeat(range(len(sizes) + 1), [MIN_CLASS_ROWS, *sizes])
    training, test = train_test_split(y, test_size=0.25, random_state=42, stratify=y)
    assert np.bincount(training).min() >= FOLDS and set(test) == set(y)
    folds = StratifiedKFold(FOLDS).split(training, training)
    assert largest_k(len(training)) == min(len(kept) for kept, _ in folds)


@pytest.mark.parametrize("features", [3, 20])  # searched by a tree, and by brute force
def test_equal_distances_give_the_same_errors_however_far_the_curve_goes(features):
    random = np.random.RandomState(0)
    X, y = random.randint(2, size=(120, features)), random.randint(2, size=120)
    longest = cross_validated_errors(X, y, 90)
    for max_k in (2, 10, 59):
        np.testing.assert_array_equal(cross_validated_errors(X, y, max_k), longest[:max_k])
