"""KNN from scratch: fair spellings earn full marks, and realistic slips are named."""

import math
import statistics
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import cKDTree, distance
from sklearn.neighbors import KNeighborsClassifier

from course_utils.student.checks.verdict import Outcome
from course_utils.student.knn.from_scratch import race
from tests.answers import key_of, run_master, verdicts

NAME = "05_knn_from_scratch"


def verdict(exercise, answer, hidden=True):
    return verdicts(NAME, exercise, answer, hidden=hidden)[0]


def cases(exercise):
    [part] = key_of(NAME).exercises[exercise].parts
    return [*part.public, *part.hidden]


def by_counter(labels):
    return Counter(labels).most_common(1)[0][0]


def by_unique(labels):
    classes, codes = np.unique(labels, return_inverse=True)
    return classes[np.bincount(codes).argmax()]


def by_bincount(labels):
    return np.bincount(labels).argmax()


def predictor(vote=by_counter, pick=lambda order, k: order[:k], container=list):
    def knn_predict(X, y, X_query, k):
        orders = [np.argsort([math.dist(row, query) for row in X]) for query in X_query]
        return container([vote(y[pick(order, k)]) for order in orders])

    return knn_predict


def by_sorted_pairs(X, y, X_query, k):
    print("working")
    ranked = [sorted(zip(np.linalg.norm(X - query, axis=1), y, strict=True)) for query in X_query]
    return [statistics.mode(label for _, label in pairs[:k]) for pairs in ranked]


def by_partition(X, query, k):
    distances = np.linalg.norm(X - query, axis=1)
    return sorted(np.argpartition(distances, k)[:k], key=distances.item)


def tallied(start):
    def confusion_counts(y_true, y_pred, classes):
        counts = start(len(classes))
        for true, called in zip(y_true, y_pred, strict=True):
            counts[classes.index(true)][classes.index(called)] += 1
        return counts

    return confusion_counts


def hits(y_true, y_pred, label):
    return sum(1 for true, called in zip(y_true, y_pred, strict=True) if true == called == label)


def condenser(order=range, passes=100, inverted=False, start=None, restart=False):
    def condense(X, y):
        store = start(y) if start else [list(order(len(X)))[0]]
        for _ in range(passes):
            before = len(store)
            for row in order(len(X)):
                nearest = store[np.linalg.norm(X[store] - X[row], axis=1).argmin()]
                if row not in store and (y[nearest] == y[row]) == inverted:
                    store.append(row)
                    if restart:
                        break
            if len(store) == before:
                break
        return store

    return condense


RIGHT = {
    "euclidean": [
        math.dist,
        lambda a, b: np.linalg.norm(a - b),
        lambda a, b: sum((a[i] - b[i]) ** 2 for i in range(len(a))) ** 0.5,
        lambda a, b: round(math.sqrt(np.dot(a - b, a - b)), 4),
    ],
    "mismatch": [lambda a, b: (a != b).sum(), lambda a, b: len([i for i in range(len(a)) if a[i] != b[i]])],
    "standardise": [
        lambda values: [(x - statistics.mean(values)) / statistics.pstdev(values) for x in values],
        lambda values: pd.Series(values - values.mean()) / values.std(),
    ],
    "scale_new_rows": [lambda X, new: (pd.DataFrame(new) - X.mean(0)) / X.std(0)],
    "neighbours": [
        lambda X, query, k: sorted(range(len(X)), key=lambda i: math.dist(X[i], query))[:k],
        by_partition,
    ],
    "vote": [by_counter, by_unique, statistics.mode, lambda labels: max(set(labels), key=labels.count)],
    "tied_vote": [
        by_unique,
        lambda labels: min(statistics.multimode(labels)),
        lambda labels: by_counter(sorted(labels)),
    ],
    "predict": [
        by_sorted_pairs,
        predictor(),
        predictor(by_unique, container=np.array),
        predictor(statistics.mode, container=pd.Series),
    ],
    "confusion": [tallied(lambda n: np.zeros((n, n))), tallied(lambda n: [[0] * n for _ in range(n)])],
    "share_right": [lambda true, pred: 1 - sum(true != pred) / len(true)],
    "class_precision": [lambda true, pred, label: hits(true, pred, label) / max(sum(pred == label), 1)],
    "class_recall": [lambda true, pred, label: hits(true, pred, label) / max(sum(true == label), 1)],
    "condensing": [
        condenser(restart=True),
        condenser(start=lambda y: list(np.unique(y, return_index=True)[1])),
        lambda X, y: set(condenser()(X, y)),
        lambda X, y: np.sort(condenser()(X, y)),
    ],
    "all_distances": [lambda queries, X: [[math.dist(query, row) for row in X] for query in queries]],
    "all_votes": [lambda table, y, k: [by_unique(y[row.argsort()[:k]]) for row in table]],
}

