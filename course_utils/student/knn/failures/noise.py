"""The noise explorer: useless columns drown the useful ones, until near and far look alike."""

import ipywidgets as widgets
import numpy as np
from scipy.spatial.distance import cdist

from ...widgets import markup
from ...widgets.chart import RING_KEY, Chart, colour
from ...widgets.panel import Panel
from ...words import counted
from ..widgets.neighbours import poll
from ..widgets.votes import tally
from .data import noisy_irises
from .strokes import INK, dashed, solid

COLUMNS = (0, 2, 5, 10, 20, 30, 50, 75, 100, 150, 200)
K = 5
_CURVE = Chart((-8, 208), (0, 1.05), 320, 230)
_DOTS = Chart((-4, 155), (0, 1.05), 320, 230)


def noise_explorer() -> Panel:
    """Return a panel that adds columns of noise to the irises. Each is predicted from the other 149."""
    noise = widgets.SelectionSlider(options=COLUMNS, value=0, description="Columns of noise")
    table, species = noisy_irises(COLUMNS[-1])
    names, classes = np.unique(species, return_inverse=True)
    real = table.shape[1] - COLUMNS[-1]
    accuracy = {count: _accuracy(table[:, : real + count], classes) for count in COLUMNS}
    guessing = _CURVE.line([(-8, 1 / 3), (208, 1 / 3)], dashed(INK)) + _CURVE.labels(
        [(100, 1 / 3)], ["blind guessing"], (0, 18)
    )

    def draw() -> tuple[str, str]:
        count = noise.value
        so_far = np.array([point for point in accuracy.items() if point[0] <= count])
        curve = guessing + _CURVE.line(so_far, solid(colour(5))) + _CURVE.rings(so_far[-1:], 5)

        distances = cdist(table[:1, : real + count], table[1:, : real + count])[0]
        points = np.column_stack([np.arange(2, len(table) + 1), distances / distances.max()])
        near = distances.argsort(kind="stable")[:K]
        dots = _DOTS.shapes(points, classes[1:], 3.6) + _DOTS.rings(points[near], 7)
        picture = (
            markup.column(
                _CURVE.svg(curve, ("columns of noise", "accuracy"), "Accuracy against columns of noise"),
                heading=f"Accuracy with K = {K}",
            )
            + markup.column(
                _DOTS.svg(dots, ("flower number", "distance ÷ farthest"), "Distances from flower 1"),
                heading="Distances from flower 1, a setosa",
            )
            + f'<div class="live-below">{markup.legend(names, RING_KEY + "neighbour of flower 1")}</div>'
        )
        votes = tally(names.tolist(), np.bincount(classes[1:][near], minlength=len(names)))
        return picture, (
            f"With {real} real features and {counted(count, 'column')} of noise, the accuracy is "
            f"{accuracy[count]:.2f}. Flower 1's nearest neighbour is {points[near[0], 1]:.2f} times as far "
            f"away as the farthest flower, and its neighbours are {votes}."
        )

    return Panel(
        "Noise explorer",
        "Add columns of random numbers. The four real features stay just as they were.",
        [[noise]],
        {"noise": noise},
        draw,
    )


def _accuracy(table: np.ndarray, classes: np.ndarray) -> float:
    voters = poll(table, classes, table, K + 1).rows[:, 1:]  # the nearest is the flower itself
    votes = np.eye(classes.max() + 1)[classes[voters]].sum(axis=1)
    return float(np.mean(votes.argmax(axis=1) == classes))
