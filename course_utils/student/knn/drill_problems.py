"""Practice problems on fresh numbers, each with its named mistakes and its working."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial import distance
from sklearn import metrics

from ..checks.forms import Number
from ..checks.judge import judge
from ..checks.observe import observe
from ..checks.questions import Part, Rival
from ..checks.targets import seal
from ..checks.verdict import Verdict
from .mistakes import MISTAKES

DECIMALS = 2
SHARE_DECIMALS = 3  # as the exercises ask
_APART = 2 * 10**-DECIMALS  # results further apart than this stay different once rounded


@dataclass(frozen=True)
class Problem:
    """A practice question on a small table, with its answer, its named mistakes and its working."""

    question: str
    table: pd.DataFrame
    answer: float
    mistakes: dict[str, float]  # what each of `MISTAKES` that applies would give
    working: list[str]
    decimals: int = DECIMALS

    def verdict(self, attempt: float) -> Verdict:
        """Judge an attempt, and name its mistake if it is a known one."""
        rivals = [
            # People round a percentage to a whole number.
            Rival(name, MISTAKES[name], 0, [seal(result, 0 if name == "percent" else self.decimals, "")])
            for name, result in self.mistakes.items()
        ]
        part = Part("answer", Number(decimals=self.decimals), [seal(self.answer, self.decimals, "")], rivals)
        return judge(part, observe(attempt, None))


def pose(kind: str, random: np.random.Generator) -> Problem:
    """Return a problem on which the right answer and every named mistake all give different results."""
    while True:
        problem = KINDS[kind](random)
        if problem is None:
            continue
        results = [problem.answer, *problem.mistakes.values()]
        if all(abs(one - other) > _APART for one, other in combinations(results, 2)):
            return problem


def _distance(random: np.random.Generator) -> Problem:
    a, b = random.integers(1, 16, size=(2, random.integers(2, 5)))
    answer, squared = distance.euclidean(a, b), distance.sqeuclidean(a, b)
    features = [f"feature {number + 1}" for number in range(len(a))]
    return Problem(
        "What is the Euclidean distance between A and B?",
        pd.DataFrame([a, b], index=["A", "B"], columns=features),
        answer,
        {
            "no_root": squared,
            "no_squaring": distance.cityblock(a, b),
            "root_of_unsquared": distance.cityblock(a, b) ** 0.5,
            "last_feature_missed": distance.euclidean(a[:-1], b[:-1]),
        },
        [
            f"Subtract B from A: {_listed(a - b)}.",
            f"Square: {_listed((a - b) ** 2)}.",
            f"Add: {_listed((a - b) ** 2, ' + ')} = {_shown(squared)}.",
            f"Take the root: √{_shown(squared)} {_comes_to(answer)}.",
        ],
    )


def _z_score(random: np.random.Generator) -> Problem | None:
    values = np.sort(random.choice(np.arange(1, 21), size=random.integers(4, 6), replace=False))
    at, count, mean, std = random.integers(len(values)), len(values), values.mean(), values.std()
    answer, gaps = stats.zscore(values)[at], values - mean
    # The mean is whole, and a student who rounds the standard deviation on the way is still right.
    if mean % 1 or round(gaps[at] / round(std, DECIMALS), DECIMALS) != round(answer, DECIMALS):
        return None
    return Problem(
        f"Standardise this feature as `StandardScaler` does. What is the z-score of {values[at]}?",
        pd.DataFrame([values], index=["value"], columns=[f"sample {number + 1}" for number in range(count)]),
        answer,
        {
            "sample_std": stats.zscore(values, ddof=1)[at],
            "variance_for_std": answer / std,
            "not_divided": gaps[at],
            "sign_flipped": -answer,
        },
        [
            f"The mean: ({_listed(values, ' + ')}) ÷ {count} = {_shown(mean)}.",
            f"Each value minus the mean: {_listed(gaps)}.",
            f"The variance: ({_listed(gaps**2, ' + ')}) ÷ {count} = {_shown(values.var())}.",
            f"The standard deviation: √{_shown(values.var())} {_comes_to(std, 4)}.",
            f"The z-score: ({values[at]} − {_shown(mean)}) ÷ {_shown(std)} {_comes_to(answer)}.",
        ],
    )


def _metric(random: np.random.Generator) -> Problem:
    matrix = random.integers(2, 20, size=(2, 2)) + np.diag(random.integers(10, 40, size=2))
    true, predicted = (np.repeat(side.ravel(), matrix.ravel()) for side in np.indices(matrix.shape))
    name, label = str(random.choice(["accuracy", "error rate", "precision", "recall"])), random.integers(2)
    if name in ("accuracy", "error rate"):
        accuracy = metrics.accuracy_score(true, predicted)
        if name == "accuracy":
            answer, mistakes = accuracy, {"error_for_accuracy": 1 - accuracy}
            counted, top = "The right predictions are on the diagonal", matrix.diagonal()
        else:
            answer, mistakes = 1 - accuracy, {"accuracy_for_error": accuracy}
            counted, top = "The wrong predictions are off the diagonal", np.fliplr(matrix).diagonal()
        among, bottom = "All the predictions", matrix.ravel()
    else:
        precisions, recalls, *_ = metrics.precision_recall_fscore_support(true, predicted)
        if name == "precision":
            scores, mistakes = precisions, {"recall_for_precision": recalls[label]}
            among, bottom = f"All that are *predicted* as class {label} make up a column", matrix.T[label]
        else:
            scores, mistakes = recalls, {"precision_for_recall": precisions[label]}
            among, bottom = f"All that *truly* are class {label} make up a row", matrix[label]
        answer, mistakes["other_class"] = scores[label], scores[1 - label]
        counted, top = f"Class {label}, rightly predicted", matrix.diagonal()[[label]]
        name += f" of class {label}"
    return Problem(
        f"Here is a confusion matrix. What is the {name}, as a fraction?",
        pd.DataFrame(matrix, index=["true 0", "true 1"], columns=["predicted 0", "predicted 1"]),
        answer,
        {**mistakes, "percent": 100 * answer},
        [
            f"{counted}: {_summed(top)}.",
            f"{among}: {_summed(bottom)}.",
            f"The {name}: {top.sum()} ÷ {bottom.sum()} {_comes_to(answer, SHARE_DECIMALS)}.",
        ],
        SHARE_DECIMALS,
    )


# A maker gives None for numbers that would be unkind.
KINDS: dict[str, Callable[[np.random.Generator], Problem | None]] = {
    "distances": _distance,
    "z-scores": _z_score,
    "metrics": _metric,
}


def _shown(number: float, decimals: int = 4) -> str:
    return f"{round(number, decimals):g}".replace("-", "−")


def _listed(numbers: Iterable[float], between: str = ", ") -> str:
    return between.join(map(_shown, numbers))


def _summed(counts: np.ndarray) -> str:
    return f"{_listed(counts, ' + ')} = {counts.sum()}" if len(counts) > 1 else _listed(counts)


def _comes_to(number: float, decimals: int = DECIMALS) -> str:
    """Return `= 2.5` if rounding loses nothing, or else `≈ 2.65`."""
    if round(number, decimals) == round(number, 9):
        return f"= {_shown(number)}"
    return f"≈ {number:.{decimals}f}".replace("-", "−")