WRONG = [
    ("euclidean", "no_root", lambda a, b: sum((a - b) ** 2)),
    ("euclidean", "no_squaring", lambda a, b: sum(abs(a - b))),
    ("euclidean", "last_feature_missed", lambda a, b: math.dist(a[:-1], b[:-1])),
    ("euclidean", "print_for_return", lambda a, b: print(math.dist(a, b))),
    ("euclidean", "borrowed", lambda a, b: distance.euclidean(a, b)),
    ("euclidean", "return_in_loop", lambda a, b: math.dist(a[:1], b[:1])),
    ("euclidean", "total_overwritten", lambda a, b: math.dist(a[-1:], b[-1:])),
    ("scale_new_rows", "scaler_refitted", lambda X, new: (new - new.mean()) / new.std()),
    ("predict", "array_for_list", predictor(lambda labels: max(labels, key=labels.count))),
    ("predict", "rows_for_labels", lambda X, y, queries, k: predictor()(X, np.arange(len(X)), queries, k)),
    ("class_recall", "whole_array_tested", lambda t, p, label: sum(t == label and p == label)),
    ("all_distances", "no_new_axis", lambda queries, X: np.linalg.norm(queries - X, axis=1)),
    ("mismatch", "matches_counted", lambda a, b: sum(a == b)),
    ("standardise", "sample_std", lambda values: (values - values.mean()) / statistics.stdev(values)),
    ("standardise", "variance_for_std", lambda values: (values - values.mean()) / values.var()),
    ("scale_new_rows", "scaler_refitted", lambda X, new: (new - new.mean(0)) / new.std(0)),
    ("neighbours", "farthest", lambda X, query, k: np.argsort(-np.linalg.norm(X - query, axis=1))[:k]),
    ("neighbours", "borrowed", lambda X, query, k: cKDTree(X).query(query, range(1, k + 1))[1]),
    ("vote", "largest_label", lambda labels: max(Counter(labels))),
    ("tied_vote", "tie_to_first_seen", statistics.mode),
    ("predict", "farthest", predictor(pick=lambda order, k: order[-k:])),
    ("predict", "k_ignored", predictor(pick=lambda order, k: order[:3])),
    ("predict", "k_ignored", predictor(pick=lambda order, k: order)),
    ("predict", "borrowed", lambda X, y, queries, k: KNeighborsClassifier(k).fit(X, y).predict(queries)),
    ("confusion", "rows_shared", tallied(lambda n: [[0] * n] * n)),
    ("confusion", "transposed", lambda true, pred, classes: RIGHT["confusion"][0](pred, true, classes)),
    ("share_right", "percent", lambda true, pred: 100 * np.mean(true == pred)),
    ("class_precision", "recall_for_precision", RIGHT["class_recall"][0]),
    ("class_recall", "precision_for_recall", RIGHT["class_precision"][0]),
    ("condensing", "single_pass", condenser(passes=1)),
    ("condensing", "rule_inverted", condenser(inverted=True)),
    ("condensing", "keeps_everything", lambda X, y: list(range(len(X)))),
    ("condensing", "rows_for_indices", lambda X, y: X[condenser()(X, y)]),
    ("condensing", "rows_for_indices", lambda X, y: (X[:9], y[:9])),
    ("all_distances", "no_root", lambda queries, X: ((queries[:, None] - X) ** 2).sum(axis=2)),
]

NEARLY = [
    ("vote", "whole_numbers_only", by_bincount),
    ("vote", "whole_numbers_only", lambda labels: by_bincount(np.array(labels))),
    ("tied_vote", "whole_numbers_only", by_bincount),
    ("predict", "whole_numbers_only", predictor(by_bincount)),
    ("predict", "whole_numbers_only", predictor(lambda labels: by_bincount(list(labels)))),
    ("class_precision", "divides_by_zero", lambda t, p, label: hits(t, p, label) / list(p).count(label)),
    ("class_recall", "divides_by_zero", lambda t, p, label: np.mean(p[t == label] == label)),
]


@pytest.mark.parametrize("exercise, answer", [(name, answer) for name in RIGHT for answer in RIGHT[name]])
def test_a_fair_spelling_earns_full_marks(exercise, answer):
    assert verdict(exercise, answer).credit == 1


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    "exercise, mistake, answer, credit", [(*row, 0) for row in WRONG] + [(*row, 0.75) for row in NEARLY]
)
def test_a_slip_is_named_by_the_check_and_by_the_grader(exercise, mistake, answer, credit, hidden):
    found = verdict(exercise, answer, hidden)
    assert (found.mistake, found.credit) == (mistake, credit)


