"""The height explorer: KNN regression averages its neighbours, so it cannot follow a trend beyond them."""

import ipywidgets as widgets
import numpy as np

from ...widgets import markup
from ...widgets.chart import RING_KEY, STAR_KEY, Chart, colour
from ...widgets.panel import Panel, slider
from ...words import counted
from .data import TREE_AXES, made_up_trees, true_height
from .strokes import INK, dashed, line_key, solid

OLDEST = 80
_CHART = Chart((0, OLDEST + 4), (0, 38), 460, 270)
_STEPS = solid(colour(5))
_STEPS_A_YEAR = 8


def height_explorer() -> Panel:
    """Return a panel that predicts a tree's height as the mean of the K trees nearest to it in age."""
    trees = made_up_trees().to_numpy()
    age = widgets.IntSlider(20, min=1, max=OLDEST, description="Age")
    k = slider("K", 3, len(trees))
    ages = np.arange(_CHART.x[1] * _STEPS_A_YEAR + 1) / _STEPS_A_YEAR
    ranked = abs(ages[:, None] - trees[:, 0]).argsort(kind="stable")
    means = trees[ranked, 1].cumsum(axis=1) / np.arange(1, len(trees) + 1)
    truth = _CHART.line(np.column_stack([ages, true_height(ages)])[::_STEPS_A_YEAR], dashed(INK))
    dots = _CHART.shapes(trees, np.zeros(len(trees), int), 4.5)

    def draw() -> tuple[str, str]:
        at, curve = age.value * _STEPS_A_YEAR, means[:, k.value - 1]
        near = trees[ranked[at, : k.value]]
        drawing = (
            truth
            + _CHART.line(np.column_stack([ages, curve]), _STEPS)
            + dots
            + _CHART.rings(near, 8)
            + _CHART.star((age.value, curve[at]))
        )
        picture = markup.column(
            _CHART.svg(drawing, TREE_AXES, "The trees, and KNN's prediction at every age"),
            markup.legend(
                ["training tree"],
                RING_KEY + "neighbour",
                STAR_KEY + "new tree",
                line_key(_STEPS, "KNN's prediction"),
                line_key(dashed(INK), "true curve"),
            ),
        )
        reason = f"the mean height of its {k.value} neighbours" if k.value > 1 else "its neighbour's height"
        return picture, (
            f"For a tree aged {counted(age.value, 'year')}, KNN predicts {curve[at]:.1f} m: {reason}. "
            f"The true curve gives {true_height(ages[at]):.1f} m."
        )

    return Panel(
        "Height explorer",
        "Make the new tree older, and watch which trees it asks.",
        [[age, k]],
        {"age": age, "k": k},
        draw,
    )
