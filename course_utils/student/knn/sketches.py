"""Still pictures for working by hand. A table of samples has two feature columns and then its label.

They show results for the lesson's own examples alone. On other numbers that would be a graded answer.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from numpy.typing import ArrayLike
from sklearn.preprocessing import scale

from ..widgets.palette import COLOURS, SHAPES
from .flowers import nine_flowers

Point = tuple[float, float]

PETALS = ("Petal length (cm)", "Petal width (cm)")
EXAMPLE_MATRIX = [[50, 10], [5, 35]]
EXAMPLE_VALUES = [1, 3, 7, 13]
NO_RESULTS = "This picture shows results only for the worked example. For other numbers, work them out."
_CLOSE_UP = {"xlim": (4.33, 5.23), "ylim": (1.33, 2.07)}


def plot_flowers(flowers: pd.DataFrame, query: Point) -> None:
    """Plot the nine flowers, beside a close-up of the eight that crowd together."""
    figure, (whole, close) = plt.subplots(1, 2, figsize=(9, 3.9), layout="constrained", width_ratios=(4, 3))
    _scatter(whole, flowers, query, PETALS, named=["F1"], size=25)
    (left, right), (bottom, top) = _CLOSE_UP.values()
    whole.add_patch(Rectangle((left, bottom), right - left, top - bottom, fill=False, color="grey"))
    whole.set(title="All nine flowers", xlim=(1, 5.5), ylim=(-0.2, 2.5))
    _scatter(close, flowers, query, PETALS, named=flowers.index)
    close.set(title="Close-up of the box", **_CLOSE_UP)
    _show(figure)


def plot_triangle(flowers: pd.DataFrame, query: Point, name: str) -> None:
    """Draw the right-angled triangle between the query and a flower that lies below it and to its right."""
    figure, axes = plt.subplots(figsize=(5.2, 4.3), layout="constrained")
    _scatter(axes, flowers, query, PETALS, named=flowers.index)
    (x, y), (far_x, far_y) = query, flowers.loc[name].iloc[:2]
    axes.plot([x, x, far_x], [y, far_y, far_y], color="grey", linestyle="--", zorder=0)
    axes.plot([x, far_x], [y, far_y], color="black", zorder=0)
    middle_x, middle_y = (x + far_x) / 2, (y + far_y) / 2
    if _is_example(flowers, nine_flowers()):
        axes.text(middle_x, far_y - 0.015, f"{far_x - x:.1f} across", ha="center", va="top")
        axes.text(x - 0.025, middle_y, f"{y - far_y:.1f} down", ha="right", va="center")
    axes.text(middle_x + 0.01, middle_y + 0.01, "distance", weight="bold")
    axes.set(title=f"From the query to {name}", xlim=(4.42, 5.2), ylim=(1.38, 1.92))
    _show(figure)


def plot_votes(ranked: pd.DataFrame, query: Point, ks: Sequence[int]) -> None:
    """Draw a panel for each K, with a ring round the first K rows of `ranked` and their votes above it."""
    figure, panels = plt.subplots(1, len(ks), figsize=(10, 3.9), layout="constrained", sharey=True)
    is_example = _is_example(ranked.iloc[:, :3].sort_index(), nine_flowers())
    for axes, k in zip(panels, ks, strict=True):
        _scatter(axes, ranked, query, PETALS, named=ranked.index[:k])
        points = ranked.iloc[:k, :2].to_numpy()
        for point in points:
            axes.plot(*zip(query, point, strict=True), color="grey", linewidth=1, zorder=0)
        ring = Circle(query, math.dist(query, points[-1]), facecolor="#0000000d", edgecolor="grey", zorder=0)
        axes.add_patch(ring)
        votes = ranked.iloc[:k, 2].value_counts()
        tally = ", ".join(f"{species} {count}" for species, count in votes.items())
        axes.set(title=f"K = {k}\n{tally if is_example else ''}", **_CLOSE_UP)
        axes.label_outer()
    _show(figure)


def plot_basket(basket: pd.DataFrame, query: Point) -> None:
    """Plot the basket of fruit on squared paper, so that differences can be counted off."""
    figure, axes = plt.subplots(figsize=(4.8, 4.8), layout="constrained")
    _scatter(axes, basket, query, ("Width (mm)", "Height (mm)"), named=basket.index)
    axes.margins(0.12)
    axes.set(title="The basket and the mystery fruit", axisbelow=True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(plt.MultipleLocator(2))
        axis.set_minor_locator(plt.MultipleLocator(1))
    axes.grid(which="both", color="#e4e4e4")
    _show(figure)


def plot_matrix_recipes(matrix: Sequence[Sequence[int]]) -> None:
    """Show which cells of a 2 × 2 confusion matrix go above the line in each metric, and which below."""
    counts, whole = np.array(matrix), (0, 0, 2, 2)
    is_example = _is_example(counts, EXAMPLE_MATRIX)
    recipes = {  # the cells above the line; the frame as column, row, width, height
        "Accuracy": ([(0, 0), (1, 1)], whole),
        "Error rate": ([(0, 1), (1, 0)], whole),
        "Precision of class 1": ([(1, 1)], (1, 0, 1, 2)),
        "Recall of class 1": ([(1, 1)], (0, 1, 2, 1)),
    }
    _, panels = plt.subplots(1, 4, figsize=(9.5, 2.9), layout="constrained", gridspec_kw={"wspace": 0.1})
    for axes, (name, (cells, (x, y, width, height))) in zip(panels, recipes.items(), strict=True):
        for (row, column), count in np.ndenumerate(counts):
            fill, weight = (COLOURS[4], "bold") if (row, column) in cells else ("white", "normal")
            axes.add_patch(Rectangle((column, row), 1, 1, facecolor=fill, edgecolor="lightgrey"))
            axes.text(column + 0.5, row + 0.5, str(count), ha="center", va="center", size=14, weight=weight)
        axes.add_patch(Rectangle((x, y), width, height, fill=False, linewidth=3, clip_on=False))
        top, bottom = sum(counts[cell] for cell in cells), counts[y : y + height, x : x + width].sum()
        title = f"{name}\n{top} ÷ {bottom} = {top / bottom:.3f}" if is_example else name
        axes.set_title(title, size=11, pad=9)
        axes.set(xlim=(0, 2), ylim=(2, 0), xlabel="Predicted class", ylabel="True class", aspect="equal")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks([0.5, 1.5], ["0", "1"])
        axes.set_frame_on(False)
    plt.show()


def plot_z_scale(values: np.ndarray) -> None:
    """Plot values on a line, with their own ruler below and that of z-scores above."""
    _, axes = plt.subplots(figsize=(7, 1.9), layout="constrained")
    axes.plot(values, np.zeros(len(values)), SHAPES[0], color=COLOURS[0], markersize=9)
    axes.set(ylim=(-1, 1), xlabel="Value", xticks=values, yticks=[])
    if _is_example(values, EXAMPLE_VALUES):
        mean, std = np.mean(values), np.std(values)
        axes.axvline(mean, color="grey", linestyle="--")
        axes.annotate("mean", (mean, -0.7), (4, 0), textcoords="offset points")
        for value, z in zip(values, scale(values), strict=True):
            axes.text(value, 0.35, f"z = {z:.2f}", ha="center", backgroundcolor="white", size=9)
        axes.set(xlim=(mean - 2 * std, mean + 2 * std))
        ruler = axes.twiny()
        ruler.set(xlim=(-2, 2), xticks=range(-2, 3), xlabel="z-score (standard deviations from the mean)")
    plt.show()


def _is_example(given: ArrayLike, example: ArrayLike) -> bool:
    """Whether these are the example's numbers. If not, say why the picture has no results."""
    if not (same := np.array_equal(given, example)):
        print(NO_RESULTS)
    return same


def _scatter(
    axes: Axes,
    table: pd.DataFrame,
    query: Point,
    titles: tuple[str, str],
    named: Sequence[str],
    size: float = 70,
) -> None:
    x, y, label = table.columns[:3]
    for (name, rows), colour, shape in zip(table.groupby(label), COLOURS, SHAPES, strict=False):
        axes.scatter(rows[x], rows[y], s=size, color=colour, marker=shape, label=name)
    axes.scatter(*query, s=3 * size, color="black", marker="*", label="query")
    for name in named:
        axes.annotate(name, (table.at[name, x], table.at[name, y]), (5, 6), textcoords="offset points")
    # On equal scales, what looks nearer is nearer.
    axes.set(xlabel=titles[0], ylabel=titles[1], aspect="equal")


def _show(figure: Figure) -> None:
    handles, names = figure.axes[-1].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside lower center", ncols=4, frameon=False, columnspacing=0.8)
    plt.show()
