"""The milestone: fair spellings, named mistakes, and the cells that use a team's own file."""

import json
import warnings
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from sklearn.datasets import load_wine

from course_utils.course.master import Role
from course_utils.course.released_text import released_source
from course_utils.student.checks.verdict import Outcome
from tests.answers import key_of, verdicts
from tests.conftest import REAL_DATA, needs

NAME = "06_project_milestone"
IMPORTS = """
from sklearn.metrics import accuracy_score
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import Pipeline
"""
SPLIT = "train_test_split(X, y, test_size=0.25, random_state=42, stratify=y)"
HEADS = {
    "features": "table, target",
    "split": "X, y",
    "scale": "X, y",
    "model": "k",
    "elbow": "X, y, ks",
    "choose": "ks, errors, tolerance",
    "predict": "X, test, y, k",
    "evaluate": "y, pred",
}

FAIR = [
    ("features", "y = table.pop(target); return table, y"),
    ("features", "return table.drop(target, axis=1).values, table[target].tolist()"),
    ("features", "return [table[[c for c in table if c != target]], table[[target]]]"),
    ("split", "return tuple(train_test_split(X, y, train_size=0.75, stratify=y, random_state=42))"),
    ("split", "return split_rows(np.array(X), list(y))"),
    ("scale", f"a, b, c, d = {SPLIT}; s = StandardScaler(); return s.fit_transform(a), s.transform(b), c, d"),
    (
        "scale",
        "a, b, c, d = split_rows(X, y)\n"
        "m, s = a.mean(axis=0), a.std(axis=0, ddof=0)\n"
        "return (a - m) / s, (b - m) / s, c, d",
    ),
    (
        "scale",
        "a, b, c, d = split_and_scale(X, y); return pd.DataFrame(a, columns=X.columns), b, c.values, d",
    ),
    ("model", "return Pipeline([('s', StandardScaler()), ('knn', KNeighborsClassifier(k))])"),
    ("elbow", "return np.array([np.mean(1 - cross_val_score(make_model(k), X, y)) for k in ks])"),
    ("elbow", "return {k: round(1 - cross_val_score(make_model(k), X, y, cv=5).mean(), 3) for k in ks}"),
    ("elbow", "return [np.mean(cross_val_predict(make_model(k), X, y, cv=5) != y) for k in ks]"),
    (
        "elbow",
        "grid = GridSearchCV(make_model(1), {'kneighborsclassifier__n_neighbors': ks}).fit(X, y)\n"
        "return 1 - grid.cv_results_['mean_test_score']",
    ),
    ("choose", "return ks[np.argmax(np.array(errors) <= min(errors) + tolerance)]"),
    ("choose", "return [k for k, e in zip(ks, errors) if e - min(errors) <= tolerance][0]"),
    ("predict", "m = make_model(k); m.fit(X, y); print('done'); return list(m.predict(test))"),
    (
        "predict",
        "s = StandardScaler()\n"
        "return KNeighborsClassifier(k).fit(s.fit_transform(X), y).predict(s.transform(test))",
    ),
    ("evaluate", "return pd.DataFrame(confusion_matrix(y, pred)), 1 - accuracy_score(y, pred)"),
    ("evaluate", "m = confusion_matrix(y, pred); return m.tolist(), 1 - np.trace(m) / m.sum()"),
]

