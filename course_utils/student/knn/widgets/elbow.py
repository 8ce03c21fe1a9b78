"""The elbow replay: the loop over K, with the confusion matrix behind each point."""

from collections import Counter
from html import escape

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_fscore_support

from ...widgets import markup
from ...widgets.chart import Chart, colour, icon
from ...widgets.panel import Panel, Player, slider
from ...words import counted, listed
from .neighbours import poll
from .votes import DISTANCE_TIE

MAX_CLASSES = 30
# Training error compares every training row with every other, so a large table is sampled.
TRAINING_SAMPLE = 2000

_TEST = f'class="live-curve" stroke="{colour(0)}"'
_TRAINING = f'class="live-curve" stroke="{colour(1)}" stroke-dasharray="7 4"'
_BAND = f'fill="{colour(2)}" opacity=".25"'


def elbow_replay(
    X_train: ArrayLike, X_test: ArrayLike, y_train: ArrayLike, y_test: ArrayLike, max_k: int = 59
) -> Panel:
    """Replay K = 1 to `max_k`, or to the number of training rows if that is less.

    The four arguments are in the order that `train_test_split` returns them.
    """
    if not isinstance(max_k, int | np.integer) or max_k < 1:
        raise ValueError(f"max_k must be a whole number, 1 or more, not {max_k!r}.")
    train, train_labels = _checked(X_train, y_train, "train")
    test, test_labels = _checked(X_test, y_test, "test")
    named = isinstance(X_train, pd.DataFrame) and isinstance(X_test, pd.DataFrame)
    if train.shape[1] != test.shape[1] or (named and list(train.columns) != list(test.columns)):
        raise ValueError("X_train and X_test must have the same columns, in the same order.")
    classes, names = pd.factorize(np.concatenate([train_labels, test_labels]), sort=True)
    if not 2 <= len(names) <= MAX_CLASSES:
        raise ValueError(f"The labels must name 2 to {MAX_CLASSES} classes, but they name {len(names):,}.")
    loop = _Loop(train.to_numpy(float), test.to_numpy(float), classes, names, min(int(max_k), len(train)))
    k = slider("K", 1, len(loop.ks))
    player = Player.over(k, milliseconds=400)
    return Panel(
        "Elbow replay",
        "Each point is one turn of the loop. Move K, or press Play, and see where the error stops falling.",
        [[player.buttons, k]],
        {"k": k, "step": player.step},
        lambda: (loop.picture(k.value), loop.sentence(k.value)),
    )


def _checked(X: ArrayLike, y: ArrayLike, part: str) -> tuple[pd.DataFrame, np.ndarray]:
    """Return the features and the labels, or raise a ValueError that says what is wrong with them."""
    labels = np.asarray(y, dtype=object)
    if np.ndim(X) != 2 or not np.size(X) or labels.shape not in [np.shape(X)[:1], (np.shape(X)[0], 1)]:
        raise ValueError(
            f"X_{part} must be a table and y_{part} must have one label for each of its rows, but their "
            f"shapes are {np.shape(X)} and {labels.shape}. "
            "The order is X_train, X_test, y_train, y_test."
        )
    try:
        features = pd.DataFrame(X).astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"X_{part} must hold numbers only: {error}") from None
    if not np.isfinite(features.to_numpy()).all() or pd.isna(labels).any():
        raise ValueError(f"X_{part} or y_{part} has missing or infinite values. Drop or fill them first.")
    return features, labels.ravel()


