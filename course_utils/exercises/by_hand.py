"""The week's three calculations by hand, as questions on each student's own numbers.

The methods are plain arithmetic: release tries each of them on thousands of draws.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product
from random import Random
from statistics import fmean, median
from typing import Any

from ..student.checks.forms import Labels, Number, Numbers
from .declare import Follows, Method, Mistake, OnPaper, OwnNumbers, Value
from .known_mistakes import known

Rows = Sequence[Sequence[Any]]
FARTHEST = "That starts from the farthest rows. The nearest have the *smallest* distances."
KS = (1, 3, 5)
BASKET_HINTS = [
    "For each row: subtract the query's two numbers from its two, square both differences, and add.",
    "Rank from the smallest. Write each row's label beside its letter, and count among the first K only.",
]
METRIC_HINTS = [
    "Write the total of each row and of each column round the edge of the matrix.",
    "Precision and recall share a top number: the cell where the class's row meets its column.",
    "Under it goes the column's total for precision, and the row's total for recall.",
]

# Distances, a ranking and votes. The numbers are a table of two features and a label, and a query.


def basket(
    names: str, kinds: tuple[str, str], columns: Sequence[str], low: int, called: Sequence[str]
) -> tuple[OwnNumbers, Callable[..., list[Value]]]:
    """Return a question on distances, a ranking and votes, and a function that makes its three parts.

    `names` has a letter for each row, and `called` is what the notebook calls the table and the query.
    """
    question = _Basket(names, kinds, columns, low, called)
    tables = {called[0]: (names, columns)}
    return OwnNumbers(question.draw, question.working, tables, question.on_paper), question.parts


@dataclass(frozen=True)
class _Basket:
    """The methods of a `basket` question."""

    names: str
    kinds: tuple[str, str]  # the two labels
    columns: Sequence[str]  # two features, then the label
    low: int  # every number is above this
    called: Sequence[str]

    def draw(self, random: Random) -> dict[str, Any] | None:
        """Return a table and a query, or None if every K gives one label, which leaves nothing to count."""
        least, most = self.low + 10, self.low + 25
        query = (random.randint(least, most), random.randint(least, most))
        steps = [step for step in range(-9, 10) if step]
        rows = []
        for _ in self.names:
            features = [x + random.choice(steps) for x in query]
            rows.append([*features, random.choice(self.kinds)])
        if len(set(self.predictions(rows, query))) == 1:
            return None
        return dict(zip(self.called, (rows, query), strict=True))

    def rankings_by(self, distances: Sequence[float], *_: Any) -> Iterator[list[str]]:
        """Yield every order of the letters that puts the nearest first. A slip can make two rows tie."""
        rows = list(zip(self.names, distances, strict=True))
        ties = []
        for distance in sorted(set(distances)):
            ties.append([name for name, own in rows if own == distance])
        for orders in product(*map(permutations, ties)):
            yield [name for order in orders for name in order]

    def ranking(self, rows: Rows, query: Sequence[int]) -> list[str]:
        """Return the rows' letters, nearest first."""
        return next(self.rankings_by(_sums(rows, query, _square)))

    def kinds_of(self, ranked: Sequence[str], rows: Rows) -> list[str]:
        """Return the label of the row that each letter names."""
        return [rows[self.names.index(name.upper())][-1] for name in ranked]

    def votes(self, ranked: Sequence[str], rows: Rows) -> list[str]:
        """Return the label that wins for each of `KS`, given a ranking."""
        return [Counter(self.kinds_of(ranked[:k], rows)).most_common(1)[0][0] for k in KS]

    def predictions(self, rows: Rows, query: Sequence[int]) -> list[str]:
        """Return the query's predicted label for each of `KS`."""
        return self.votes(self.ranking(rows, query), rows)

    def working(self, rows: Rows, query: Sequence[int]) -> list[str]:
        """Return the lines of a worked answer."""
        ranked = self.ranking(rows, query)
        kinds = self.kinds_of(ranked, rows)
        lines = [
            f"{name}: ({row[0]} − {query[0]})² + ({row[1]} − {query[1]})² = {total}."
            for name, row, total in zip(self.names, rows, _sums(rows, query, _square), strict=True)
        ]
        listed = (f"{name} ({kind})" for name, kind in zip(ranked, kinds, strict=True))
        lines.append(f"Nearest first: {', '.join(listed)}.")
        for k in KS:
            winner, count = Counter(kinds[:k]).most_common(1)[0]
            lines.append(f"K = {k}: {winner}, by {count} to {k - count}.")
        return lines

    def on_paper(self, rows: Rows, query: Sequence[int]) -> str:
        """Return a quiz's opening words."""
        return (
            f"The table is a training set. A new sample, the query, has **{self.columns[0]} {query[0]}** "
            f"and **{self.columns[1]} {query[1]}**."
        )

    def parts(self, squared: str, ranked: str, predictions: str) -> list[Value]:
        """Return the three parts, under the names that the notebook gives to their answers."""
        return [
            Value(
                squared,
                Numbers(decimals=2, entries=tuple(self.names)),
                oracle=lambda rows, query: _sums(rows, query, _square),
                mistakes=SQUARED_MISTAKES,
                weight=3,
                on_paper=OnPaper(
                    "Find the **squared** distance from the query to each row.",
                    minutes=0.5 + 0.5 * len(self.names),
                    boxes=self.names,
                    lines=len(self.names),
                ),
            ),
            Value(
                ranked,
                Labels(tuple(self.names)),
                oracle=self.ranking,
                mistakes=[Mistake("farthest", FARTHEST, lambda *numbers: self.ranking(*numbers)[::-1])],
                follows=Follows([squared], self.rankings_by),
                on_paper=OnPaper("Write the rows' letters in order, nearest first.", minutes=0.5, lines=1),
                weight=1.5,
            ),
            Value(
                predictions,
                Labels(self.kinds, entries=tuple(map(str, KS))),
                oracle=self.predictions,
                mistakes=[
                    Mistake(
                        "k_ignored",
                        "You gave the nearest row's label for every K. Count afresh among the nearest K.",
                        lambda rows, query: self.kinds_of(self.ranking(rows, query)[:1], rows) * len(KS),
                    )
                ],
                follows=Follows([ranked], lambda order, rows, _: self.votes(order, rows)),
                on_paper=OnPaper(
                    f"Which {self.columns[-1]} is predicted for the query with each K?",
                    minutes=1,
                    boxes=[f"K = {k}" for k in KS],
                    lines=len(KS),
                ),
                weight=1.5,
            ),
        ]


