"""Pictures of a labelled table whose drawing code would teach nothing."""

import math

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import pyplot as plt
from numpy.typing import ArrayLike

from ..widgets.palette import COLOURS, SHAPES


def boxplots_by_class(table: pd.DataFrame, label: str) -> None:
    """Draw one seaborn boxplot for each feature, with a box for each class."""
    features = table.columns.drop(label)
    across = min(len(features), 5)
    down = math.ceil(len(features) / across)
    figure, panels = plt.subplots(down, across, figsize=(2.1 * across, 2.5 * down), layout="constrained")
    colours = list(COLOURS[: table[label].nunique()])
    for feature, panel in zip(features, figure.axes, strict=False):
        sns.boxplot(
            table, x=label, y=feature, hue=label, palette=colours, legend=False, fliersize=3, ax=panel
        )
    for spare in panels.flat[len(features) :]:
        spare.remove()
    plt.show()


def plot_mistakes(points: pd.DataFrame, labels: ArrayLike, wrong: ArrayLike) -> None:
    """Plot the two columns of `points` by class, with a ring round each point whose `wrong` is true."""
    across, up = points.columns
    classes, missed = np.asarray(labels), points[np.asarray(wrong)]
    _, panel = plt.subplots(figsize=(6.5, 4), layout="constrained")
    for name, colour, shape in zip(np.unique(classes), COLOURS, SHAPES, strict=False):
        panel.scatter(across, up, data=points[classes == name], color=colour, marker=shape, label=name)
    panel.scatter(
        across, up, data=missed, s=260, facecolors="none", edgecolors="black", label="predicted wrongly"
    )
    panel.set(xlabel=across, ylabel=up)
    panel.legend(loc="upper left", labelspacing=0.9)
    plt.show()
