"""The threshold explorer: how many malignant votes it takes to raise the alarm, and what that costs."""

import ipywidgets as widgets
import numpy as np
from sklearn.preprocessing import StandardScaler

from ...widgets import markup
from ...widgets.chart import Chart, icon
from ...widgets.panel import Panel
from ...words import counted
from ..widgets.neighbours import poll
from .data import tumour_split
from .strokes import INK, dashed

K = 9  # so that a threshold of 0.3 means three votes, 0.4 four, and so on
THRESHOLDS = tuple(votes / 10 for votes in range(1, K + 1))
NAMES = ("benign", "malignant")
_ABREAST = 3
_CHART = Chart((-0.7, 9.9), (0, 84), 380, 290)
_MISTAKE_KEY = icon('<circle class="live-chosen" fill="none" r="6"/>') + "outlined: a mistake"


def threshold_explorer() -> Panel:
    """Return a panel of the 200 test tumours, piled up by how many neighbours call each malignant."""
    threshold = widgets.SelectionSlider(options=THRESHOLDS, value=0.5, description="Threshold")
    train, test, train_labels, test_labels = (np.asarray(part) for part in tumour_split())
    scaler = StandardScaler().fit(train)
    votes = poll(scaler.transform(train), train_labels, scaler.transform(test), K).votes[:, -1, 1]
    points = _piled(votes, test_labels)

    def draw() -> tuple[str, str]:
        needed = THRESHOLDS.index(threshold.value) + 1
        flagged, cut = votes >= needed, needed - 0.5
        wrong = flagged != test_labels
        cleared, alarms, missed, found = np.bincount(2 * test_labels + flagged, minlength=4).tolist()
        precision, recall = found / (found + alarms), found / (found + missed)
        drawing = (
            _CHART.shapes(points[~wrong], test_labels[~wrong], 4.2, "faint")
            + _CHART.shapes(points[wrong], test_labels[wrong], 4.2, "chosen")
            + _CHART.line([(cut, 0), (cut, _CHART.y[1])], dashed(INK))
            + _CHART.labels([(cut, 78)], ["flagged →"], (5, 0), "start" if needed < K else "middle")
        )
        matrix = [
            f'<tr><th scope="row">truly benign</th><td class="live-right">{cleared}</td>'
            f'<td class="live-wrong">{alarms}</td></tr>',
            f'<tr><th scope="row">truly malignant</th><td class="live-wrong">{missed}</td>'
            f'<td class="live-right">{found}</td></tr>',
        ]
        picture = markup.column(
            _CHART.svg(drawing, (f"votes for malignant, of {K}", "test tumours"), "The tumours, in piles"),
            markup.legend([f"truly {name}" for name in NAMES], _MISTAKE_KEY),
        ) + markup.column(
            markup.table(("", "not flagged", "flagged"), matrix, "live-matrix"),
            markup.figures({"precision": f"{precision:.3f}", "recall": f"{recall:.3f}"}),
            markup.note(
                "<b>Precision:</b> of the flagged tumours, the share that are malignant. "
                "<b>Recall:</b> of the malignant tumours, the share that are flagged."
            ),
        )
        return picture, (
            f"A threshold of {threshold.value} flags a tumour that gets at least {needed} of the {K} votes. "
            f"That finds {found} of the {found + missed} malignant tumours, misses {missed}, "
            f"and raises {counted(alarms, 'false alarm')}."
        )

    return Panel(
        "Threshold explorer",
        "Each shape is a test tumour. Those to the right of the line are flagged as malignant.",
        [[threshold]],
        {"threshold": threshold},
        draw,
    )


def _piled(votes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return a place for each tumour, such that a pile is as high as its count."""
    points = np.empty((len(votes), 2))
    for count in np.unique(votes):
        pile = np.flatnonzero(votes == count)
        layer, place = np.divmod(np.arange(len(pile)), _ABREAST)
        places = [count + 0.26 * (place - 1), _ABREAST * (layer + 0.6)]
        points[pile[labels[pile].argsort(kind="stable")]] = np.column_stack(places)
    return points