class _Loop:
    """All that the loop would compute, for every K."""

    def __init__(
        self, train: np.ndarray, test: np.ndarray, classes: np.ndarray, names: np.ndarray, max_k: int
    ) -> None:
        known, truth = classes[: len(train)], classes[len(train) :]
        self.names = [escape(str(name)) for name in names]
        self.ks = np.arange(1, max_k + 1)
        self.size = len(test)
        result = poll(train, known, test, max_k)
        self.tied_distances = result.tied_distance.sum(axis=0)
        self.tie_winners = [
            names[won[tied]] for won, tied in zip(result.winners.T, result.tied_vote.T, strict=True)
        ]
        self.wrong = (result.winners != truth[:, None]).sum(axis=0)

        self.sampled = len(train) > TRAINING_SAMPLE
        sample = np.random.default_rng(0).permutation(len(train))[:TRAINING_SAMPLE]
        recalled = poll(train, known, train[sample], max_k).winners
        self.training_error = (recalled != known[sample, None]).mean(axis=0)

        count = len(names)
        self.matrices = np.zeros((len(self.ks), count, count), int)
        np.add.at(self.matrices, (np.arange(len(self.ks)), truth[:, None], result.winners), 1)
        # Giving each K its own run of class numbers scores them all in one call.
        turn, true, predicted = np.indices(self.matrices.shape).reshape(3, -1)
        scores = precision_recall_fscore_support(
            turn * count + true,
            turn * count + predicted,
            sample_weight=self.matrices.ravel(),
            zero_division=np.nan,
        )
        self.precision, self.recall = (np.reshape(score, (max_k, count)) for score in scores[:2])

    def picture(self, k: int) -> str:
        """Return the curve up to K, beside that K's errors and confusion matrix."""
        sample = f" (on {TRAINING_SAMPLE:,} of the rows)" if self.sampled else ""
        keys = markup.legend(
            [],
            icon(f'<path {_TEST} d="M-9,0H9"/><circle r="4" fill="{colour(0)}"/>') + "test error",
            icon(f'<path {_TRAINING} d="M-9,0H9"/>') + f"training error{sample}",
            icon(f'<path {_BAND} d="M-9,-7H9V7H-9z"/><path {_BAND} d="M-9,0H9V7H-9z"/>')
            + "within one or two test rows of the best",
        )
        figures = {
            "test error": f"{self.wrong[k - 1] / self.size:.3f}",
            f"wrong of {self.size:,}": f"{self.wrong[k - 1]:,}",
            "training error": f"{self.training_error[k - 1]:.3f}",
        }
        return markup.column(self._chart(k), keys, wide=True) + markup.column(
            markup.figures(figures),
            self._matrix(k),
            markup.note(
                "<b>Recall</b> reads along a row: of the rows truly in a class, the share that was found. "
                "<b>Precision</b> reads down a column: of the rows given a class, the share that was right."
            ),
            markup.note(f"One test row is worth {1 / self.size:.2g} of error."),
            heading=f"K = {k}",
        )

    def _chart(self, k: int) -> str:
        test = np.column_stack([self.ks, self.wrong / self.size])
        training = np.column_stack([self.ks, self.training_error])
        best, row = test[:, 1].min(), 1 / self.size
        top = 1.1 * max(test[:, 1].max(), training[:, 1].max(), best + 2 * row)
        left, right = 0, len(self.ks) + 1
        chart = Chart((left, right), (-0.03 * top, top), height=330)
        bands = "".join(
            chart.line([(left, best), (right, best), (right, edge), (left, edge)], _BAND)
            for edge in (best + row, best + 2 * row)
        )
        drawing = (
            f'{bands}<g class="live-ahead">{chart.line(training, _TRAINING)}{chart.line(test, _TEST)}</g>'
            + chart.line([(k, -top), (k, top)], 'class="live-reach"')
            + chart.line(training[:k], _TRAINING)
            + chart.line(test[:k], _TEST)
            + chart.shapes(test[:k], np.zeros(k, int), 3.5)
            + chart.shapes(training[k - 1 : k], np.ones(1, int), 5)
            + chart.rings(test[k - 1 : k], 8)
        )
        axes = ("K (number of neighbours)", "error rate")
        return chart.svg(drawing, axes, "Test error and training error against K", whole_x=True)

    def _matrix(self, k: int) -> str:
        rows = []
        for true, counts in enumerate(self.matrices[k - 1].tolist()):
            cells = "".join(
                f'<td class="{"live-right" if given == true else "live-wrong" if count else ""}">{count}</td>'
                for given, count in enumerate(counts)
            )
            recall = _share(self.recall[k - 1, true])
            rows.append(f'<tr><th scope="row">true {self.names[true]}</th>{cells}<td>{recall}</td></tr>')
        precisions = "".join(f"<td>{_share(share)}</td>" for share in self.precision[k - 1])
        rows.append(f'<tr><th scope="row">precision</th>{precisions}<td></td></tr>')
        return markup.table(
            ["", *(f"predicted {name}" for name in self.names), "recall"], rows, "live-matrix"
        )

    def sentence(self, k: int) -> str:
        """Return in words how this K compares with the best, and any ties."""
        wrong = int(self.wrong[k - 1])
        behind = wrong - int(self.wrong.min())
        words = f"At K = {k} the test error is {wrong / self.size:.3f}: "
        words += f"{wrong:,} wrong of {self.size:,} test rows. "
        if behind:
            words += f"That is {counted(behind, 'row')} more than the best K gets wrong"
            words += ", too few to choose by." if behind <= 2 else "."
        else:
            words += "No K here does better."
        if won := Counter(self.tie_winners[k - 1]):
            shares = listed([f"{count:,} went to class {name}" for name, count in won.most_common()])
            words += (
                f" The vote was tied for {counted(won.total(), 'test row')}. "
                f"A tie goes to the class that comes first in sorted order, so {shares}."
            )
        if tied := int(self.tied_distances[k - 1]):
            words += f" For {counted(tied, 'test row')} the last neighbour's distance was tied.{DISTANCE_TIE}"
        return words


def _share(value: float) -> str:
    return "n/a" if np.isnan(value) else f"{value:.3f}"
