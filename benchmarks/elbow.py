"""Time the milestone's elbow beside the loop that refits for every K, and compare their errors.

Both scale inside each fold, and both use the same rows and threads. On the large table only the first
of the five folds is run, to keep the refit loop to a minute or two.

    python benchmarks/elbow.py [--all-folds] [--rows N]
"""

import argparse
import os
import sys
import time
from collections.abc import Callable

import numpy as np
from sklearn.datasets import make_classification
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from course_utils.student.knn.milestone.elbow import FOLDS, held_out_errors

MAX_K = 59
FEATURES = 20
SMALL_ROWS = 1_000

Method = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int], np.ndarray]


def refit_loop(
    X_kept: np.ndarray, y_kept: np.ndarray, X_held: np.ndarray, y_held: np.ndarray, max_k: int
) -> np.ndarray:
    """Scaled once a fold rather than once a K, which is the loop at its best."""
    scaler = StandardScaler().fit(X_kept)
    kept, held = scaler.transform(X_kept), scaler.transform(X_held)
    models = (KNeighborsClassifier(k).fit(kept, y_kept) for k in range(1, max_k + 1))
    return np.array([np.mean(model.predict(held) != y_held) for model in models])


def timed(method: Method, X: np.ndarray, y: np.ndarray, folds: int) -> tuple[float, np.ndarray]:
    method(X[:200], y[:200], X[200:250], y[200:250], 2)  # starts the thread pool
    splits = list(StratifiedKFold(FOLDS).split(X, y))[:folds]
    start = time.perf_counter()
    errors = [method(X[kept], y[kept], X[held], y[held], MAX_K) for kept, held in splits]
    return time.perf_counter() - start, np.mean(errors, axis=0)


def compare(rows: int, folds: int) -> bool:
    """Print one row of the table. Returns whether all the errors are equal."""
    X, y = make_classification(rows, FEATURES, n_informative=8, n_classes=3, random_state=0)
    fast_seconds, fast = timed(held_out_errors, X, y, folds)
    loop_seconds, loop = timed(refit_loop, X, y, folds)
    speed_up, equal = loop_seconds / fast_seconds, int(np.sum(fast == loop))
    print(
        f"| {rows:,} × {FEATURES} | {folds} of {FOLDS} | {loop_seconds:.2f} s | {fast_seconds:.3f} s "
        f"| {speed_up:.0f}× | {equal} of {MAX_K} |",
        flush=True,
    )
    return equal == MAX_K


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=50_000, help="the size of the large table")
    parser.add_argument("--all-folds", action="store_true", help="run all five folds of the large table")
    options = parser.parse_args()
    print(
        f"K = 1 to {MAX_K}; {os.cpu_count()} cores; "
        f"OMP_NUM_THREADS={os.environ.get('OMP_NUM_THREADS', 'unset')}\n"
    )
    print("| Rows × features | Folds | Refit loop | One search | Speed-up | Equal errors |")
    print("|---|---|---:|---:|---:|---:|")
    small_agrees = compare(SMALL_ROWS, FOLDS)
    large_agrees = compare(options.rows, FOLDS if options.all_folds else 1)
    if not (small_agrees and large_agrees):
        sys.exit("The two methods gave different errors.")


if __name__ == "__main__":
    main()