WRONG = [
    ("features", "label_in_features", "table.drop(columns=target); return table, table[target]"),
    ("features", "target_by_position", "return table.iloc[:, :-1].values, table.iloc[:, -1].values"),
    ("features", "target_first", "return table[target], table.drop(columns=target)"),
    ("features", "dropped_a_row", "return table.drop(columns='target'), table['target']"),
    (
        "split",
        "percent_for_share",
        "return train_test_split(X, y, test_size=25, random_state=42, stratify=y)",
    ),
    ("split", "stratify_true", "return train_test_split(X, y, random_state=42, stratify=True)"),
    ("model", "steps_in_a_list", "return make_pipeline([StandardScaler(), KNeighborsClassifier(k)])"),
    (
        "evaluate",
        "series_by_position",
        "return confusion_matrix(y, pred), np.mean([y[i] != pred[i] for i in range(len(y))])",
    ),
    ("split", "not_stratified", "return train_test_split(X, y, random_state=42)"),
    ("split", "other_split", "np.random.seed(3); return train_test_split(X, y, test_size=0.25, stratify=y)"),
    ("split", "other_split", "return train_test_split(X, y, test_size=0.5, random_state=101)"),
    ("split", "split_order", f"a, b, c, d = {SPLIT}; return a, c, b, d"),
    ("split", "print_for_return", f"print({SPLIT})"),
    ("scale", "scaled_before_split", "return split_rows(StandardScaler().fit_transform(X), y)"),
    (
        "scale",
        "scaled_before_split",
        f"a, b, c, d = {SPLIT}\ns = StandardScaler().fit(X)\nreturn s.transform(a), s.transform(b), c, d",
    ),
    (
        "scale",
        "scaler_refitted",
        f"a, b, c, d = {SPLIT}\ns = StandardScaler()\nreturn s.fit_transform(a), s.fit_transform(b), c, d",
    ),
    ("scale", "not_scaled", f"a, b, c, d = {SPLIT}; StandardScaler().fit(a).transform(b); return a, b, c, d"),
    (
        "scale",
        "sample_std",
        f"a, b, c, d = {SPLIT}; return (a - a.mean()) / a.std(), (b - a.mean()) / a.std(), c, d",
    ),
    ("model", "not_scaled", "return make_pipeline(KNeighborsClassifier(k))"),
    ("model", "k_ignored", "return make_pipeline(StandardScaler(), KNeighborsClassifier())"),
    (
        "elbow",
        "scaled_before_split",
        "Z = StandardScaler().fit_transform(X)\n"
        "return [1 - cross_val_score(KNeighborsClassifier(k), Z, y).mean() for k in ks]",
    ),
    ("elbow", "not_scaled", "return [1 - cross_val_score(KNeighborsClassifier(k), X, y).mean() for k in ks]"),
    ("elbow", "accuracy_for_error", "return [cross_val_score(make_model(k), X, y).mean() for k in ks]"),
    ("elbow", "scored_on_training", "return [1 - make_model(k).fit(X, y).score(X, y) for k in ks]"),
    ("scale", "other_split", "np.random.seed(3); a, b, c, d = train_test_split(X, y); return a, b, c, d"),
    ("model", "step_not_made", "return make_pipeline(StandardScaler, KNeighborsClassifier(k))"),
    ("choose", "limit_left_out", "return min(k for k, e in zip(ks, errors) if e < min(errors) + tolerance)"),
    ("choose", "argmin_as_k", "return errors.index(min(errors))"),
    ("choose", "chased_minimum", "return min(zip(errors, ks))[1]"),
    (
        "predict",
        "scaled_before_split",
        "s = StandardScaler().fit(np.vstack([X, test]))\n"
        "return KNeighborsClassifier(k).fit(s.transform(X), y).predict(s.transform(test))",
    ),
    (
        "predict",
        "scaler_refitted",
        "z = StandardScaler().fit_transform\nreturn KNeighborsClassifier(k).fit(z(X), y).predict(z(test))",
    ),
    ("predict", "not_scaled", "return KNeighborsClassifier(k).fit(X, y).predict(test)"),
    ("evaluate", "transposed", "return confusion_matrix(pred, y), np.mean(pred != y)"),
    ("evaluate", "accuracy_for_error", "return confusion_matrix(y, pred), np.mean(pred == y)"),
]


@cache
def solutions():
    namespace = {}
    exec(IMPORTS, namespace)
    for cell in key_of(NAME).master.cells:
        if cell.role in (Role.GIVEN, Role.ANSWER):
            exec(cell.source, namespace)
    return namespace


def verdict_on(exercise, body, hidden=True):
    namespace = dict(solutions())
    exec(f"def answer({HEADS[exercise]}):\n    " + body.strip().replace("\n", "\n    "), namespace)
    return verdicts(NAME, exercise, namespace["answer"], hidden=hidden)[0]


