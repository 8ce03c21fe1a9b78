"""The digit explorer: a handwritten digit beside its neighbours, which change when it is shifted."""

import ipywidgets as widgets
import numpy as np

from ...widgets import markup
from ...widgets.panel import Panel, checkbox, slider
from ...words import counted
from .data import MARGIN, digits

K, ON_SHOW = 5, 20
SHIFTS = range(-MARGIN, MARGIN + 1)
_CSS = """
.digit-row { display: grid; grid-template-columns: 1.35fr repeat(5, 1fr); align-items: end; gap: 0.6em; }
.digit-row > div { text-align: center; }
.digit-row > div:first-child { margin-right: 0.9em; }
.digit-row svg { display: block; box-sizing: border-box; width: 100%; border: 1px solid var(--rule); }
.digit-row path { fill: var(--ink); }
.digit-row .live-right, .digit-row .live-wrong { font-size: 1em; }
.digit-row + .live-figures { margin-top: 0.6em; }
@container (max-width: 32em) {
  .digit-row { grid-template-columns: repeat(3, 1fr); align-items: start; font-size: 0.88em; }
  .digit-row > div:first-child { margin-right: 0; }
}
"""


def digit_explorer() -> Panel:
    """Return a panel of one test digit, shifted sideways, and its five nearest training digits."""
    which = slider("Test digit", 1, ON_SHOW)
    shift = widgets.IntSlider(0, min=SHIFTS[0], max=SHIFTS[-1], description="Shift")
    copies = checkbox("Add shifted copies to the training set", False)
    train, test, train_labels, test_labels = digits()
    stored = np.concatenate([np.roll(train, by, axis=2) for by in sorted(SHIFTS, key=abs)])
    labels = np.tile(train_labels, len(SHIFTS))
    neighbours, winners = {}, {}
    for by in SHIFTS:
        keys = _ranking_keys(np.roll(test, by, axis=2), stored)
        for on, rows in ((False, len(train)), (True, len(stored))):
            nearest = np.sort(np.partition(keys[:, :rows], K)[:, :K])
            neighbours[by, on] = np.divmod(nearest, len(stored))
            winners[by, on] = np.eye(10)[labels[nearest % len(stored)]].sum(axis=1).argmax(axis=1)

    def draw() -> tuple[str, str]:
        at, view = which.value - 1, (shift.value, copies.value)
        truth, winner = test_labels[at], winners[view][at]
        squared, rows = (part[at] for part in neighbours[view])
        tiles = [
            _tile(np.roll(test[at], shift.value, axis=1), "<b>The query</b>", f"<div>truly {truth}</div>")
        ]
        for row, distance in zip(rows, squared**0.5, strict=True):
            style, sign = ("live-right", "✓") if labels[row] == truth else ("live-wrong", "✗")
            vote = f'<div class="{style}">{sign} votes {labels[row]}</div>'
            tiles.append(_tile(stored[row], f"distance {distance:.0f}", vote))
        accuracy = np.mean(winners[view] == test_labels)
        figures = {
            "prediction": str(winner),
            f"accuracy on {len(test)} digits": f"{accuracy:.2f}",
            "training images": str(len(stored if copies.value else train)),
        }
        side = "right" if shift.value > 0 else "left"
        moved = f"Shifted {counted(abs(shift.value), 'pixel')} to the {side}" if shift.value else "Unshifted"
        return (
            f'<div class="live-below"><div class="digit-row">{"".join(tiles)}</div>'
            f"{markup.figures(figures)}</div>",
            f"{moved}, this {truth} is {'rightly' if winner == truth else 'wrongly'} read as {winner}. "
            f"With every test digit {'shifted like this' if shift.value else 'unshifted'}, "
            f"the accuracy is {accuracy:.2f}.",
        )

    return Panel(
        "Digit explorer",
        f"A test digit and its {K} nearest training digits. Shift it sideways.",
        [[which, shift], [copies]],
        {"which": which, "shift": shift, "copies": copies},
        draw,
        _CSS,
    )


def _ranking_keys(queries: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """Return keys to sort by: squared distance × rows + row, so that a tie goes to the earlier row."""
    # The pixels are small whole numbers, so single precision is exact.
    a, b = (images.reshape(len(images), -1).astype(np.float32) for images in (queries, stored))
    squared = (a**2).sum(axis=1)[:, None] - 2 * a @ b.T + (b**2).sum(axis=1)
    return squared.astype(np.int32) * len(b) + np.arange(len(b), dtype=np.int32)


def _tile(image: np.ndarray, above: str, below: str) -> str:
    pixels = "".join(
        f'<path opacity="{image[row, column] / 16:.2f}" d="M{column},{row}h1v1h-1z"/>'
        for row, column in np.argwhere(image).tolist()
    )
    return (
        f'<div>{above}<svg role="img" aria-label="A handwritten digit" shape-rendering="crispEdges" '
        f'viewBox="0 0 {len(image)} {len(image)}">{pixels}</svg>{below}</div>'
    )
