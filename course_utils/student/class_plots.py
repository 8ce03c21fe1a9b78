"""Pictures of a labelled table whose drawing code would teach nothing."""

import math

import pandas as pd
import seaborn as sns
from matplotlib import pyplot as plt

from .palette import COLOURS


def boxplots_by_class(table: pd.DataFrame, label: str) -> None:
    """One seaborn boxplot for each feature, with a box for each class."""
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