def _square(gap: float) -> float:
    return gap * gap


def _sums(rows: Rows, query: Sequence[int], of_gap: Callable[[float], float]) -> list[float]:
    """For each row, add up `of_gap` of each feature's difference from the query."""
    return [sum(of_gap(value - x) for value, x in zip(row, query, strict=False)) for row in rows]


SQUARED_MISTAKES = [
    Mistake(
        "root_taken",
        "You took the square root. The question asks for the *squared* distance, so stop one step earlier.",
        lambda rows, query: [math.sqrt(total) for total in _sums(rows, query, _square)],
    ),
    known("no_squaring", lambda rows, query: _sums(rows, query, abs)),
    known("last_feature_missed", lambda rows, query: _sums(rows, query[:-1], _square)),
    Mistake(
        "sum_squared",
        "You added the differences and then squared the sum. Square each one before you add.",
        lambda rows, query: [_square(total) for total in _sums(rows, query, float)],
    ),
    Mistake(
        "negative_square",
        "A square is never negative. Python reads `-3**2` as minus 9, so write `(-3)**2`.",
        lambda rows, query: _sums(rows, query, lambda gap: gap * abs(gap)),
    ),
    Mistake(
        "ranked_too_soon",
        "Those are the right numbers, but sorted, for half the marks. Keep each with its row of the table.",
        lambda rows, query: sorted(_sums(rows, query, _square)),
        credit=0.5,
    ),
]

# Metrics. The numbers are one confusion matrix.


