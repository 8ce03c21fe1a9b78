"""Inputs for the widgets, shared by the tests and the benchmark."""

import numpy as np
from sklearn.datasets import make_blobs, make_classification
from sklearn.model_selection import train_test_split


def split():
    """Four arrays the size of the lesson's: 500 training and 500 test rows of 10 features."""
    X, y = make_classification(1000, 10, n_informative=6, random_state=0)
    return train_test_split(X, y, test_size=0.5, random_state=101)


def trace():
    """A run of Hart's condensing on three overlapping clouds."""
    points, classes = make_blobs(150, centers=[(0, 0), (4, 0.5), (2, 3.5)], random_state=3)
    store, steps, passes = [], [], 0
    while not steps or steps[-1]["pass"] == passes:
        passes += 1
        for row, point in enumerate(points):
            gaps = np.linalg.norm(points[store] - point, axis=1)
            if not store or classes[store[gaps.argmin()]] != classes[row]:
                store.append(row)
                steps.append({"pass": passes, "row": row})
    labels = [("ash", "birch", "cedar")[number] for number in classes]
    return {"points": points.tolist(), "labels": labels, "axes": ["x", "y"], "steps": steps, "passes": passes}
