"""Simulated written answers, each with the mark and the comment that the simulated marker gives it."""

from dataclasses import dataclass

WORDINGS = 5  # of each point; a prime, for the sake of `Essay.text`
MIN_LIKENESS = 0.4


@dataclass(frozen=True)
class Essay:
    """A simulated written answer in several wordings, with the mark and the comment that it earns."""

    points: list[list[str]]  # for each sentence, its wordings
    share: float  # of the points
    comment: str
    meets: tuple[int, ...] = ()  # the rubric's lines, from 1, if it earns only some

    def text(self, seed: int) -> str:
        """Return one wording of the essay.

        Two of the seeds 0 to 24 share at most one sentence, so honest work does not look copied.
        """
        step, first = divmod(seed, WORDINGS)
        return " ".join(point[(first + step * at) % len(point)] for at, point in enumerate(self.points))


ONE_ROW = [
    "No. 0.002 of 500 test rows is one row, so another split could put a different K on top.",
    "The gap is a single test row, which is luck.",
    "It is only better by one row out of 500, so I don't think that means much.",
    "That's 23 mistakes against 24, and a reshuffle might easily reverse them.",
    "Just one prediction separates these two models: far too little to crown a winner.",
]
TOO_HOPEFUL = [
    "We also picked 24 by looking at the test rows, so its error is too hopeful.",
    "Once the test set has chosen K it is no longer a fair test, so new data would do a bit worse.",
    "Quoting the minimum of many tries flatters us, because we kept whichever got lucky.",
    "As for 4.6%, expect more than that in practice, since those very rows decided the contest.",
    "Their estimate is optimistic too: tuning and scoring were done on identical data.",
]
CROSS_VALIDATE = [
    "I would cross-validate on the training rows and use the test rows once, at the end.",
    "Better to average over five folds, and leave the held-out part alone until we have decided.",
    "My plan: tune with cross-validation, then report one final score.",
    "A separate validation set should do the choosing instead.",
    "They ought to compare candidates across several folds before touching any test data.",
]
ODD_AND_FLAT = [
    "I'd take an odd K from the flat part, so that votes can't tie.",
    "I would choose 11 because it is odd and the curve is already flat there.",
    "An odd K near it, where the curve is flat, would be safer.",
    "Anything odd along the plateau will do, say 13.",
    "Let's go with some odd value after the elbow levels off.",
]
EVEN = [
    "24 is even so there could be ties.",
    "With two classes, 24 voters can split evenly.",
    "A 12-12 draw worries me.",
    "Even numbers risk a deadlock.",
    "What if the vote comes out level?",
]
LOWEST = [
    "Yes, K = 24 has the lowest error on the plot, so it is the best one.",
    "I agree, since 0.046 is smaller than 0.048.",
    "Looks right to me: nothing beats 24.",
    "The graph bottoms out there, so they are correct.",
    "Less error wins, so keep 24.",
]

# By the written answer's cell.
ESSAYS = {
    "defend_k": [
        Essay([ONE_ROW, TOO_HOPEFUL, CROSS_VALIDATE], 1, "All three points are here, and clearly put."),
        Essay(
            [ONE_ROW, TOO_HOPEFUL, ODD_AND_FLAT],
            1,
            "Good: you turned the gap into rows, and saw why the lowest error flatters.",
        ),
        Essay(
            [ONE_ROW, ODD_AND_FLAT],
            2 / 3,
            "A sound choice. Which rows were used to pick K, and what does that do to the error you quote?",
            meets=(1, 3),
        ),
        Essay(
            [EVEN, ODD_AND_FLAT],
            1 / 3,
            "True about ties. Now work out how many test rows the gap between the two errors is.",
            meets=(3,),
        ),
        Essay(
            [LOWEST],
            0,
            "It is the lowest on this one split. By how many rows, and would another split agree?",
        ),
    ]
}
# The one that gets copied. It has words of its own, as a real student's would.
ORIGINALS = {
    "defend_k": Essay(
        [
            ["Honestly, neither claim survives a second look."],
            ["Multiply 0.002 by 500 and you get one solitary row, which is thinner than a coin toss."],
            ["Worse, my team-mate marked their own homework: the rows that crowned 24 also scored it."],
            ["So I'd bet real data lands somewhere above 4.6%."],
            ["I'd lock the test rows in a drawer, let cross-validation settle K, and unlock it just once."],
        ],
        1,
        "All three points are here, in lively words.",
    )
}
GENERIC = [
    Essay([["A simulated answer that makes its claim and gives a reason from the results."]], 1, "Complete."),
    Essay([["A simulated answer that makes its claim, with no reason."]], 0.5, "Say why, as well as what."),
    Essay([["A simulated answer that misses the question."]], 0, "Read the question again."),
]


def essays_for(cell_id: str) -> list[Essay]:
    """Return the essays that answer this cell, the best first."""
    return ESSAYS.get(cell_id, GENERIC)


def essay_behind(cell_id: str, answer: str) -> Essay | None:
    """Return the essay with most words in common with the answer, or None if none is close.

    A reworded copy is thus marked like its source.
    """
    given = set(answer.split())

    def likeness(essay: Essay) -> float:
        wordings = (set(essay.text(seed).split()) for seed in range(WORDINGS**2))
        return max(len(given & words) / len(given | words) for words in wordings)

    closest = max([*essays_for(cell_id), *ORIGINALS.values()], key=likeness)
    return closest if likeness(closest) >= MIN_LIKENESS else None