def matrix(
    called: str, classes: Sequence[str], asked: dict[str, tuple[str, int]]
) -> tuple[OwnNumbers, list[Value]]:
    """Return a question on a confusion matrix, and its parts.

    `asked` has, for each answer's name, a metric and the number of the class that it is of.
    """

    def draw(random: Random) -> dict[str, Any]:
        places = range(len(classes))
        counts = []
        for i in places:
            counts.append([random.randint(30, 95) if i == j else random.randint(3, 28) for j in places])
        return {called: counts}

    def working(counts: Rows) -> list[str]:
        lines = []
        for metric, label in asked.values():
            top, bottom = _CELLS[metric](counts, label)
            title = _title(metric, classes[label])
            lines.append(f"The {title}: {_summed(top)} ÷ {_summed(bottom)} = {sum(top) / sum(bottom):.3f}.")
        return lines

    headings = [f"truly {name}" for name in classes], [f"predicted {name}" for name in classes]
    parts: list[Value] = []
    follows = None
    for name, (metric, label) in asked.items():
        part = _metric_part(name, metric, label, classes)
        if metric in ("accuracy", "error rate"):  # whichever comes second follows from the first
            part = replace(part, follows=follows)
            follows = _the_rest_of(part)
        parts.append(part)
    opening = "This confusion matrix counts a model's predictions."
    return OwnNumbers(draw, working, tables={called: headings}, on_paper=lambda _: opening), parts


def _the_rest_of(first: Value) -> Follows:
    """Return how the error rate follows from the student's accuracy, or the other way round."""

    def the_rest(share: float, counts: Rows) -> Iterator[float]:
        yield 1 - share
        true = first.oracle(counts)
        yield share * (1 - true) / true  # both were divided by one wrong total

    return Follows([first.name], the_rest)


def _title(metric: str, of_class: str) -> str:
    return metric if metric in ("accuracy", "error rate") else f"{metric} of {of_class}"


def _cells(counts: Rows, keep: Callable[[int, int], bool] = lambda i, j: True) -> list[int]:
    """Return the counts for whose row and column `keep` is true."""
    return [count for i, row in enumerate(counts) for j, count in enumerate(row) if keep(i, j)]


# For each metric, the cells that add up to the top of its fraction, and those of the bottom.
_CELLS: dict[str, Callable[[Rows, int], tuple[list[int], list[int]]]] = {
    "accuracy": lambda counts, _: (_cells(counts, lambda i, j: i == j), _cells(counts)),
    "error rate": lambda counts, _: (_cells(counts, lambda i, j: i != j), _cells(counts)),
    "precision": lambda counts, label: ([counts[label][label]], [row[label] for row in counts]),
    "recall": lambda counts, label: ([counts[label][label]], list(counts[label])),
}
# For each metric, the id of a mistake, and the metric that is worked out in its place.
_CONFUSED_WITH = {
    "accuracy": ("error_for_accuracy", "error rate"),
    "error rate": ("accuracy_for_error", "accuracy"),
    "precision": ("recall_for_precision", "recall"),
    "recall": ("precision_for_recall", "precision"),
}


def _share(metric: str, label: int) -> Method:
    """Return the method that works a metric out from a matrix."""

    def share(counts: Rows) -> float:
        top, bottom = _CELLS[metric](counts, label)
        return sum(top) / sum(bottom)

    return share


def _metric_part(name: str, metric: str, label: int, classes: Sequence[str]) -> Value:
    mistake, other = _CONFUSED_WITH[metric]
    mistakes = [known(mistake, _share(other, label))]
    if metric in ("precision", "recall"):
        mistakes += [
            known("other_class", _share(metric, each)) for each in range(len(classes)) if each != label
        ]
        over_all = "You divided by the whole matrix. Precision divides by one column, and recall by one row."
        mistakes.append(Mistake("divided_by_all", over_all, lambda c: c[label][label] / sum(_cells(c))))
    words = f"Find the **{_title(metric, f'the class “{classes[label]}”')}**, as a decimal to 3 places."
    return Value(
        name,
        Number(decimals=3),
        oracle=_share(metric, label),
        mistakes=mistakes,
        on_paper=OnPaper(words, minutes=1, lines=1),
    )


