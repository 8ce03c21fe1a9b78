"""03_nearest_neighbors: the lesson's numbers, fair spellings, and mistakes as students make them."""

import re

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

from course_utils.exercises.fitting import fitted, scaled_by_training
from course_utils.student.knn.flowers import all_flowers
from tests.answers import key_of, run_master, verdicts
from tests.conftest import ROOT
from tests.exercises.student_code import calls_of, clear_cut, marked

NAME = "03_nearest_neighbors"
KNN = "KNeighborsClassifier(n_neighbors=k).fit(x_train, y_train)"
PIPELINE = "make_pipeline(StandardScaler(), KNeighborsClassifier(k)).fit(x_train, y_train)"
GAPS = "np.linalg.norm(x_train - flower, axis=1)"
REFITTED = (
    "x_train = StandardScaler().fit_transform(x_train)\nx_test = StandardScaler().fit_transform(x_test)\n"
)
SCALED = "s = StandardScaler()\nx_train = s.fit_transform(x_train)\nx_test = s.transform(x_test)\n"
LEAKED = (
    "s = StandardScaler().fit(np.vstack([x_train, x_test]))\n"
    "x_train, x_test = s.transform(x_train), s.transform(x_test)\n"
)
WINE = "x_train, x_test, y_train, y_test, k = wine_x_train, wine_x_test, wine_y_train, wine_y_test, 3\n"
MATRIX = f"wine_matrix = confusion_matrix(y_test, {KNN}.predict(x_test))"


@pytest.fixture(scope="module")
def names():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        return run_master(NAME)


def test_the_demos_give_the_lessons_numbers(names):
    assert list(names["df"].columns[-2:]) == ["class", "class name"]
    assert confusion_matrix(names["y_test"], names["y_pred"]).tolist() == [[11, 0, 0], [0, 12, 1], [0, 0, 6]]
    assert names["predicted_class"].tolist() == [0]
    assert names["distances"].round(4).tolist() == [[0.3162, 0.4899, 0.6557, 0.7348, 0.7937]]
    assert {k: round(score, 4) for k, score in names["scores"].items() if score < 1} == dict.fromkeys(
        (2, 3, 5), 0.9667
    )


def test_the_prose_quotes_what_the_demos_give(names):
    prose = " ".join(cell.source for cell in key_of(NAME).master.cells)
    unscaled = np.sum(names["wine_pred"] == names["wine_y_test"])
    scaled = np.sum(names["wine_pipeline"].predict(names["wine_x_test"]) == names["wine_y_test"])
    wines = len(names["wine_y_test"])
    assert f"From {unscaled / wines:.3f} to {scaled / wines:.3f}" in prose
    assert f"{scaled - unscaled} more of the {wines} test wines" in prose
    assert f"{np.sum(names['y_pred'] == names['y_test'])} of {len(names['y_test'])}" in prose
    assert names["y_train"][names["positions"]].tolist() == [[0] * 5]
    assert names["shares"].tolist() == [[0, 0.4, 0.6]]
    assert all(0.4 < spread < 1.8 for spread in names["iris"].data.std(axis=0))
    assert names["spreads"]["proline"] > 20 * names["spreads"].drop("proline").max()
    assert not clear_cut(names["x_train"], names["x_test"][names["y_pred"] != names["y_test"]], [4])


def test_the_notes_version_has_names_and_no_leak_and_gains_little_from_scaling(names):
    assert set(names["named_pred"]) == {"setosa", "versicolor", "virginica"}
    assert names["named_scaler"].n_samples_seen_ == 120
    truth = names["named_y_test"].to_numpy()
    assert "setosa" not in {
        *truth[truth != names["named_pred"]],
        *names["named_pred"][truth != names["named_pred"]],
    }
    unscaled = KNeighborsClassifier().fit(names["named_x_train"], names["named_y_train"])
    assert np.sum(unscaled.predict(names["named_x_test"]) != names["named_pred"]) <= 2


def last_cells(panel):
    """The last column of a widget's table, by rank."""
    rows = [re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row) for row in panel.picture.value.split("<tr")]
    cells = [[re.sub("<.*?>|tie", "", cell).strip() for cell in row] for row in rows]
    return {int(row[0]): float(row[-1]) for row in cells if row and row[0].isdigit()}


def test_the_playground_shows_the_answers_to_its_question(names):
    panel = names["playground"](flowers="all")
    for control, value in {"length": 5.25, "width": 1.55, "k": 27}.items():
        panel.controls[control].value = value
    votes = int(re.search(r"(\d+) virginica", panel.sentence)[1])
    assert [v.credit for v in verdicts(NAME, "use_playground", votes, last_cells(panel)[27])] == [1, 1]
    assert clear_cut(all_flowers()[["length", "width"]], [[5.25, 1.55]], [27])


