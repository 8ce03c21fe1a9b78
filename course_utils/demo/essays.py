"""Simulated written answers, each with the mark and the comment that the simulated marker gives it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Essay:
    text: str
    share: float  # of the points
    comment: str


# By the written answer's cell.
ESSAYS = {
    "defend_k": [
        Essay(
            "No. 0.002 of 500 test rows is one row, so another split could put a different K on top. We also "
            "picked 24 by looking at the test rows, so its error is too hopeful. I would cross-validate on "
            "the training rows and use the test rows once, at the end.",
            1,
            "All three points are here, and clearly put.",
        ),
        Essay(
            "The gap is a single test row, which is luck. And once the test set has chosen K it is no longer "
            "a fair test, so new data would do a bit worse. I'd take an odd K from the flat part, so that "
            "votes can't tie.",
            1,
            "Good: you turned the gap into rows, and saw why the lowest error flatters.",
        ),
        Essay(
            "It is only better by one row out of 500, so I don't think that means much. I would choose 11 "
            "because it is odd and the curve is already flat there.",
            2 / 3,
            "A sound choice. Which rows were used to pick K, and what does that do to the error you quote?",
        ),
        Essay(
            "24 is even so there could be ties. An odd K near it, where the curve is flat, would be safer.",
            1 / 3,
            "True about ties. Now work out how many test rows the gap between the two errors is.",
        ),
        Essay(
            "Yes, K = 24 has the lowest error on the plot, so it is the best one.",
            0,
            "It is the lowest on this one split. By how many rows, and would another split agree?",
        ),
    ]
}
GENERIC = [
    Essay("A simulated answer that makes its claim and gives a reason from the results.", 1, "Complete."),
    Essay("A simulated answer that makes its claim, with no reason.", 0.5, "Say why, as well as what."),
    Essay("A simulated answer that misses the question.", 0, "Read the question again."),
]


def essays_for(cell_id: str) -> list[Essay]:
    """The best first."""
    return ESSAYS.get(cell_id, GENERIC)
