"""A team's table on its way through the five steps."""

import hashlib
from dataclasses import asdict, dataclass, field
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ...tables.messages import some
from ...words import counted
from .advice import Finding
from .elbow import FOLDS, cross_validated_errors, largest_k
from .pictures import draw_elbow, draw_matrix
from .printing import say
from .repairs import Repairs
from .results_file import FILE, out_of_date, save_results
from .split import SEED, TEST_SHARE, split_positions

MAX_K = 500


@dataclass
class Project:
    """A team's table and all that depends on it, so that a new table starts with nothing left over."""

    file_name: str  # "" for the bundled example
    rows: pd.DataFrame | None = field(default=None, repr=False)  # None until KNN can run on them
    target: str = ""
    repairs: Repairs = field(default_factory=Repairs, repr=False)
    warnings: list[Finding] = field(default_factory=list, repr=False)
    errors: list[float] = field(default_factory=list, repr=False)
    k: int | None = None

    @property
    def source(self) -> str:
        """Where the table came from, as a heading says it."""
        return f"TEAM'S FILE: {self.file_name}" if self.file_name else "BUNDLED EXAMPLE, not the team's file"

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the rows, which a student's function may change."""
        assert self.rows is not None
        return self.rows.reset_index(drop=True).copy()

    @property
    def k_values(self) -> list[int]:
        """The values of K that the curve covers."""
        return list(range(1, len(self.errors) + 1))

    @property
    def two_rows(self) -> float:
        """What two training rows add to the error; a hair more, so that exactly two count as within it."""
        return 2.000001 / len(self._training)

    def announce(self) -> bool:
        """Print where the data came from, and return whether there is a table to work on."""
        print(f"===== {self.source} =====")
        if self.rows is None:
            say('Your table is not ready. Do what the cell in "Your table" says, and run it again.')
        return self.rows is not None

    def show_elbow(self, max_k: int = 59) -> None:
        """Work out, draw and list the cross-validated error of K = 1 to `max_k` on the training rows."""
        if not self.announce():
            return
        if not _is_whole(max_k) or max_k > MAX_K:
            say(f"max_k must be a whole number from 1 to {MAX_K}.")
            return
        if max_k > (most := largest_k(len(self._training))):
            max_k = most
            say(
                "K cannot be above the number of rows that vote. "
                f"You have {len(self._training)} training rows, "
                f"and {most} while a fold is held out, so the curve stops at K = {most}."
            )
        features = self._training.drop(columns=self.target)
        self.errors = cross_validated_errors(features, self._training[self.target], int(max_k)).tolist()
        self.k = None
        draw_elbow(self.errors, self.two_rows, self.source)
        print(f"K and its error, over {FOLDS} folds of {len(self._training):,} training rows:")
        entries = [f"{k:>3}: {error:.4f}" for k, error in enumerate(self.errors, 1)]
        for start in range(0, len(entries), 7):
            print(" ".join(entries[start : start + 7]))
        lowest = int(np.argmin(np.round(self.errors, 12)))
        say(
            f"The lowest is {self.errors[lowest]:.4f}, at K = {lowest + 1}. "
            f"Two rows are worth {self.two_rows:.4f}."
        )

    def choose(self, k: Any) -> None:
        """Settle on a K from the curve."""
        self.k = None
        if not self.has_curve():
            return
        if not _is_whole(k):
            say(f"K must be a whole number, 1 or more, without quotes. I found {k!r}.")
        elif k > len(self.errors):
            size = len(self._training)
            cause = f"the training size: only {size:,} rows can vote" if k > size else "the end of the curve"
            say(f"K = {k} is above {cause}. Choose a K from 1 to {len(self.errors)}.")
        else:
            self.k = int(k)
            say(f"Chosen: K = {self.k}, with a cross-validated error of {self.errors[self.k - 1]:.4f}.")
            for note in self._notes_on(self.k):
                say(note, "Note: ")
            if stale := self.stale_results():
                say(stale, "Note: ")

    def has_curve(self) -> bool:
        """Whether the elbow has been drawn. If not, print what to do."""
        if not self.errors:
            say("Run the cell that draws the elbow first, then this one.")
        return bool(self.errors)

    def has_k(self) -> bool:
        """Whether K has been chosen. If not, print what to do."""
        if self.k is None:
            say('Run the cell that chooses K, in "Choose K", first. Then run this one.')
        return self.k is not None

    def report(self, matrix: Any, test_error: Any, y_test: Any, team_name: str = "") -> None:
        """Show the final results, and save them for week 6."""
        assert self.k is not None
        truth, pred = self._final_predictions()
        classes = np.union1d(truth, pred).tolist()
        given = (matrix, test_error, y_test)
        matrix, test_error = confusion_matrix(truth, pred), float(np.mean(truth != pred))
        if not all(map(_is_alike, given, (matrix, test_error, truth))):
            say(
                "your functions' results differ from scikit-learn's, which are the ones shown and saved "
                "below. Look again at any check that does not say Right. If they all do, the cause is "
                "rows that are equally far away.",
                "Warning: ",
            )
        commonest = self._training[self.target].mode()[0]
        baseline = float(np.mean(truth != commonest))
        draw_matrix(matrix, classes, self.k, self.source)
        say(f"K = {self.k}. Cross-validated error {self.errors[self.k - 1]:.4f}.")
        say(
            f"Test error {test_error:.4f}: "
            f"{round(test_error * len(truth)):,} of {counted(len(truth), 'row')} wrong."
        )
        say(f'Always answering "{commonest}" would have a test error of {baseline:.4f}.')
        for warning in self.warnings:
            say(warning.problem, "Warning: ")
        results = {
            "team": str(team_name),
            "is_example": not self.file_name,
            "file": self.file_name,
            "target": self.target,
            "features": [name for name in self._training if name != self.target],
            "fingerprint": self._fingerprint,
            "repairs": asdict(self.repairs),
            "split": {"test_size": TEST_SHARE, "random_state": SEED, "stratified": True, "folds": FOLDS},
            "training_rows": len(self._training),
            "test_rows": len(truth),
            "k_values": self.k_values,
            "cv_errors": self.errors,
            "chosen_k": self.k,
            "test_error": test_error,
            "baseline_error": baseline,
            "classes": classes,
            "confusion_matrix": matrix.tolist(),
        }
        try:
            path = save_results(results)
        except OSError as error:
            say(
                f"{FILE} could not be saved ({error.strerror}). "
                "Move the notebook to a folder that you can write in."
            )
        else:
            kept = "" if path == FILE else f" Your team's results in {FILE} are untouched."
            say(f"Saved for week 6 in {path}.{kept}")

    def stale_results(self) -> str:
        """Return a notice if the saved results are for another table or K, or else ""."""
        return out_of_date(self._fingerprint, self.k, not self.file_name)

    @cached_property
    def _fingerprint(self) -> str:
        return hashlib.sha256(pd.util.hash_pandas_object(self.table).to_numpy().tobytes()).hexdigest()[:16]

    @cached_property
    def _training(self) -> pd.DataFrame:
        table = self.table
        return table.iloc[split_positions(table[self.target])[0]]

    def _final_predictions(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the true and the predicted classes of the test rows.

        They are worked out here, so that a student's slip is never saved for week 6.
        """
        features = self.table
        labels = features.pop(self.target).to_numpy()
        training, test = split_positions(labels)
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(self.k))
        return labels[test], model.fit(features.iloc[training], labels[training]).predict(features.iloc[test])

    def _notes_on(self, k: int) -> list[str]:
        sizes = self._training[self.target].value_counts().sort_index()
        outvoted = [f'"{label}"' for label, size in sizes.items() if k > 2 * size]
        notes = []
        if len(sizes) == 2 and k % 2 == 0:
            notes.append(
                f'with two classes an even K can tie, and every tie goes to "{sizes.index[0]}". '
                "That costs you no marks, but an odd K next to it avoids ties."
            )
        if outvoted:
            notes.append(
                f"this K is more than twice the number of training rows of {some(outvoted)}, which can "
                "never hold a majority."
            )
        if k == len(self.errors) < largest_k(len(self._training)):
            notes.append(
                "this is where the curve ends. If it is still falling, draw it again with a larger max_k."
            )
        return notes


def _is_whole(number: Any) -> bool:
    return (
        isinstance(number, Real) and not isinstance(number, bool) and float(number) >= 1 and number % 1 == 0
    )


def _is_alike(given: Any, expected: Any) -> bool:
    """Whether two results hold the same values, in any container, and rounded or not."""
    given, expected = np.ravel(np.asarray(given, dtype=object)).tolist(), np.ravel(expected).tolist()
    return len(given) == len(expected) and all(
        a == b or (isinstance(a, Real) and isinstance(b, Real) and abs(float(a) - float(b)) < 0.0051)
        for a, b in zip(given, expected, strict=True)
    )
