"""Still pictures, to look at before making a prediction."""

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes

from ...widgets.palette import COLOURS, SHAPES
from .data import FIELD, FIELD_AXES, PLANTS, STREET_AXES, TREE_AXES, true_border


def plot_meadow(spots: np.ndarray, labels: np.ndarray) -> None:
    """Plot the plants, and the border from which they were made."""
    axes = _axes((6.4, 4.4), FIELD_AXES)
    for number, name in enumerate(PLANTS):
        x, y = spots[labels == number].T
        axes.scatter(x, y, s=24, color=COLOURS[number], marker=SHAPES[number], label=f"{name} ({number})")
    east = np.linspace(0, FIELD[0], 100)
    axes.plot(east, true_border(east), "k--", label="best possible boundary")
    axes.set(xlim=(0, FIELD[0]), ylim=(0, FIELD[1]), aspect="equal")
    _show_with_legend(axes)


def plot_pixels(image: np.ndarray) -> None:
    """Draw an image, with each pixel's number written on it."""
    _, axes = plt.subplots(figsize=(3.8, 3.8), layout="constrained")
    axes.imshow(image, cmap="gray_r", vmin=0, vmax=16)
    for (row, column), ink in np.ndenumerate(image):
        axes.text(column, row, str(ink), ha="center", va="center", color="white" if ink > 8 else "black")
    axes.set(xticks=[], yticks=[])
    plt.show()


def plot_streets(houses: pd.DataFrame) -> None:
    """Plot the houses on their street map, with the two ways to house C."""
    axes = _axes((6.4, 5), STREET_AXES)
    for number, (travel, group) in enumerate(houses.groupby("travel")):
        style = {"color": COLOURS[number], "marker": SHAPES[number], "label": travel}
        axes.scatter(group["east"], group["north"], s=70, zorder=3, **style)
    for name, east, north, _ in houses.itertuples():
        axes.text(east + 0.25, north + 0.25, name, weight="bold")
    axes.scatter(0, 0, s=240, color="black", marker="*", zorder=3, label="new house")
    east, north = houses.loc["C", ["east", "north"]]
    axes.plot([0, east], [0, north], color="black", label="straight line")
    axes.plot([0, 0, east], [0, north, north], "k:", linewidth=2.5, label="along the streets")
    axes.set(xticks=range(-8, 10), yticks=range(-7, 6), aspect="equal")
    axes.grid(color="0.87")
    _show_with_legend(axes)


def plot_trees(trees: pd.DataFrame) -> None:
    """Plot height against age, with room for older trees."""
    axes = _axes((6.4, 3.6), TREE_AXES)
    axes.scatter(trees["age"], trees["height"], color=COLOURS[0])
    axes.axvline(80, color="grey", linestyle=":")
    axes.text(79, 46, "How tall at 80?", ha="right")
    axes.set(xlim=(0, 85), ylim=(0, 50))
    plt.show()


def _axes(size: tuple[float, float], names: tuple[str, str]) -> Axes:
    _, axes = plt.subplots(figsize=size, layout="constrained")
    axes.set(xlabel=names[0], ylabel=names[1])
    return axes


def _show_with_legend(axes: Axes) -> None:
    handles, names = axes.get_legend_handles_labels()
    plt.figlegend(handles, names, loc="outside lower center", ncols=5, frameon=False, columnspacing=0.8)
    plt.show()
