"""The street explorer: the choice of distance picks the voters, and weights change what each is worth."""

import ipywidgets as widgets
import numpy as np
from scipy.spatial.distance import cdist

from ...widgets import markup
from ...widgets.chart import DASH_KEY, STAR_KEY, Chart, class_key, colour
from ...widgets.panel import Panel, checkbox
from ...words import listed
from .data import STREET_AXES, houses
from .strokes import solid

_CHART = Chart((-9, 9), (-7.5, 7.5), 324, 270)
_HOME = (0, 0)
_CSS = ".street-out td { opacity: 0.55; }"


def street_explorer() -> Panel:
    """Return a panel of the new house's neighbours under either distance, with equal or weighted votes."""
    manhattan = checkbox("Manhattan distance", False)
    weighted = checkbox("Weight the votes by distance", False)
    k = widgets.SelectionSlider(options=(1, 3, 5, 7), value=3, description="K")
    table = houses()
    names, points = table.index.to_numpy(str), table[["east", "north"]].to_numpy(float)
    ways, classes = np.unique(table["travel"].to_numpy(str), return_inverse=True)

    def draw() -> tuple[str, str]:
        distances = cdist([_HOME], points, "cityblock" if manhattan.value else "euclidean")[0]
        order = distances.argsort(kind="stable")
        near = order[: k.value]
        worth = distances**-1 if weighted.value else np.ones(len(points))
        totals = np.bincount(classes[near], worth[near], len(ways))
        number = "{:.2f}".format if weighted.value else "{:.0f}".format

        drawing = (
            _routes(points[near], classes[near], distances[near[-1]], manhattan.value)
            + _CHART.shapes(points, classes)
            + _CHART.labels(points, names, (12, -9))
            + _CHART.star(_HOME)
        )
        rows = [
            markup.row(
                names[house],
                class_key(classes[house], ways[classes[house]]),
                f"{distances[house]:.2f}",
                number(worth[house]) if house in near else "none",
                style="" if house in near else "street-out",
            )
            for house in order
        ]
        picture = markup.column(
            _CHART.svg(drawing, STREET_AXES, "The houses, with routes from the new house to its neighbours"),
            markup.legend(ways, STAR_KEY + "new house", DASH_KEY + "as far as the last neighbour"),
        ) + markup.column(
            markup.table(("house", "goes by", "distance", "vote"), rows),
            markup.figures({f"for {way}": number(total) for way, total in zip(ways, totals, strict=True)}),
        )
        return picture, (
            f"By {'Manhattan' if manhattan.value else 'Euclidean'} distance, K = {k.value} gives a vote to "
            f"{listed(names[near].tolist())}. With {'weighted' if weighted.value else 'equal'} votes, "
            f"{ways[totals.argmax()]} wins by {number(totals.max())} to {number(totals.min())}."
        )

    return Panel(
        "Street explorer",
        "Will the new household go by bike or by bus? Tick one box at a time.",
        [[manhattan, weighted, k]],
        {"manhattan": manhattan, "weighted": weighted, "k": k},
        draw,
        _CSS,
    )


def _routes(points: np.ndarray, classes: np.ndarray, reach: float, manhattan: bool) -> str:
    """Draw the way to each neighbour, and the outline of all that is no farther than the last."""
    if not manhattan:
        return _CHART.reach(_HOME, reach) + _CHART.spokes(_HOME, points, classes)
    diamond = reach * np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
    return _CHART.line(diamond, 'class="live-reach"') + "".join(
        _CHART.line([_HOME, (0, north), (east, north)], solid(colour(number)))
        for (east, north), number in zip(points.tolist(), classes.tolist(), strict=True)
    )