def _summed(counts: Sequence[int]) -> str:
    """Write counts as a sum: `[3, 4]` gives `(3 + 4)`."""
    return f"({' + '.join(map(str, counts))})" if len(counts) > 1 else str(counts[0])


# Z-scores. The numbers are five values with a whole mean.


def five_values(called: str, mean: str, std: str, z: str) -> tuple[OwnNumbers, list[Value]]:
    """Return a question on standardising five values, and its parts, under these names in the notebook."""

    def draw(random: Random) -> dict[str, Any] | None:
        values = sorted(random.sample(range(10, 60), 5))
        # A student who rounds the standard deviation on the way is still right.
        exact = [round(score, 2) for score in _z_scores(values)]
        from_rounded = [round(score, 2) for score in _z_scores(values, round(_std(values), 2))]
        return {called: values} if exact == from_rounded and sum(values) % 5 == 0 else None

    def working(values: list[int]) -> list[str]:
        gaps = [value - fmean(values) for value in values]
        return [
            f"The mean: {_summed(values)} ÷ 5 = {fmean(values):g}.",
            f"Each value minus the mean: {', '.join(f'{gap:g}' for gap in gaps)}.",
            f"The variance: {_summed([round(gap * gap) for gap in gaps])} ÷ 5 = {_std(values) ** 2:g}.",
            f"The standard deviation is its root: {_std(values):.2f}.",
            f"Each gap divided by that: {', '.join(f'{score:.2f}' for score in _z_scores(values))}.",
        ]

    middle = Mistake(
        "median_for_mean", "That is the middle value. For the mean, add all and divide by n.", median
    )

    def on_paper(values: list[int]) -> str:
        return f"A feature is to be standardised. Its five values are **{', '.join(map(str, values))}**."

    return OwnNumbers(draw, working, on_paper=on_paper), [
        Value(
            mean,
            Number(decimals=2),
            oracle=fmean,
            mistakes=[middle],
            weight=0.5,
            on_paper=OnPaper("Find their **mean**.", minutes=1, lines=1),
        ),
        Value(
            std,
            Number(decimals=2),
            oracle=_std,
            mistakes=[
                known("sample_std", lambda values: _std(values) * math.sqrt(5 / 4)),
                known("variance_for_std", lambda values: _std(values) ** 2),
            ],
            follows=Follows(
                [mean], lambda centre, values: math.sqrt(fmean(_square(v - centre) for v in values))
            ),
            on_paper=OnPaper(
                "Find the **standard deviation** that standardising uses, to 2 decimal places.",
                minutes=2.5,
                lines=3,
            ),
            weight=1.5,
        ),
        Value(
            z,
            Numbers(decimals=2),
            oracle=_z_scores,
            mistakes=[
                known("sample_std", lambda values: _z_scores(values, _std(values) * math.sqrt(5 / 4))),
                known("variance_for_std", lambda values: _z_scores(values, _std(values) ** 2)),
                known("not_divided", lambda values: _z_scores(values, 1)),
                known("sign_flipped", lambda values: _z_scores(values, -_std(values))),
                Mistake(
                    "signs_dropped",
                    "The minus signs are missing. A value below the mean has a negative z-score.",
                    lambda values: [*map(abs, _z_scores(values))],
                ),
            ],
            follows=Follows(
                [mean, std], lambda centre, spread, values: [(v - centre) / spread for v in values]
            ),
            on_paper=OnPaper("Find their **z-scores**, in order, to 2 decimal places.", minutes=2, lines=1),
            weight=2,
        ),
    ]


def _std(values: Sequence[float]) -> float:
    mean = fmean(values)
    return math.sqrt(fmean(_square(value - mean) for value in values))


def _z_scores(values: Sequence[float], spread: float = 0) -> list[float]:
    """Return the z-scores. A `spread` stands in for the standard deviation."""
    mean = fmean(values)
    spread = spread or _std(values)
    return [(value - mean) / spread for value in values]
