"""The lesson's nine flowers."""

import pandas as pd
from sklearn.datasets import load_iris

# Reconstructed: these iris rows fit every distance, rank and vote that the lesson page states.
IRIS_ROWS = (0, 56, 77, 83, 84, 123, 126, 119, 149)


def all_flowers() -> pd.DataFrame:
    """Return the petal `length` and `width` in cm, and the `species`, of all 150 iris flowers."""
    iris = load_iris()
    return pd.DataFrame(
        {"length": iris.data[:, 2], "width": iris.data[:, 3], "species": iris.target_names[iris.target]}
    )


def nine_flowers() -> pd.DataFrame:
    """Return the flowers F1 to F9 of the worked example."""
    return all_flowers().iloc[list(IRIS_ROWS)].set_axis([f"F{n}" for n in range(1, 10)])
