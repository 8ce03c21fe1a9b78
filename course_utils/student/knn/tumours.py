"""A second two-class table, bundled with scikit-learn, so that no mark rests on a download."""

from functools import cache

import pandas as pd
from sklearn.datasets import load_breast_cancer


def load_tumours() -> pd.DataFrame:
    """Return five mean cell measurements of 569 tumours, and `malignant`: 1 for yes, 0 for no.

    From Breast Cancer Wisconsin (Diagnostic), by Wolberg, Street and Mangasarian.
    """
    return _tumours().copy()


@cache
def _tumours() -> pd.DataFrame:
    source = load_breast_cancer(as_frame=True)
    features = ["texture", "smoothness", "radius", "symmetry", "fractal dimension"]
    table = pd.DataFrame({name: source.data[f"mean {name}"] for name in features})
    return table.assign(malignant=1 - source.target)
