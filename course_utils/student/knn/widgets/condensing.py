"""The condensing replay: a store of rows grows until it labels the whole training set."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...widgets import markup
from ...widgets.chart import DASH_KEY, RING_KEY, Chart, icon
from ...widgets.panel import Panel, Player, slider
from ...words import counted, listed
from .neighbours import poll
from .regions import nearest_cells
from .votes import DISTANCE_TIE

_CROSS = "m-4,-4l8,8m0,-8l-8,8"


def condensing_replay(trace: Mapping[str, Any]) -> Panel:
    """Replay a run of condensing that was recorded beforehand.

    `trace` holds `points` ([x, y] each), their `labels`, the two `axes` names, the `steps`
    ({"pass": 1, "row": 17} for each row that joined the store, in order) and the number of `passes`,
    counting the last, which changed nothing.
    """
    replay = _Replay(trace)
    stored = slider("Rows in the store", 1, len(replay.rows))
    player = Player.over(stored, milliseconds=1000)
    return Panel(
        "Condensing replay",
        "How few rows can draw nearly the same boundary? Press Step or Play to grow the store.",
        [[player.buttons, stored]],
        {"stored": stored, "step": player.step},
        lambda: replay.draw(stored.value),
    )


class _Replay:
    """A recorded run of condensing, checked and ready to draw."""

    def __init__(self, trace: Mapping[str, Any]) -> None:
        if missing := [key for key in ("points", "labels", "axes", "steps", "passes") if key not in trace]:
            raise ValueError(f"The trace lacks {listed(missing)}.")
        self.points, self.axes = np.asarray(trace["points"], float), trace["axes"]
        self.names, self.classes = np.unique(trace["labels"], return_inverse=True)
        self.steps, self.passes = trace["steps"], trace["passes"]
        self.rows = [step["row"] for step in self.steps]
        if self.points.shape != (len(self.classes), 2):
            raise ValueError("The trace must have one [x, y] point for each label.")
        if not self.rows or not set(self.rows) <= set(range(len(self.points))):
            raise ValueError(f"The trace needs steps, and their rows must be 0 to {len(self.points) - 1}.")

        chart = self.chart = Chart.around(self.points, 400, 300)
        fills, self.full_boundary = nearest_cells(chart, self.points, self.classes)
        drawing = f'{fills}<path class="live-boundary" d="{self.full_boundary}"/>'
        self.everything = markup.column(
            chart.svg(
                drawing + chart.shapes(self.points, self.classes, 4),
                self.axes,
                "All the rows, and the boundary that they draw",
            ),
            heading=f"All {len(self.points)} rows, and their boundary (K = 1)",
        )
        self.faint = chart.shapes(self.points, self.classes, 3.5, "faint")

    def draw(self, stored: int) -> tuple[str, str]:
        """Return the picture and the sentence for the moment when the store has `stored` rows."""
        chart, store, newest = self.chart, sorted(self.rows[:stored]), self.rows[stored - 1]
        points, classes = self.points[store], self.classes[store]
        result = poll(points, classes, self.points, 1)
        wrong = result.winners[:, 0] != self.classes
        fills, boundary = nearest_cells(chart, points, classes)
        drawing = (
            f'{fills}<path class="live-reach" d="{self.full_boundary}"/>'
            f'<path class="live-boundary" d="{boundary}"/>{self.faint}'
            + chart.stamp(self.points[wrong], _CROSS, 'class="live-cross"')
            + chart.shapes(points, classes, 6, "chosen")
            + chart.rings(self.points[[newest]], 12)
        )
        kept = markup.column(
            chart.svg(drawing, self.axes, "The rows in the store, and the boundary that they draw"),
            heading=f"The store: {counted(stored, 'row')}, pass {self.steps[stored - 1]['pass']}",
        )
        keys = markup.legend(
            self.names,
            "outlined: in the store",
            RING_KEY + "just joined",
            icon(f'<path class="live-cross" d="M0,0{_CROSS}"/>') + "mislabelled by the store",
            DASH_KEY + "boundary of all rows",
        )
        sentence = self._sentence(stored, int(wrong.sum()), int(result.tied_distance.sum()))
        return f'{self.everything}{kept}<div class="live-below">{keys}</div>', sentence

    def _sentence(self, stored: int, wrong: int, tied: int) -> str:
        row, total = self.rows[stored - 1], len(self.points)
        reason = "the store was empty" if stored == 1 else "the store mislabelled it"
        words = (
            f"Pass {self.steps[stored - 1]['pass']}: row {row} ({self.names[self.classes[row]]}) joins, "
            f"because {reason}. With {counted(stored, 'row')}, "
            f"the store mislabels {wrong} of the {total}."
        )
        if stored == len(self.rows):
            words += f" Pass {self.passes} adds nothing, so condensing stops, "
            words += f"keeping {stored / total:.0%} of the rows."
        if tied:
            words += f" For {counted(tied, 'row')} the nearest distance is tied.{DISTANCE_TIE}"
        return words
