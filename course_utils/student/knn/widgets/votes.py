"""Show a vote: as bars, and in words."""

from collections.abc import Sequence

import numpy as np

from ...widgets.chart import class_key, colour
from ...widgets.panel import asset
from ...words import listed

VOTES_CSS = asset(__package__, "votes.css")
DISTANCE_TIE = " Here a tied distance goes to the earlier row; scikit-learn may take another."


def vote_bars(names: Sequence[str], votes: np.ndarray, k: int) -> str:
    """Return HTML with a bar for each class's share of the K votes."""
    counts = votes.tolist()
    tied = counts.count(max(counts)) > 1 and max(counts) > 0
    bars = "".join(
        f'<span>{class_key(number, name)}</span><span class="vote-track">'
        f'<span style="width:{count / k:.0%};background:{colour(number)}"></span></span>'
        f"<b>{count}{' tie' if tied and count == max(counts) else ''}</b>"
        for number, (name, count) in enumerate(zip(names, counts, strict=True))
    )
    return f'<div class="vote-bars">{bars}</div>'


def tally(names: Sequence[str], votes: np.ndarray) -> str:
    """Return the votes as text: `2 virginica and 1 versicolor`."""
    order = np.argsort(-votes.astype(int), kind="stable")
    return listed([f"{votes[number]} {names[number]}" for number in order if votes[number]])


def vote_tie(winner: str) -> str:
    """Return the sentence that says who wins a tied vote, and why."""
    return f" The vote is tied, and a tie goes to the class that comes first in sorted order: {winner}."
