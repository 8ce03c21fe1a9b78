"""The tables of 07_when_knn_fails. `RandomState` gives the same numbers in every version of NumPy."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale

from ..tumours import load_tumours

PLANTS = ("clover", "daisy")
FIELD = (12, 8)  # metres east, metres north
FIELD_AXES = ("metres east", "metres north")
MARGIN = 2  # blank pixels round each digit, so that a shift loses no ink
STREET_AXES = ("blocks east of the new house", "blocks north")
TREE_AXES = ("age (years)", "height (m)")


def true_border(east: np.ndarray) -> np.ndarray:
    """Return how far north a daisy becomes likelier than a clover."""
    return 4 + 1.8 * np.cos(east * np.pi / 3)


def meadow(seed: int, rows: int = 200) -> tuple[np.ndarray, np.ndarray]:
    """Return where some made-up plants grow, and their labels: 0 for clover, 1 for daisy."""
    random = np.random.RandomState(seed)
    spots = random.uniform(0, FIELD, (4 * rows, 2))
    daisy_chance = 1 / (1 + np.exp(1.6 * (true_border(spots[:, 0]) - spots[:, 1])))
    labels = (random.uniform(size=len(spots)) < daisy_chance).astype(int)
    # Half of each, or at a large K the commoner plant would win nearly everywhere.
    kept = np.sort([np.flatnonzero(labels == label)[: rows // 2] for label in (0, 1)], axis=None)
    return spots[kept], labels[kept]


def noisy_irises(columns: int) -> tuple[np.ndarray, np.ndarray]:
    """Return Anderson's irises with `columns` of random numbers added, as z-scores, and their species."""
    iris = load_iris()
    # Drawn a column at a time, so that more noise keeps the noise that there was.
    noise = np.random.RandomState(0).normal(size=(columns, len(iris.data))).T
    return scale(np.hstack([iris.data, noise])), iris.target_names[iris.target]


def digits() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return 1000 training images, 300 test images, and the labels of each.

    From Optical Recognition of Handwritten Digits, by Alpaydin and Kaynak.
    """
    source = load_digits()
    images = np.pad(source.images.astype(int), [(0, 0), (MARGIN, MARGIN), (MARGIN, MARGIN)])
    train, test = np.split(np.random.RandomState(0).permutation(len(images))[:1300], [1000])
    return images[train], images[test], source.target[train], source.target[test]


def houses() -> pd.DataFrame:
    """Return seven made-up houses, in blocks from a new one, and how each household gets to work."""
    return pd.DataFrame(
        {
            "east": [2, -3, 4, 0, -6, 8, -7],
            "north": [0, 2, 3, -6, 4, -1, -5],
            "travel": ["bike", "bus", "bus", "bike", "bus", "bike", "bus"],
        },
        index=list("ABCDEFG"),
    )


def tumour_split() -> list[pd.DataFrame | pd.Series]:
    """Return `X_train, X_test, y_train, y_test` of the tumours, unscaled, with 200 test rows."""
    table = load_tumours()
    X, y = table.drop(columns="malignant"), table["malignant"]
    return list(train_test_split(X, y, test_size=200, random_state=0, stratify=y))


def true_height(age: np.ndarray) -> np.ndarray:
    """Return the usual height, in metres, of a made-up tree."""
    return 40 * (1 - np.exp(-age / 45))


def made_up_trees() -> pd.DataFrame:
    """Return the `age` and `height` of 30 trees, youngest first. None is over 40 years old."""
    random = np.random.RandomState(4)
    ages = np.linspace(4, 39.5, 30) + random.uniform(-0.5, 0.5, 30)
    heights = true_height(ages) + random.normal(0, 1.6, 30)
    return pd.DataFrame({"age": ages.round(2), "height": heights.round(1)})