def test_the_explorer_shows_the_answers_to_its_question(names):
    panel = names["scaling_explorer"]()
    panel.controls["unit"].value, panel.controls["k"].value = "pounds", 4
    unscaled = last_cells(panel)[4]
    panel.controls["scaled"].value = True
    assert [v.credit for v in verdicts(NAME, "use_explorer", unscaled, last_cells(panel)[4])] == [1, 1]


def test_no_graded_input_has_a_tied_distance_or_vote():
    for x_train, x_test, y_train, _, k in calls_of(NAME, "score_a_model"):
        assert clear_cut(x_train, x_test, [k]) and k % 2 and len(set(y_train)) == 2
    for x_train, x_test, y_train, k in calls_of(NAME, "whole_recipe"):
        assert clear_cut(*scaled_by_training(x_train, x_test), [k]) and k % 2 and len(set(y_train)) == 2
    for x_train, _, flower, k in calls_of(NAME, "who_voted"):
        assert clear_cut(x_train, [flower], range(1, k + 1))
    for x_train, y_train, _, flower, k in calls_of(NAME, "name_a_flower"):
        second, first = np.sort(fitted(x_train, y_train, k).predict_proba([flower])[0])[-2:]
        assert clear_cut(x_train, [flower], [k]) and first > second


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        ("read_pair_plot", "weakest_feature = 'Sepal Width'"),
        ("read_pair_plot", "weakest_feature = 'sepal width (cm)'"),
        ("read_pair_plot", "weakest_feature = 'sepal_width'"),
        ("scale_both", "m, s = x_train.mean(0), x_train.std(0)\nreturn (x_train - m) / s, (x_test - m) / s"),
        ("petal_model", "petal_model = KNeighborsClassifier(7)\npetal_model.fit(x_train[:, -2:], y_train)"),
        ("petal_model", f"x_train, k = petal_train, 7\npetal_model = {PIPELINE}"),
        ("score_a_model", f"return round(np.mean({KNN}.predict(x_test) == y_test), 3)"),
        ("score_a_model", f"return {PIPELINE}.score(x_test, y_test)"),
        ("name_a_flower", f"return names[{KNN}.predict([flower])]"),
        ("name_a_flower", f"return str(names[{KNN}.predict(np.reshape(flower, (1, -1)))[0]]).title()"),
        ("name_a_flower", f"y_train = names[y_train]\nreturn {KNN}.predict([flower])[0]"),
        ("name_a_flower", f"return names[{PIPELINE}.predict([flower])[0]]"),
        ("who_voted", f"return y_train[{KNN}.kneighbors([flower], return_distance=False)]"),
        ("who_voted", f"return tuple(y_train[np.argsort({GAPS})[:k]])"),
        ("find_mistakes", "return np.where(y_true != y_pred)"),
        ("find_mistakes", "return np.argwhere(y_true != y_pred)"),
        ("three_classes", "versicolor_precision = 0.821; versicolor_recall = 0.7419"),
        ("scale_both", SCALED + "return pd.DataFrame(x_train), x_test.tolist()"),
        (
            "scale_both",
            "m, s = x_train.mean(axis=0), np.std(x_train, 0)\nreturn (x_train - m) / s, (x_test - m) / s",
        ),
        ("use_explorer", "unscaled_distance = 6.6556; scaled_distance = 0.805"),
        ("wine_matrix", WINE + SCALED + MATRIX),
        ("wine_matrix", WINE + f"wine_matrix = pd.crosstab(y_test, {PIPELINE}.predict(x_test))"),
        ("whole_recipe", SCALED + f"return list({KNN}.predict(x_test))"),
        ("whole_recipe", f"x_train, x_test = scale_both(x_train, x_test)\nreturn {KNN}.predict(x_test)"),
    ],
)
def test_a_fair_spelling_earns_full_marks(names, exercise, code):
    assert {verdict.credit for verdict in marked(NAME, names, exercise, code)} == {1}


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("exercise", "mistake", "code"),
    [
        ("petal_model", "not_fitted", "petal_model = KNeighborsClassifier(n_neighbors=7)"),
        ("petal_model", "fitted_on_test", "petal_model = KNeighborsClassifier(7).fit(petal_test, y_test)"),
        ("petal_model", "all_features", f"k = 7\npetal_model = {KNN}"),
        ("score_a_model", "scored_on_training", f"return {KNN}.score(x_train, y_train)"),
        ("petal_model", "sepals_for_petals", f"x_train, k = x_train[:, :2], 7\npetal_model = {KNN}"),
        ("name_a_flower", "outside_names", f"return iris.target_names[{KNN}.predict([flower])[0]]"),
        ("who_voted", "distances_for_positions", f"return y_train[{KNN}.kneighbors([flower])[0]]"),
        ("scale_both", "outside_scaler", "return named_scaler.transform(x_train), x_test"),
        ("use_explorer", "one_dog_short", "unscaled_distance = 6.49; scaled_distance = 0.68"),
        ("score_a_model", "percent", f"return 100 * {KNN}.score(x_test, y_test)"),
        ("score_a_model", "k_ignored", f"k = 5\nreturn {KNN}.score(x_test, y_test)"),
        ("score_a_model", "outside_model", "return model.score(x_test, y_test)"),
        ("name_a_flower", "flat_list", f"return names[{KNN}.predict(flower)[0]]"),
        ("name_a_flower", "number_for_name", f"return {KNN}.predict([flower])"),
        ("name_a_flower", "outside_model", "return names[model.predict([flower])[0]]"),
        ("name_a_flower", "print_for_return", f"print(names[{KNN}.predict([flower])[0]])"),
        ("who_voted", "flat_list", f"return y_train[{KNN}.kneighbors(flower)[1]]"),
        ("who_voted", "positions_for_labels", f"return {KNN}.kneighbors([flower])[1][0]"),
        ("who_voted", "farthest", f"return y_train[np.argsort(-{GAPS})[:k]]"),
        ("who_voted", "k_ignored", f"k = 5\nreturn y_train[{KNN}.kneighbors([flower])[1]]"),
        ("find_mistakes", "mask_for_positions", "return y_true != y_pred"),
        ("find_mistakes", "right_for_wrong", "return np.where(y_true == y_pred)[0]"),
        ("three_classes", "recall_for_precision", "versicolor_precision = 23 / 31"),
        ("three_classes", "other_class", "versicolor_recall = 15 / 18"),
        ("use_playground", "no_root", "last_distance = 0.305"),
        ("scale_both", "scaler_refitted", REFITTED + "return x_train, x_test"),
        ("scale_both", "scaled_before_split", LEAKED + "return x_train, x_test"),
        ("scale_both", "test_not_scaled", "return StandardScaler().fit_transform(x_train), x_test"),
        ("wine_matrix", "not_scaled", WINE + MATRIX),
        ("wine_matrix", "scaler_refitted", WINE + REFITTED + MATRIX),
        ("wine_matrix", "scaled_before_split", WINE + LEAKED + MATRIX),
        (
            "wine_matrix",
            "stale_predictions",
            WINE + f"{PIPELINE}\nwine_matrix = confusion_matrix(y_test, wine_pred)",
        ),
        (
            "wine_matrix",
            "transposed",
            WINE + f"wine_matrix = confusion_matrix({PIPELINE}.predict(x_test), y_test)",
        ),
        ("whole_recipe", "not_scaled", f"return {KNN}.predict(x_test)"),
        ("whole_recipe", "scaler_refitted", REFITTED + f"return {KNN}.predict(x_test)"),
        ("whole_recipe", "scaled_before_split", LEAKED + f"return {KNN}.predict(x_test)"),
    ],
)
def test_a_mistake_is_named(names, exercise, mistake, code, hidden):
    found = marked(NAME, names, exercise, code, hidden=hidden)
    assert {verdict.mistake for verdict in found} - {""} == {mistake}
    assert all(verdict.credit == 0 for verdict in found)


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        ("score_a_model", f"k = 3\nreturn {KNN}.score(x_test, y_test)"),
        ("name_a_flower", f"return iris.target_names[{KNN}.predict([flower])[0]]"),
        ("name_a_flower", f"k = 3\nreturn names[{KNN}.predict([flower])[0]]"),
        ("who_voted", f"return sorted(y_train[np.argsort({GAPS})[:k]])"),
        ("find_mistakes", "return [1, 6]"),
        ("whole_recipe", f"k = 3\nreturn {PIPELINE}.predict(x_test)"),
    ],
)
def test_an_answer_that_ignores_an_argument_earns_nothing(names, exercise, code):
    assert marked(NAME, names, exercise, code)[0].credit == 0


def test_the_visible_check_catches_a_loop_that_starts_at_one(names):
    code = "return [i for i in range(1, len(y_true)) if y_true[i] != y_pred[i]]"
    assert marked(NAME, names, "find_mistakes", code, hidden=False)[0].credit == 0


def test_class_numbers_are_shown_as_numbers(names):
    assert "should give `[2, 1, 1]`" in marked(NAME, names, "who_voted", "return [0] * k")[0].detail
