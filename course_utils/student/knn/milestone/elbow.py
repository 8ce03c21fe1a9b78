"""The error of every K from one neighbour search a fold, instead of one for each K."""

from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

FOLDS = 5


def largest_k(training_rows: int) -> int:
    """Return how many rows are left to vote while the largest fold is held out."""
    return training_rows * (FOLDS - 1) // FOLDS


def cross_validated_errors(X: Any, y: Any, max_k: int) -> np.ndarray:
    """Return the mean error over stratified folds, for K = 1 to `max_k`.

    Each fold is scaled without its held-out rows.
    """
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    folds = StratifiedKFold(FOLDS).split(X, y)
    return np.mean(
        [held_out_errors(X[kept], y[kept], X[held], y[held], max_k) for kept, held in folds], axis=0
    )


def held_out_errors(X_kept: Any, y_kept: Any, X_held: Any, y_held: Any, max_k: int) -> np.ndarray:
    """Return the error on the held-out rows, for K = 1 to `max_k`.

    The K nearest rows begin with the K − 1 nearest, so each K only adds one vote to a running count.
    """
    ruler = StandardScaler().fit(X_kept)
    # Left alone, the search orders equally distant rows differently for each `max_k`. One more feature
    # moves each row a hair farther off than the row before it.
    hair = np.sqrt(np.arange(len(y_kept)) * 1e-11)
    search = NearestNeighbors(n_neighbors=max_k).fit(np.c_[ruler.transform(X_kept), hair])
    nearest = search.kneighbors(np.c_[ruler.transform(X_held), np.zeros(len(y_held))], return_distance=False)
    classes, codes = np.unique(np.concatenate([y_kept, y_held]), return_inverse=True)
    voters, truth = codes[: len(y_kept)], codes[len(y_kept) :]
    votes = np.zeros((len(truth), len(classes)), dtype=np.int32)
    every_row = np.arange(len(truth))
    errors = np.empty(max_k)
    for rank in range(max_k):
        votes[every_row, voters[nearest[:, rank]]] += 1
        errors[rank] = np.mean(votes.argmax(axis=1) != truth)  # a tied vote goes to the smaller class
    return errors
