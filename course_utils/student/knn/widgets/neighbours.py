"""Neighbours and votes for every K at once, under the course's two tie rules.

A tied distance goes to the earlier row, and a tied vote to the class with the lower number.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

# A non-negative float sorts as its bits do. Rounding off the last 22 leaves nine digits, so distances
# that are equal on paper come out equal; the row number then takes their place and settles the tie.
_SPARE_BITS = 22
_ROW = (1 << _SPARE_BITS) - 1
_PAIRS_AT_ONCE = 200_000


class Poll(NamedTuple):
    """The neighbours and votes of some queries. Every array is indexed [query, K - 1]."""

    rows: np.ndarray  # the K-th nearest training row
    distances: np.ndarray  # how far away it is
    tied_distance: np.ndarray  # whether the next row is just as far away
    votes: np.ndarray  # [query, K - 1, class]
    winners: np.ndarray
    tied_vote: np.ndarray


def poll(train: ArrayLike, classes: np.ndarray, queries: ArrayLike, max_k: int) -> Poll:
    """Ask the neighbours of each query, for K = 1 to `max_k`. Classes are numbered from 0."""
    keys = _sorted_keys(np.asarray(train, float), np.asarray(queries, float), max_k + 1)
    rows, squared = keys[:, :max_k] & _ROW, (keys & ~_ROW).view(float)
    tied_distance = (np.diff(squared, append=np.inf) == 0)[:, :max_k]
    # With classes on the first axis, the reductions below run over whole arrays and are much quicker.
    ballots = np.arange(classes.max() + 1)[:, None, None] == classes[rows]
    votes = ballots.cumsum(axis=2, dtype=np.min_scalar_type(max_k))
    leading = votes == votes.max(axis=0)
    return Poll(
        rows=rows,
        distances=np.sqrt(squared[:, :max_k]),
        tied_distance=tied_distance,
        votes=np.moveaxis(votes, 0, -1),
        winners=leading.argmax(axis=0),
        tied_vote=leading.sum(axis=0, dtype=np.uint8) > 1,
    )


def votes_at(train: np.ndarray, classes: np.ndarray, queries: np.ndarray, k: int) -> np.ndarray:
    """Return the votes for one K alone, indexed [query, class]."""
    voters = classes[_sorted_keys(train, queries, k) & _ROW]
    return np.column_stack([(voters == number).sum(axis=1) for number in range(classes.max() + 1)])


def vote_bounds(
    train: np.ndarray, classes: np.ndarray, queries: np.ndarray, k: int, radius: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the fewest and the most votes that each class can get within `radius` of each query."""
    distances = cdist(queries, train).astype(np.float32)
    ranked = np.sort(distances)
    last, runner_up = ranked[:, [k - 1]], ranked[:, [k]] if k < len(train) else np.inf
    # Moving by `radius` changes each distance by no more than that. The extra covers rounding.
    slack = np.float32(2.001 * radius)
    # Not a matrix product, which may wait longer than a frame for its threads.
    sure, possible = (
        np.column_stack([near[:, classes == number].sum(axis=1) for number in range(classes.max() + 1)])
        for near in (distances < runner_up - slack, distances <= last + slack)
    )
    least = np.maximum(sure, k - (possible.sum(axis=1, keepdims=True) - possible))
    return least, np.minimum(possible, k - (sure.sum(axis=1, keepdims=True) - sure))


def _sorted_keys(train: np.ndarray, queries: np.ndarray, count: int) -> np.ndarray:
    """Return each query's nearest rows in order, as keys that pack the squared distance and the row."""
    if len(train) > _ROW:
        raise ValueError(f"A widget takes at most {_ROW:,} training rows, not {len(train):,}.")
    count = min(count, len(train))
    nearest = np.empty((len(queries), count), np.int64)
    batch = max(1, _PAIRS_AT_ONCE // len(train))
    for start in range(0, len(queries), batch):
        keys = cdist(queries[start : start + batch], train, "sqeuclidean").view(np.int64)
        keys += _ROW // 2
        keys &= ~_ROW
        keys |= np.arange(len(train))
        keys.partition(count - 1)
        nearest[start : start + batch] = np.sort(keys[:, :count])
    return nearest
