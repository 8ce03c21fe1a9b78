"""The boundary explorer: fresh training sets shake a small K's boundary, and a large K flattens it."""

import ipywidgets as widgets
import numpy as np
from contourpy import contour_generator
from scipy.spatial.distance import cdist

from ...widgets import markup
from ...widgets.chart import Chart, colour
from ...widgets.panel import Panel, Player, slider
from .data import FIELD, FIELD_AXES, PLANTS, meadow, true_border
from .strokes import INK, dashed, line_key, solid

KS = (1, 3, 5, 9, 15, 25, 51, 99)
SETS, TEST_ROWS = 6, 2000
_CHART = Chart((0, FIELD[0]), (0, FIELD[1]), 345, 230)
_GRID = np.meshgrid(np.linspace(0, FIELD[0], 97), np.linspace(0, FIELD[1], 65))
_OWN, _OTHERS, _BEST = solid(INK, 1.7), solid(INK, 1) + ' opacity=".45"', dashed(colour(5), 3)


def boundary_explorer() -> Panel:
    """Return a panel of KNN's boundary in the meadow, for each K and each of six training sets."""
    k = widgets.SelectionSlider(options=KS, value=1, description="K")
    chosen = slider("Training set", 1, SETS)
    player = Player.over(chosen, 700)
    test = meadow(0, TEST_ROWS)
    fits = [_Fit(meadow(seed), test) for seed in range(1, SETS + 1)]
    least_error = np.mean((test[0][:, 1] > true_border(test[0][:, 0])) != test[1])
    predictions = np.array([fit.predictions for fit in fits])
    disputed = dict(zip(KS, (predictions != predictions[0]).any(axis=0).mean(axis=0), strict=True))
    east = np.linspace(0, FIELD[0], 100)
    best = _CHART.line(np.column_stack([east, true_border(east)]), _BEST)

    def draw() -> tuple[str, str]:
        fit = fits[chosen.value - 1]
        own = f'<path {_OWN} d="{fit.boundaries[k.value]}"/>'
        others = "".join(other.boundaries[k.value] for other in fits if other is not fit)
        training_error, test_error = fit.errors[k.value]
        errors = {
            "training error": training_error,
            "test error": test_error,
            "best boundary's test error": least_error,
        }
        picture = (
            markup.column(
                _CHART.svg(fit.plants + own, FIELD_AXES, "One training set and KNN's boundary"),
                heading=f"Training set {chosen.value} and its boundary",
            )
            + markup.column(
                _CHART.svg(f'<path {_OTHERS} d="{others}"/>{own}{best}', FIELD_AXES, "Six boundaries"),
                heading="All six, and the best possible",
            )
            + '<div class="live-below">'
            + markup.legend(
                PLANTS,
                line_key(_OWN, "this set's boundary"),
                line_key(_OTHERS, "the other five"),
                line_key(_BEST, "best possible"),
            )
            + markup.figures({name: f"{error:.3f}" for name, error in errors.items()})
            + "</div>"
        )
        return picture, (
            f"With K = {k.value} and training set {chosen.value}, KNN gets {training_error:.1%} of its own "
            f"training plants wrong, and {test_error:.1%} of {TEST_ROWS} test plants. "
            f"For {disputed[k.value]:.0%} of the test plants, the answer depends on the training set."
        )

    return Panel(
        "Boundary explorer",
        "Press Play to try one training set after another.",
        [[k], [chosen, player.buttons]],
        {"k": k, "chosen": chosen},
        draw,
    )


class _Fit:
    """One training set's boundary, training error and test error, for each K."""

    def __init__(self, training: tuple[np.ndarray, np.ndarray], test: tuple[np.ndarray, np.ndarray]) -> None:
        spots, labels = training
        self.plants = _CHART.shapes(spots, labels, 3.4)
        self.predictions = _daisy_shares(spots, labels, test[0]) > 0.5
        training_errors = ((_daisy_shares(spots, labels, spots) > 0.5) != labels[:, None]).mean(axis=0)
        test_errors = (self.predictions != test[1][:, None]).mean(axis=0)
        self.errors = dict(zip(KS, zip(training_errors, test_errors, strict=True), strict=True))
        shares = _daisy_shares(spots, labels, np.stack(_GRID, axis=-1).reshape(-1, 2))
        self.boundaries = {k: _where_even(share) for k, share in zip(KS, shares.T, strict=True)}


def _daisy_shares(spots: np.ndarray, labels: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Return the share of each query's neighbours that are daisies, indexed [query, place in KS]."""
    # A distance sorts as its bits do, so its last bit can carry the label through a plain, quick sort.
    keys = cdist(queries, spots, "sqeuclidean").astype(np.float32).view(np.int32) & ~1 | labels.astype("i4")
    keys.sort()
    return np.add.reduceat(keys[:, : KS[-1]] & 1, (0, *KS[:-1]), axis=1).cumsum(axis=1) / KS


def _where_even(shares: np.ndarray) -> str:
    """Return the SVG path along which the vote is split evenly."""
    lines = contour_generator(_GRID[0], _GRID[1], shares.reshape(_GRID[0].shape)).lines(0.5)
    return "".join("M" + "L".join(f"{x},{y}" for x, y in _CHART.pixels(np.asarray(line))) for line in lines)
