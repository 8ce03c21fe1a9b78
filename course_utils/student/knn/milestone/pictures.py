"""The milestone's pictures. Each carries its source in its title, so that it can be read alone."""

import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.ticker import MaxNLocator

from ...widgets.palette import COLOURS, SHAPES
from .elbow import FOLDS

# A team's names are text: "$5 to $10" is not a formula.
AS_TEXT: dict[str, Any] = {"parse_math": False}


def draw_elbow(errors: Sequence[float], tolerance: float, source: str) -> None:
    """Plot the error against K, with a band over the errors within `tolerance` of the lowest."""
    _, axes = plt.subplots(figsize=(8, 3.8), layout="constrained")
    k_values = range(1, len(errors) + 1)
    axes.plot(
        k_values, errors, color=COLOURS[0], marker=SHAPES[0], markersize=4, label="Cross-validated error"
    )
    axes.axhspan(
        min(errors),
        min(errors) + tolerance,
        color=COLOURS[1],
        alpha=0.3,
        label="Within two rows of the lowest",
    )
    axes.set(xlabel="K (number of neighbours)", ylabel="Error (fraction of rows wrong)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set_title(f"The elbow, on the training rows\n{textwrap.fill(source, 80)}", fontsize=11, **AS_TEXT)
    axes.grid(alpha=0.3)
    axes.legend()
    _show()


def draw_matrix(matrix: np.ndarray, classes: Sequence[Any], k: int, source: str) -> None:
    """Draw the confusion matrix of the test rows."""
    side = min(3 + 0.35 * len(classes), 12)
    _, axes = plt.subplots(figsize=(side + 2.5, side), layout="constrained")
    axes.imshow(matrix, cmap="Blues", vmin=0)
    for (row, column), size in np.ndenumerate(matrix):
        if size or len(classes) <= 12:
            colour = "white" if size > 0.6 * matrix.max() else "black"
            axes.text(column, row, str(size), ha="center", va="center", color=colour)
    names = [str(name) if len(str(name)) <= 20 else f"{str(name)[:19]}…" for name in classes]
    axes.set_xticks(range(len(names)), names, rotation=0 if len("".join(names)) < 24 else 90, **AS_TEXT)
    axes.set_yticks(range(len(names)), names, **AS_TEXT)
    axes.set(xlabel="Predicted class", ylabel="True class")
    axes.set_title(f"The test rows, with K = {k}\n{textwrap.fill(source, 50)}", fontsize=11, **AS_TEXT)
    _show()


def draw_folds() -> None:
    """Draw which rows do what in cross-validation."""
    _, axes = plt.subplots(figsize=(8, 2.7), layout="constrained")
    width = 75 / FOLDS
    for turn in range(1, FOLDS + 1):
        for fold in range(1, FOLDS + 1):
            colour, word = (COLOURS[1], "score") if fold == turn else (COLOURS[4], "fit")
            bar = axes.barh(turn, width, left=(fold - 1) * width, color=colour, edgecolor="white")
            axes.bar_label(bar, [word], label_type="center")
    bar = axes.barh((FOLDS + 1) / 2, 24, height=FOLDS - 0.2, left=76, color="#DDDDDD")
    axes.bar_label(bar, ["test rows:\nnot touched"], label_type="center")
    axes.set(xlabel="Share of all the rows (%)", ylabel="Round", xlim=(0, 100), yticks=range(1, FOLDS + 1))
    axes.set_title("Each fold of the training rows is scored once", fontsize=11)
    axes.invert_yaxis()
    _show()


def _show() -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the printed text has the names in full
        plt.show()
