"""Turn a column into numbers without gaps. Only the training rows decide how."""

import numpy as np
import pandas as pd
from sklearn.feature_selection import chi2

from ...tables.kinds import NOT_TICKED, TICKED
from ...tables.messages import quoted
from ...words import counted

# Scaled, a 1 that is found in one row of a hundred lies ten standard deviations from the 0s.
RARE_SHARE, RARE_ROWS = 0.01, 5
MOST_VALUES = 20


def filled(numbers: pd.Series, training: np.ndarray) -> tuple[pd.DataFrame, str]:
    """Return the feature with its gaps filled, and what was done; or no feature, and why."""
    known = numbers.iloc[training].dropna()
    if known.nunique() < 2:
        return pd.DataFrame(index=numbers.index), "it does not vary among the training rows"
    gaps = f" Gaps filled with the median, {known.median():.6g}." if numbers.hasnans else ""
    return numbers.fillna(known.median()).to_frame(), f"Kept.{gaps}"


def indicators(words: pd.Series, labels: pd.Series, training: np.ndarray) -> tuple[pd.DataFrame, str]:
    """Return features of 0 or 1, such as "port is Cork", and what was done; or no feature, and why."""
    sizes = words.iloc[training].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    gaps = f" Gaps filled with the commonest, {quoted(sizes.index[:1])}." if words.hasnans else ""
    words = words.where(words.notna(), sizes.index[0]) if len(sizes) else words
    fewest = max(RARE_ROWS, RARE_SHARE * len(training))
    common = sizes.index[(sizes >= fewest) & (sizes.sum() - sizes >= fewest)]
    columns = pd.DataFrame({value: words.eq(value) for value in common}, words.index)
    if set(common) == {TICKED, NOT_TICKED}:
        chosen = [TICKED]
    elif len(sizes) <= 3:  # 0 in every column then stands for the commonest
        chosen = list(common[1:] if len(common) > 1 else common)
    else:
        chosen = _telling(columns.iloc[training], labels.iloc[training]) or list(common[:1])
    if not chosen:
        return columns, "too few rows share a value, or differ from it, and scaling would exaggerate them"
    rest = sizes.drop(chosen)
    why = "are rare or say little about the target" if len(sizes) > 3 else "include a rare one"
    others = f" The other {counted(len(rest), 'value')} {why}." if len(rest) > 1 else ""
    done = f"0 or 1 for {quoted(chosen)}.{others}{gaps}"
    return columns[chosen].astype(float).add_prefix(f"{words.name} is "), done


def _telling(columns: pd.DataFrame, labels: pd.Series) -> list[str]:
    """Return the values whose rows have another mix of classes than chance explains.

    Scaling gives every column of 0 or 1 the weight of a whole measurement, so a column for each of
    ten towns that do not matter would drown one measurement that does.
    """
    if columns.empty:
        return []
    chances = pd.Series(chi2(columns, labels)[1], columns.columns)
    best = chances[chances < 0.05].nsmallest(MOST_VALUES)
    return [value for value in columns if value in best]