@pytest.mark.parametrize(("exercise", "body"), FAIR)
def test_a_fair_spelling_earns_full_marks(exercise, body):
    assert verdict_on(exercise, body).credit == 1


@pytest.mark.parametrize(("exercise", "mistake", "body"), WRONG)
def test_a_mistake_is_named_and_only_the_page_s_order_earns_half(exercise, mistake, body):
    verdict = verdict_on(exercise, body)
    assert (verdict.mistake, verdict.credit) == (mistake, 0.5 if mistake == "scaled_before_split" else 0)


@pytest.mark.parametrize(
    ("exercise", "body"),
    [
        ("split", "return 'another split'"),
        ("split", f"return {SPLIT} if len(X) == 12 else train_test_split(X, y, random_state=1)"),
        ("choose", "return {1: {6: 5, 3: 6}.get(len(ks)), 2: 8, 3: 3}.get(ks[0])"),
    ],
)
def test_hidden_inputs_catch_an_answer_that_fits_only_the_examples(exercise, body):
    verdict = verdict_on(exercise, body)
    assert verdict.outcome is not Outcome.RIGHT and verdict.credit == 0


@pytest.mark.parametrize(
    ("exercise", "body"),
    [
        ("choose", "return next(k for k, e in list(zip(ks, errors))[1:] if e <= min(errors) + tolerance)"),
        ("evaluate", "m = confusion_matrix(y, pred); return m, (m[0, 1] + m[1, 0]) / m.sum()"),
    ],
)
def test_the_visible_check_catches_an_honest_slip(exercise, body):
    assert verdict_on(exercise, body, hidden=False).credit == 0


@pytest.fixture
def run_all(tmp_path, monkeypatch, capsys):
    """Run the notebook in an empty folder, with some text replaced. Gives what each own-data cell printed."""
    master = key_of(NAME).master
    matplotlib.use("Agg")

    def run(edits=(), solved=True):
        namespace, printed = {}, []
        warnings.simplefilter("error")  # pytest puts the filters back
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        for cell in master.cells:
            if cell.cell_type != "code" or cell.role is Role.DEMO:
                continue
            source = cell.source if solved and cell.role is Role.ANSWER else released_source(master, cell)
            for old, new in edits:
                source = source.replace(old, new)
            monkeypatch.chdir(master.path.parent if cell.role is Role.SETUP else tmp_path)
            exec(source, namespace)
            output = " ".join(capsys.readouterr().out.split())
            printed += [output] * (cell.role is Role.OWN_DATA)
            pyplot.close("all")
        return printed, namespace

    monkeypatch.chdir(tmp_path)
    return run


def team_file(rows=slice(None)):
    wines = load_wine(as_frame=True).frame.iloc[rows].rename(columns={"target": "Grower"})
    wines.to_csv("wines.csv", sep=";", decimal=",", index=False)
    return [('data_file=""', 'data_file="/content/wines.csv"'), ('target=""', 'target="grower"')]


def saved(name="knn_results.json"):
    return json.loads(Path(name).read_text())


def test_untouched_it_shows_the_check_up_and_the_elbow_and_asks_for_the_exercises(run_all):
    printed, _ = run_all(solved=False)
    assert all(text.startswith("===== BUNDLED EXAMPLE") for text in printed)
    assert "Warning" not in printed[0]
    assert "Ready for KNN" in printed[0] and "59: 0.0681" in printed[2]
    assert "Exercise 7: the final predictions" in printed[-1]
    assert not Path("knn_results.json").exists()


@pytest.mark.slow
def test_the_example_gives_the_numbers_in_the_model_answers(run_all):
    run_all()
    results = saved()
    assert (results["is_example"], results["chosen_k"]) == (True, 5)
    assert results["confusion_matrix"] == [[87, 3], [4, 49]]
    assert (round(results["cv_errors"][4], 4), round(results["baseline_error"], 3)) == (0.0541, 0.371)