@pytest.mark.parametrize(
    "exercise, answer",
    [
        ("condensing", lambda X, y: condenser()(*cases("condensing")[len(X) < 60])),
        ("predict", lambda X, y, queries, k: predictor()(X[:25], y[:25], queries, k)),
    ],
)
def test_an_answer_fitted_to_the_examples_earns_nothing(exercise, answer):
    assert verdict(exercise, answer, hidden=False).credit == 1
    assert verdict(exercise, answer).credit == 0


def test_a_vote_that_settles_only_two_way_ties_fails_the_visible_check():
    def of_the_top_two(labels):
        return min(Counter(labels).most_common(2), key=lambda pair: (-pair[1], pair[0]))[0]

    assert verdict("tied_vote", of_the_top_two, hidden=False).outcome is not Outcome.RIGHT


def test_every_function_is_from_scratch():
    parts = [part for exercise in key_of(NAME).exercises.values() for part in exercise.parts]
    assert all(part.from_scratch for part in parts if hasattr(part, "public"))


def test_no_input_ties_unless_the_prompt_gives_the_rule():
    ballots = [labels for (labels,) in cases("vote")]
    for table, y, k in cases("all_votes"):  # the distances of the inputs of knn_predict
        assert np.diff(np.sort(table)[:, k - 1 : k + 1]).min() > 0
        ballots += list(y[table.argsort()[:, :k]])
    assert all(len(statistics.multimode(labels)) == 1 for labels in ballots)
    for X, query, _ in cases("neighbours"):
        assert np.diff(np.sort(distance.cdist([query], X))).min() > 1e-6
    for X, y in cases("condensing"):
        for gaps, label in zip(distance.cdist(X, X), y, strict=True):
            assert np.abs(np.subtract.outer(gaps[y == label], gaps[y != label])).min() > 1e-9


@given(st.integers(0, 2**32 - 1))
def test_condensing_in_any_order_earns_full_marks(seed):
    assert verdict("condensing", condenser(np.random.RandomState(seed).permutation)).credit == 1


@given(st.integers(0, 2**32 - 1))
def test_a_single_pass_in_a_random_order_earns_nothing(seed):
    assert verdict("condensing", condenser(np.random.RandomState(seed).permutation, passes=1)).credit == 0


def test_no_order_at_all_can_keep_more_than_half():
    # Of rows that are nearer to each other than to any other class, at most one can ever join.
    for X, y in cases("condensing"):
        gaps = distance.cdist(X, X)
        to_other_class = np.where(y[:, None] != y, gaps, np.inf).min(axis=1)
        close = gaps < np.minimum.outer(to_other_class, to_other_class)
        groups = []
        for row in np.argsort(to_other_class):
            if group := next((group for group in groups if close[row, group].all()), None):
                group.append(row)
            else:
                groups.append([row])
        assert len(groups) <= len(X) / 2


@pytest.mark.parametrize("kept", [[], [-1, 2], [0, 66], [0.5, 3], [math.nan], [math.inf], ["cat"], 7, None])
def test_what_is_not_row_numbers_is_the_wrong_form(kept):
    assert verdict("condensing", lambda X, y: kept).outcome is Outcome.FORM


def test_the_trace_is_a_true_run_of_condensing():
    trace = key_of(NAME).shipped["condensing_trace"]
    X, y = np.array(trace["points"]), np.array(trace["labels"])
    rows = [step["row"] for step in trace["steps"]]
    assert rows == condenser()(X, y) and 10 <= len(rows) <= 30
    assert trace["passes"] == trace["steps"][-1]["pass"] + 1 > 2
    assert KNeighborsClassifier(1).fit(X[rows], y[rows]).score(X, y) == 1


@pytest.mark.slow
def test_the_masters_own_functions_agree_with_scikit_learn_in_the_race():
    names = run_master(NAME)
    inputs = [names[name] for name in ("runners", "old_scaled", "old_diagnoses", "new_scaled")]
    assert repr(race(*inputs, k=5)).count("on 114 of 114 queries") == 2


@pytest.mark.parametrize(
    "runner, words",
    [
        (..., "not written yet"),
        (lambda *inputs: ..., "not written yet"),
        (lambda *inputs: 1 / 0, "does not give one label"),
        (lambda *inputs: ["cat"] * 3, "on 2 of 3 queries"),
    ],
)
def test_the_race_reports_unfinished_work_without_raising(runner, words):
    assert words in repr(race({"mine": runner}, *cases("predict")[0]))
