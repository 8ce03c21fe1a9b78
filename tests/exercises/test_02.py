"""02_knn_classification: the lesson's numbers, fair spellings, and mistakes as students make them."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix, precision_score, recall_score
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier

from course_utils.exercises.fitting import scaled_by_training
from course_utils.student.checks.forms import WrongForm
from course_utils.student.checks.json_values import pack_input, to_plain
from course_utils.student.knn import classified_data as data
from course_utils.student.knn.split_form import Split
from tests.answers import key_of, run_master, verdicts
from tests.conftest import ROOT
from tests.exercises.student_code import calls_of, clear_cut, marked

NAME = "02_knn_classification"
KNN = "KNeighborsClassifier(n_neighbors=k).fit(X_train, y_train)"
LOOP = "rates = []\nfor k in {}:\n    rates.append({})\nreturn rates"
ALL_K = "range(1, max_k + 1)"
FIRST_K = "for k in range(1, {}, 2):\n    if wrong[k - 1] <= {} + 2:\n        return k"
PIPELINE = "make_pipeline(StandardScaler(), KNeighborsClassifier(k))"


def run_on(source):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        patch.setenv("COURSE_DATA", str(source))
        return run_master(NAME)


@pytest.fixture(scope="module")
def real(real_data):
    return run_on(real_data)


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    return run_on(tmp_path_factory.mktemp("nothing") / "absent")


def prose():
    return " ".join(cell.source for cell in key_of(NAME).master.cells if cell.cell_type == "markdown")


@pytest.mark.slow
def test_the_demos_give_the_lessons_numbers(real):
    assert real["df"].shape == (1000, 11)
    assert real["scaler"].mean_[0] == pytest.approx(0.949682, abs=1e-6)
    assert real["z"] == pytest.approx(-0.123542, abs=1e-6)
    assert real["df_feat"].loc[0, "WTT"] == pytest.approx(-0.123542, abs=1e-6)
    assert real["matrix"].tolist() == [[233, 17], [24, 226]]
    assert real["leak_free_matrix"].tolist() == [[233, 17], [25, 225]]
    thousandths = [round(1000 * rate) for rate in real["error_rate"]]
    assert thousandths[:20] == [
        82,
        94,
        62,
        66,
        54,
        60,
        60,
        56,
        54,
        52,
        48,
        48,
        48,
        48,
        52,
        56,
        52,
        50,
        50,
        48,
    ]
    assert [k for k, rate in enumerate(thousandths, 1) if rate == min(thousandths)] == [24, 38, 40]
    assert len(thousandths) == 59
    twenty = KNeighborsClassifier(20).fit(real["X_train"], real["y_train"]).predict(real["X_test"])
    assert confusion_matrix(real["y_test"], twenty).tolist() == key_of("04_practice").numbers["matrix"]


@pytest.mark.slow
def test_the_prose_quotes_what_the_demos_give(real):
    y_test, pred, rates = real["y_test"], real["pred"], real["error_rate"]
    (a, b), (c, d) = confusion_matrix(y_test, pred)
    two = KNeighborsClassifier(2).fit(real["X_train"], real["y_train"])
    tied = two.predict_proba(real["X_test"])[:, 0] == 0.5
    assert not two.predict(real["X_test"])[tied].any()
    final_error = 1 - real["final_model"].score(real["raw_test"], y_test)
    quotes = [
        f"{real['y'].sum()} rows of each class",
        f"std of {real['df']['WTT'].std():.6f} where the scaler uses {real['scaler'].scale_[0]:.6f}",
        f"−{-real['scaled_features'][0, 0]:.6f} on the real file",
        f"{a} and {d} on the real file. Of the rest, {b} rows of class 0 were called 1, and {c} rows",
        f"({a} + {d}) / 500 = {np.mean(pred == y_test):.3f}",
        f"({b} + {c}) / 500 = {rates[0]:.3f}",
        f"{d} / ({b} + {d}) = {precision_score(y_test, pred):.3f}",
        f"{d} / ({c} + {d}) = {recall_score(y_test, pred):.3f}",
        f"from {rates[0]:.3f} at K = 1 to {rates[10]:.3f} at K = 11",
        f"between {min(rates[10:]):.3f} and {max(rates[10:]):.3f}",
        f"on {tied.sum()} test rows",
        f"{real['leak_free_matrix'][1, 0]} in place of {c}",
        f"K = 24 has an error of {rates[23]:.3f} and K = 11 has {rates[10]:.3f}",
        f"z would be −{-(real['wtt'][0] - real['mean']) / real['wtt'].std():.6f}",
        f"K = {real['final_k']}, with a test error of {final_error:.3f}",
        f"in {len(real['tumours'])} breast tumours",
    ]
    assert [quote for quote in quotes if quote not in prose()] == []


@pytest.mark.slow
def test_scaling_hardly_changes_the_score_as_the_prose_says(real):
    unscaled = KNeighborsClassifier(1).fit(real["raw_train"], real["y_train"])
    assert unscaled.score(real["raw_test"], real["y_test"]) == pytest.approx(0.92)


def test_the_notebook_shows_the_lessons_address_and_fix(stand_in):
    assert stand_in["url"] == data.URL
    assert "pd.read_csv(url, index_col=0)" in prose()


def test_on_the_stand_in_the_story_holds(stand_in):
    assert np.mean(stand_in["error_rate"][10:]) < stand_in["error_rate"][0] - 0.02


def test_the_replay_shows_the_answers_to_its_question(stand_in):
    replay = stand_in["elbow_replay"](*stand_in["tumour_parts"])

    def at(k):
        replay.controls["k"].value = k
        recall = re.search(r"true 1</th>.*?<td>([\d.]+)</td></tr>", replay.picture.value)[1]
        return float(re.search(r"test error is (0\.\d+)", replay.sentence)[1]), float(recall)

    assert [verdict.credit for verdict in verdicts(NAME, "use_replay", at(15)[0], at(59)[1])] == [1, 1]
    assert at(59)[1] < at(15)[1] - 0.1  # the rarer class is outvoted


def test_no_graded_input_has_a_tied_distance_or_vote():
    for X_train, X_test, y_train, k in calls_of(NAME, "fit_and_predict"):
        assert clear_cut(X_train, X_test, [k]) and k % 2 and len(set(y_train)) == 2
    for X_train, X_test, *_, max_k in calls_of(NAME, "elbow_loop"):
        assert clear_cut(X_train, X_test, range(1, max_k + 1))
    for X, y, folds, k in calls_of(NAME, "leak_free_error"):
        for train, held in StratifiedKFold(folds).split(X, y):
            assert clear_cut(*scaled_by_training(np.asarray(X)[train], np.asarray(X)[held]), [k])


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        ("read_table", "plums = pd.read_csv(StringIO(plum_text)).set_index('Unnamed: 0')"),
        ("read_boxplots", "clearest_feature = ' Radius'"),
        ("features_and_label", "return table.drop(label, axis=1).values, table[label].tolist()"),
        ("features_and_label", "y = table.pop(label)\nreturn [table, y]"),
        ("features_and_label", "return table[[c for c in table if c != label]], table[[label]]"),
        ("features_and_label", "return table[table.columns.difference([label])], table[label]"),
        ("z_by_hand", "weight_mean = 47; weight_std = 4.6; heaviest_z = 8 / 4.6"),
        ("z_by_hand", "weight_mean = np.int64(47); weight_std = np.sqrt(21.2); heaviest_z = 1.74"),
        ("scale_features", "return (X - X.mean()) / X.std(ddof=0)"),
        ("scale_features", "scaler.fit(X)\nprint('fitted')\nreturn pd.DataFrame(scaler.transform(X))"),
        ("scale_features", "return make_pipeline(StandardScaler()).fit_transform(X).round(4).tolist()"),
        ("split_rows", "return tuple(train_test_split(X, y, random_state=seed, test_size=test_size))"),
        (
            "split_rows",
            "return train_test_split(np.array(X), list(y), test_size=test_size, random_state=seed)",
        ),
        ("fit_and_predict", f"return list({KNN}.predict(X_test))"),
        ("fit_and_predict", f"return pd.Series({PIPELINE}.fit(X_train, y_train).predict(X_test))"),
        ("matrix_by_hand", "plum_matrix = np.array(((5, 3), (2, 4)))"),
        ("precision_and_recall", "spam_precision = 0.7458; spam_recall = 0.83"),
        ("finish_report", "faulty_f1 = 0.343; macro_recall = 0.625; weighted_recall = 0.885"),
        ("elbow_loop", LOOP.format(ALL_K, f"1 - {KNN}.score(X_test, y_test)")),
        ("elbow_loop", LOOP.format(ALL_K, f"1 - {PIPELINE}.fit(X_train, y_train).score(X_test, y_test)")),
        ("elbow_loop", f"return {{k: ({KNN}.predict(X_test) != y_test).mean() for k in {ALL_K}}}"),
        ("elbow_loop", LOOP.format(ALL_K, f"np.mean({KNN}.predict(X_test) != y_test.to_numpy())")),
        (
            "elbow_loop",
            LOOP.format(ALL_K, f"np.mean([p != y_test[i] for i, p in enumerate({KNN}.predict(X_test))])"),
        ),
        ("choose_k", "return [i + 1 for i, n in enumerate(wrong) if i % 2 == 0 and n - min(wrong) < 3][0]"),
        ("choose_k", "return 2 * np.where(np.array(wrong)[::2] <= min(wrong) + 2)[0][0] + 1"),
        ("leak_free_error", f"return np.mean(1 - cross_val_score({PIPELINE}, X, y, cv=folds))"),
        ("leak_free_error", f"return round(1 - sum(cross_val_score({PIPELINE}, X, y, cv=folds)) / folds, 3)"),
    ],
)
def test_a_fair_spelling_earns_full_marks(stand_in, exercise, code):
    assert {verdict.credit for verdict in marked(NAME, stand_in, exercise, code)} == {1}


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("exercise", "mistake", "code"),
    [
        ("read_table", "index_in_features", "plums = pd.read_csv(StringIO(plum_text))"),
        ("features_and_label", "label_in_features", "table.drop(columns=label)\nreturn table, table[label]"),
        ("features_and_label", "label_assumed_last", "return table[table.columns[:-1]], table[label]"),
        ("features_and_label", "dropped_a_row", "return table.drop(label), table[label]"),
        ("z_by_hand", "sample_std", "weight_std = pd.Series([41, 45, 46, 48, 55]).std()"),
        ("z_by_hand", "sample_std", "heaviest_z = 8 / 5.15"),
        ("z_by_hand", "variance_for_std", "weight_std = 21.2"),
        ("z_by_hand", "decimal_comma", "heaviest_z = 1,74"),
        ("scale_features", "sample_std", "return (X - X.mean()) / X.std()"),
        ("scale_features", "not_scaled", "StandardScaler().fit_transform(X)\nreturn X"),
        ("scale_features", "outside_scaler", "return StandardScaler().fit(df_feat).transform(X)"),
        ("scale_features", "print_for_return", "print(StandardScaler().fit_transform(X))"),
        ("split_rows", "other_split", "return train_test_split(X, y, test_size=test_size)"),
        ("split_rows", "other_split", "return train_test_split(X, y)"),
        ("split_rows", "other_split", "return train_test_split(X, y, random_state=seed)"),
        ("split_rows", "other_split", "return train_test_split(X, y, test_size=0.5, random_state=101)"),
        ("split_rows", "other_split", "return train_test_split(X, y, test_size=test_size, shuffle=False)"),
        (
            "split_rows",
            "split_order",
            "parts = train_test_split(X, y, test_size=test_size, random_state=seed)\n"
            "X_train, y_train, X_test, y_test = parts\n"
            "return X_train, X_test, y_train, y_test",
        ),
        (
            "fit_and_predict",
            "k_ignored",
            "return KNeighborsClassifier().fit(X_train, y_train).predict(X_test)",
        ),
        ("fit_and_predict", "k_ignored", f"k = 1\nreturn {KNN}.predict(X_test)"),
        ("fit_and_predict", "scored_on_training", f"return {KNN}.predict(X_train)"),
        ("fit_and_predict", "outside_model", f"{KNN}\nreturn knn.predict(X_test)"),
        ("matrix_by_hand", "transposed", "plum_matrix = [[5, 2], [3, 4]]"),
        ("precision_and_recall", "percent", "spam_precision = 100 * 44 / 59"),
        ("precision_and_recall", "percent", "spam_precision = 74.6"),
        ("use_replay", "accuracy_for_error", "small_k_error = 0.934"),
        ("precision_and_recall", "recall_for_precision", "spam_precision = 44 / 53"),
        ("precision_and_recall", "precision_for_recall", "spam_recall = 0.746"),
        ("precision_and_recall", "other_class", "spam_precision = 59 / 68"),
        ("finish_report", "plain_mean_for_f1", "faulty_f1 = 0.35"),
        ("finish_report", "macro_for_weighted", "weighted_recall = 0.625"),
        ("elbow_loop", "accuracy_for_error", LOOP.format(ALL_K, f"{KNN}.score(X_test, y_test)")),
        ("elbow_loop", "scored_on_training", LOOP.format(ALL_K, f"1 - {KNN}.score(X_train, y_train)")),
        ("elbow_loop", "last_k_missed", LOOP.format("range(1, max_k)", f"1 - {KNN}.score(X_test, y_test)")),
        ("elbow_loop", "k_from_zero", LOOP.format("range(max_k)", f"1 - {KNN}.score(X_test, y_test)")),
        ("elbow_loop", "outside_predictions", LOOP.format(ALL_K, "np.mean(pred_i != y_test)")),
        (
            "elbow_loop",
            "stale_predictions",
            f"k = 1\npred = {KNN}.predict(X_test)\n" + LOOP.format(ALL_K, "np.mean(pred != y_test)"),
        ),
        ("elbow_loop", "stale_predictions", f"k = max_k\nreturn [1 - {KNN}.score(X_test, y_test)] * k"),
        ("elbow_loop", "max_k_ignored", LOOP.format("range(1, 60)", f"1 - {KNN}.score(X_test, y_test)")),
        ("read_table", "counted_from_one", "plums = pd.read_csv(StringIO(plum_text), index_col=1)"),
        ("z_by_hand", "no_brackets", "heaviest_z = 55 - 47 / 21.2 ** 0.5"),
        ("matrix_by_hand", "class_1_first", "plum_matrix = [[4, 2], [3, 5]]"),
        ("precision_and_recall", "no_brackets", "spam_precision = 44 / 15 + 44"),
        ("precision_and_recall", "no_brackets", "spam_recall = 44 / 9 + 44"),
        ("finish_report", "precision_column", "macro_recall = (0.924 + 0.4) / 2"),
        ("finish_report", "divided_by_classes", "weighted_recall = (0.95 * 180 + 0.3 * 20) / 2"),
        ("use_replay", "scored_on_training", "small_k_error = 0.065"),
        ("choose_k", "limit_excluded", FIRST_K.format("len(wrong) + 1", "min(wrong) - 1")),
        ("choose_k", "best_of_odd_only", FIRST_K.format("len(wrong) + 1", "min(wrong[::2])")),
        ("use_replay", "percent", "large_k_recall = 75.6"),
        ("choose_k", "argmin_as_k", "return np.argmin(wrong)"),
        ("choose_k", "lowest_crowned", "return wrong.index(min(wrong)) + 1"),
        ("choose_k", "even_k", "return min(i + 1 for i, n in enumerate(wrong) if n <= min(wrong) + 2)"),
        (
            "leak_free_error",
            "accuracy_for_error",
            f"return cross_val_score({PIPELINE}, X, y, cv=folds).mean()",
        ),
        ("leak_free_error", "folds_ignored", f"return 1 - cross_val_score({PIPELINE}, X, y, cv=5).mean()"),
        (
            "leak_free_error",
            "not_scaled",
            "return 1 - cross_val_score(KNeighborsClassifier(k), X, y, cv=folds).mean()",
        ),
        (
            "leak_free_error",
            "scaled_before_split",
            "X = StandardScaler().fit_transform(X)\n"
            "return 1 - cross_val_score(KNeighborsClassifier(k), X, y, cv=folds).mean()",
        ),
    ],
)
def test_a_mistake_is_named(stand_in, exercise, mistake, code, hidden):
    found = marked(NAME, stand_in, exercise, code, hidden=hidden)
    assert {verdict.mistake for verdict in found} - {""} == {mistake}
    assert all(verdict.credit < 1 for verdict in found)


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        ("features_and_label", "return table.drop(columns='ripe'), table['ripe']"),
        ("split_rows", "return train_test_split(X, y, test_size=0.4, random_state=7)"),
        ("elbow_loop", LOOP.format("range(1, 5)", f"1 - {KNN}.score(X_test, y_test)")),
        ("leak_free_error", f"k = 3\nreturn 1 - cross_val_score({PIPELINE}, X, y, cv=folds).mean()"),
        ("leak_free_error", f"return 1 - cross_val_score({PIPELINE}, X, y, cv=3).mean()"),
    ],
)
def test_an_answer_fitted_to_the_examples_earns_nothing(stand_in, exercise, code):
    assert marked(NAME, stand_in, exercise, code)[0].credit == 0


@pytest.mark.parametrize(
    ("exercise", "code"),
    [
        ("features_and_label", "return table.drop(columns='ripe'), table['ripe']"),
        ("scale_features", "return pd.DataFrame(StandardScaler().fit_transform(X)).head()"),
        ("choose_k", FIRST_K.format("len(wrong)", "min(wrong)")),
        ("choose_k", "return wrong.index([n for n in wrong[::2] if n <= min(wrong) + 2][0]) + 1"),
    ],
)
def test_the_visible_check_catches_an_honest_slip(stand_in, exercise, code):
    assert marked(NAME, stand_in, exercise, code, hidden=False)[0].credit == 0


def test_a_digit_cut_off_and_a_british_spelling_are_explained(stand_in):
    assert "very close" in marked(NAME, stand_in, "precision_and_recall", "spam_precision = 0.745")[0].detail
    [british] = marked(NAME, stand_in, "fit_and_predict", "return KNeighborsClassifier(n_neighbours=k)")
    assert "American spelling" in british.message


def test_a_result_that_only_differs_in_size_is_told_so(stand_in):
    [short] = marked(NAME, stand_in, "scale_features", "return StandardScaler().fit_transform(X)[:5]")
    assert "5 rows and 2 columns, not a table of 6 rows" in short.detail


SPLIT_INPUTS = (np.arange(60.0).reshape(30, 2), np.arange(30) % 3, 0.3, 4)


def read_split(value):
    return Split().read(to_plain(value), pack_input(list(SPLIT_INPUTS)))


@given(st.integers(0, 10))
def test_a_split_reads_as_seeded_for_its_own_seed_only(seed):
    parts = train_test_split(*SPLIT_INPUTS[:2], test_size=0.3, random_state=seed)
    assert (read_split(parts)[-1] == "shuffled by the seed") == (seed == 4)
    assert read_split([*parts[:2], parts[2], parts[3] + 1])[-1] == "other rows"


@pytest.mark.slow
@given(
    st.lists(st.recursive(st.none() | st.floats() | st.text(max_size=2), st.lists), min_size=4, max_size=4)
)
def test_anything_else_is_a_wrong_form_or_another_split(value):
    try:
        assert read_split(value)[-1] != "shuffled by the seed"
    except WrongForm as problem:
        assert str(problem)
