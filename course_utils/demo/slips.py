"""How simulated students go wrong: edits that turn a right answer into a typical mistake."""

import ast
import re
from dataclasses import dataclass

from ..course.master import Cell
from ..course.released_text import solutions_of, solved_source


@dataclass(frozen=True)
class Slip:
    """A typical mistake, made by writing `wrong` where the solution has `right`."""

    mistake: str  # the id that the check should give it; empty for a mistake that has no name
    rate: float  # the share of average students who make it; made up, like the students
    right: str
    wrong: str

    def applied_to(self, source: str) -> str:
        """Return the solution with the mistake in it."""
        return source.replace(self.right, self.wrong)


SCALER = "StandardScaler().fit_transform(X)"
SPLIT = "return train_test_split(X, y, test_size=test_size, random_state=seed)"
CROSS_VALIDATION = "1 - cross_val_score(model, X, y, cv=folds).mean()"
PIPELINE = "model = make_pipeline(StandardScaler(), KNeighborsClassifier(k))"

# By assignment, then by answer cell.
SLIPS = {
    "02_knn_classification": {
        "read_table": [Slip("index_in_features", 0.12, ", index_col=0", "")],
        "features_and_label": [
            Slip("label_in_features", 0.05, "table.drop(columns=label)", "table"),
            Slip("label_assumed_last", 0.05, "table.drop(columns=label)", "table.iloc[:, :-1]"),
            Slip("dropped_a_row", 0.05, "columns=label", "label"),
        ],
        "z_by_hand": [
            Slip("sample_std", 0.25, "len(weight_gaps)", "(len(weight_gaps) - 1)"),
            Slip("variance_for_std", 0.08, ") ** 0.5", ")"),
            Slip("sign_flipped", 0.04, "55 - weight_mean", "weight_mean - 55"),
        ],
        "scale_features": [
            Slip("sample_std", 0.12, SCALER, "(X - X.mean()) / X.std()"),
            Slip("not_scaled", 0.05, f"return {SCALER}", f"{SCALER}\n    return X"),
        ],
        "split_rows": [
            Slip(
                "split_order",
                0.08,
                SPLIT,
                "X_train, X_test, y_train, y_test = train_test_split(\n"
                "        X, y, test_size=test_size, random_state=seed\n    )\n"
                "    return X_train, y_train, X_test, y_test",
            ),
            Slip("train_size_for_test_size", 0.04, "test_size=test_size", "train_size=test_size"),
        ],
        "fit_and_predict": [
            Slip("k_ignored", 0.08, "Classifier(k)", "Classifier(n_neighbors=1)"),
            Slip("scored_on_training", 0.04, "predict(X_test)", "predict(X_train)"),
            Slip("print_for_return", 0.04, "return model.predict(X_test)", "print(model.predict(X_test))"),
        ],
        "matrix_by_hand": [Slip("transposed", 0.22, "[truly][called]", "[called][truly]")],
        "precision_and_recall": [
            Slip("recall_for_precision", 0.25, "44 / (15 + 44)", "44 / (44 + 9)"),
            Slip("precision_for_recall", 0.12, "44 / (9 + 44)", "44 / (44 + 15)"),
            Slip("other_class", 0.05, "44 / (15 + 44)", "59 / (59 + 9)"),
            Slip("decimal_comma", 0.04, "44 / (9 + 44)", "0,83"),
        ],
        "finish_report": [
            Slip("plain_mean_for_f1", 0.12, "2 * P * R / (P + R)", "(P + R) / 2"),
            Slip("", 0.06, "/ sum(supports)", "/ supports[0]"),
        ],
        "elbow_loop": [
            Slip("last_k_missed", 0.2, "max_k + 1", "max_k"),
            Slip("accuracy_for_error", 0.06, "!= y_test", "== y_test"),
            Slip("k_from_zero", 0.04, "range(1, max_k + 1)", "range(max_k)"),
            Slip("returned_early", 0.04, "    return rates", "        return rates"),
        ],
        "use_replay": [Slip("percent", 0.08, "small_k_error = 1 - ", "small_k_error = 100 - 100 * ")],
        "choose_k": [
            Slip("even_k", 0.08, "len(wrong) + 1, 2)", "len(wrong) + 1)"),
            Slip("limit_excluded", 0.08, "<= limit", "< limit"),
            Slip("argmin_as_k", 0.05, "return k", "return k - 1"),
        ],
        "leak_free_error": [
            Slip("scaled_before_split", 0.35, PIPELINE, f"X = {SCALER}\n    model = KNeighborsClassifier(k)"),
            Slip("not_scaled", 0.08, PIPELINE, "model = KNeighborsClassifier(k)"),
            Slip("accuracy_for_error", 0.08, CROSS_VALIDATION, CROSS_VALIDATION.removeprefix("1 - ")),
        ],
    }
}
GENERIC_RATE = 0.12


def slips_for(assignment: str, cell: Cell) -> list[Slip]:
    """Return the slips that fit the cell as it stands, since an instructor may have changed it."""
    source = solved_source(cell)
    listed = [slip for slip in SLIPS.get(assignment, {}).get(cell.id, []) if slip.right in source]
    return listed or _generic(cell, source)


def _generic(cell: Cell, source: str) -> list[Slip]:
    """Return a slip for a cell with none listed: a function prints its result, or one number is wrong.

    Neither slip can make a loop endless.
    """
    try:
        returns = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Return)]
    except SyntaxError:  # IPython's own syntax
        return []
    if returns:
        statement = ast.get_source_segment(source, max(returns, key=lambda node: node.lineno)) or "return"
        return [Slip("", GENERIC_RATE, statement, f"print({statement.removeprefix('return').strip()})")]
    found = re.search(r"^([^#\n]*?=[^#\n]*?(?<![\w.]))(\d+)", solutions_of(cell)[0], re.MULTILINE)
    return [Slip("", GENERIC_RATE, found[0], f"{found[1]}{int(found[2]) + 1}")] if found else []