@pytest.mark.slow
def test_a_team_s_results_are_labelled_saved_and_equal_to_their_own_loop(run_all):
    printed, names = run_all([*team_file(), ('team_name = ""', 'team_name = "Simulated"')])
    assert all(text.startswith("===== TEAM'S FILE: wines.csv") for text in printed)
    results = saved()
    assert (results["format_version"], results["team"], results["is_example"]) == (1, "Simulated", False)
    assert results["k_values"] == list(range(1, 60))
    loop = names["cv_errors"](names["X_train"], names["y_train"], [1, 2, 30, 59])
    np.testing.assert_allclose(np.take(results["cv_errors"], [0, 1, 29, 58]), loop)
    final = names["make_model"](results["chosen_k"]).fit(names["X_train"], names["y_train"])
    assert results["test_error"] == pytest.approx(1 - final.score(names["X_test"], names["y_test"]))

    run_all()
    assert saved() == results and saved("knn_results_example.json")["is_example"]


@pytest.mark.parametrize("pieces", ["X.values, y.tolist()", "X, y.to_frame()"])
@pytest.mark.slow
def test_any_accepted_form_of_features_and_target_reaches_the_report(run_all, pieces):
    answer = f"""
def features_and_target(table, target):
    X, y = table.drop(columns=target), table[target]
    return {pieces}


def split_rows(X, y):
    return train_test_split(X.values, y.values, random_state=42, stratify=y)

"""
    run_all([("# Your table: split and scale", answer)])
    assert saved()["confusion_matrix"] == [[87, 3], [4, 49]]


@pytest.mark.slow
def test_an_even_k_with_two_classes_gets_a_note_and_is_kept(run_all):
    printed, _ = run_all([("our_k = None", "our_k = 6")])
    assert "an even K can tie" in printed[4] and saved()["chosen_k"] == 6


@pytest.mark.slow
def test_k_above_the_training_size_is_explained(run_all):
    printed, _ = run_all([*team_file(slice(50, 70)), ("our_k = None", "our_k = 21")])
    assert "the curve stops at K = 12" in printed[2]
    assert "above the training size: only 15 rows" in printed[4]
    assert not Path("knn_results.json").exists()


@pytest.mark.slow
def test_a_function_with_a_mistake_runs_but_the_marker_is_told(run_all):
    printed, _ = run_all([("confusion_matrix(y_test, pred),", "confusion_matrix(pred, y_test),")])
    assert "does not pass its check" in printed[-1] and "differ from scikit-learn's" in printed[-1]
    assert saved()["confusion_matrix"] == [[87, 3], [4, 49]]


@pytest.mark.slow
def test_results_that_a_new_k_or_table_leaves_behind_are_pointed_out(run_all, capsys):
    printed, names = run_all(team_file())
    assert "differ" not in printed[-1] and "holds the results" not in "".join(printed)
    k = saved()["chosen_k"]
    names["project"].choose(k)
    names["open_project"]("wines.csv", "Grower")
    assert "holds the results" not in capsys.readouterr().out
    names["project"].choose(k + 2)
    assert f"holds the results for K = {k}" in capsys.readouterr().out
    names["open_project"]("wines.csv", "Grower", leave_out=["hue"])
    assert "holds the results for an earlier table" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "target", "rows"),
    [
        ("titanic.csv", "survived", 891),
        ("loan.csv", "Loan_Status", 588),
        ("pima.csv", "Outcome", 768),
        ("ecoli.data", "column 9", 336),
        ("ljubljana.csv", "column 10", 286),
    ],
)
def test_a_real_table_needs_only_its_name_and_target(run_all, name, target, rows):
    path = REAL_DATA.parent / "tables" / name
    needs(path.is_file(), f"{name} is absent: put it in tables/ beside the file that COURSE_DATA names")
    printed, _ = run_all([('data_file=""', f"data_file={str(path)!r}"), ('target=""', f"target={target!r}")])
    results = saved()
    assert results["training_rows"] + results["test_rows"] == rows and "differ from" not in printed[-1]
    assert 0.05 < results["test_error"] < 0.35 and "Your errors for K" in printed[3]


def test_without_the_file_every_cell_says_so(run_all):
    printed, _ = run_all([('data_file=""', 'data_file="/content/gone.csv"')])
    assert "STOP: There is no file" in printed[0] and all("not ready" in text for text in printed[1:])
