import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from course_utils.student.knn.widgets.elbow import elbow_replay
from tests.student.knn.widgets.examples import split
from tests.student.knn.widgets.reading import choose, picture, table

PARTS = split()
pytestmark = pytest.mark.filterwarnings("error")


def figures(panel):
    return [number.text for number in picture(panel).findall(".//div[@class='live-figures']/div/b")]


def test_gives_the_lessons_numbers(real_data):
    df = pd.read_csv(real_data, index_col=0)
    labels = df.pop("TARGET CLASS")
    scaled = pd.DataFrame(StandardScaler().fit_transform(df), columns=df.columns)
    panel = elbow_replay(*train_test_split(scaled, labels, test_size=0.5, random_state=101))
    assert figures(panel) == ["0.082", "41", "0.000"]
    assert table(panel) == [["233", "17", "0.932"], ["24", "226", "0.904"], ["0.907", "0.930", ""]]
    assert "tied for 55 test rows" in choose(panel, k=2).sentence
    assert table(choose(panel, k=20))[:2] == [["238", "12", "0.952"], ["12", "238", "0.952"]]
    assert "1 row more than the best K gets wrong, too few" in panel.sentence

    errors = {k: figures(choose(panel, k=k))[0] for k in range(1, 60)}
    first_twenty = "82 94 62 66 54 60 60 56 54 52 48 48 48 48 52 56 52 50 50 48"
    assert list(errors.values())[:20] == [f"0.0{digits}" for digits in first_twenty.split()]
    assert [k for k in errors if errors[k] == "0.046"] == [24, 38, 40]


@pytest.mark.slow
@settings(max_examples=25)
@given(
    seed=st.integers(0, 2**32 - 1),
    k=st.integers(1, 30),
    names=st.sampled_from([[True, False], [7, -1, 10], ["b", "a", "<i>&", "C"], [2.0, 1.0]]),
    wrap=st.sampled_from([np.asarray, pd.DataFrame, np.ndarray.tolist]),
)
def test_agrees_with_scikit_learn(seed, k, names, wrap):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(70, 3)), rng.permutation(np.resize(names, 70))
    parts = X_train, X_test, y_train, y_test = X[:40], X[40:], y[:40], y[40:]
    knn = KNeighborsClassifier(k).fit(X_train, y_train)
    predicted, labels = knn.predict(X_test), sorted(names)
    panel = choose(elbow_replay(*map(wrap, parts)), k=k)

    wrong = (predicted != y_test).sum()
    assert figures(panel) == [
        f"{wrong / 30:.3f}",
        str(wrong),
        f"{(knn.predict(X_train) != y_train).mean():.3f}",
    ]
    *rows, last = [[float(cell.replace("n/a", "nan")) for cell in row if cell] for row in table(panel)]
    precision, recall, *_ = precision_recall_fscore_support(
        y_test, predicted, labels=labels, zero_division=np.nan
    )
    assert (np.array(rows)[:, :-1] == confusion_matrix(y_test, predicted, labels=labels)).all()
    np.testing.assert_allclose(np.array(rows)[:, -1], recall, atol=6e-4)
    np.testing.assert_allclose(last, precision, atol=6e-4)


def test_a_tiny_table_with_ties_mixed_labels_and_a_class_unseen_in_training():
    panel = elbow_replay([[0], [2]], [[1], [9]], pd.Categorical(["b", "a"]), ["b", 3])
    assert panel.controls["k"].max == 2
    assert "1 wrong of 2" in panel.sentence
    assert "earlier row; scikit-learn may take another" in panel.sentence


def test_a_few_test_rows_of_several_classes_raise_no_warning():
    X, y = np.arange(40)[:, None] ** 2, np.arange(40) % 4
    assert "of 4 test rows" in elbow_replay(X[4:], X[:4], y[4:], y[:4]).sentence


def test_a_large_training_set_says_that_its_error_is_from_a_sample():
    X = np.random.default_rng(0).normal(size=(2600, 2))
    assert (
        "on 2,000 of the rows" in elbow_replay(*train_test_split(X, X[:, 0] > 0, test_size=50)).picture.value
    )


def test_a_tied_vote_names_the_class_that_got_it():
    labels = ["malignant", "benign", "benign", "cyst", "malignant"]
    panel = choose(elbow_replay([[0], [1], [5], [10], [11]], [[0.2], [0.3], [12]], labels, labels[:3]), k=2)
    assert "tied for 3 test rows" in panel.sentence
    assert "2 went to class benign and 1 went to class cyst" in panel.sentence
    assert "smaller" not in panel.sentence


@pytest.mark.parametrize("playing", ["playing", "_playing"])
def test_moving_k_pauses_play_and_outlasts_a_tick_that_was_on_its_way(playing):
    panel = elbow_replay(*PARTS)
    k, clock = panel.controls["k"], panel.children[1].children[0].children[0]
    clock.set_state({playing: True, "value": 2})
    clock.set_state({"value": 3})
    assert k.value == 3
    k.set_state({"value": 40})
    clock.set_state({"value": 4})
    assert (k.value, clock.value, getattr(clock, playing)) == (40, 40, False)
    clock.set_state({playing: True, "value": 41})
    assert "At K = 41" in panel.sentence


def test_step_moves_k_and_wraps_round():
    panel, seen = elbow_replay(*PARTS, max_k=3), []
    for _ in range(3):
        panel.controls["step"].click()
        seen.append(panel.sentence[:8])
    assert seen == ["At K = 2", "At K = 3", "At K = 1"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda A, B, a, b: (A, a, B, b), "The order is X_train, X_test"),
        (lambda A, B, a, b: (A, B[:0], a, b[:0]), "X_test must be a table"),
        (lambda A, B, a, b: (A, B[:, 1:], a, b), "same columns"),
        (lambda A, B, a, b: (pd.DataFrame(A), pd.DataFrame(B).iloc[:, ::-1], a, b), "same order"),
        (lambda A, B, a, b: (pd.DataFrame(A).assign(town="Leeds"), B, a, b), "numbers only.*Leeds"),
        (lambda A, B, a, b: (A, np.where(B > 2, np.nan, B), a, b), "missing"),
        (lambda A, B, a, b: (A, B, a, [None, *b[1:]]), "missing"),
        (lambda A, B, a, b: (A, B, A[:, 0], B[:, 0]), "2 to 30 classes"),
        (lambda A, B, a, b: (A, B, a * 0, b * 0), "2 to 30 classes"),
        (lambda A, B, a, b: (A, B, a, b, 0), "max_k"),
    ],
)
def test_bad_input_is_named(spoil, message):
    with pytest.raises(ValueError, match=message):
        elbow_replay(*spoil(*PARTS))
