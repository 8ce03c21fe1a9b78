"""The notebook's split, so that the check-up and the elbow need no finished exercise."""

from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

TEST_SHARE = 0.25
SEED = 42


def split_positions(labels: Any) -> list[np.ndarray]:
    """Return the positions of the training rows, then those of the test rows."""
    return train_test_split(np.arange(len(labels)), test_size=TEST_SHARE, random_state=SEED, stratify=labels)
