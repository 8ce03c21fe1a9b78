"""Turn the arrays, lists and one-column tables that the checks accept into what the next step promises."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd


def as_pandas(pieces: Sequence[Any]) -> list[Any]:
    """Return `X, y`, or the four pieces of a split, as DataFrames of features and Series of labels."""
    half = len(pieces) // 2
    tables = [pd.DataFrame(piece) for piece in pieces[:half]]
    pairs = zip(tables, pieces[half:], strict=True)
    return [*tables, *(pd.Series(np.ravel(labels), table.index) for table, labels in pairs)]
