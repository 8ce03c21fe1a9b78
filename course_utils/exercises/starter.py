"""The key of STARTER_NAME. Students never get this file.

Each declaration belongs to the cells of the same id in the master, which hold its prompt and its points.
"""

from statistics import mean, median
from typing import Any

from sklearn.linear_model import Ridge

from course_utils.exercises import (
    Criterion,
    Example,
    Exercise,
    Function,
    Label,
    Lesson,
    Mistake,
    Model,
    Number,
    Value,
    Written,
)

LESSON = Lesson(
    objectives={1: "Summarise a list of numbers", 2: "Fit a model"},
    libraries=["sklearn.linear_model"],  # imported once for the whole class, which makes grading quick
    error_notes={"division by zero": "Something was divided by 0. Is a list empty?"},
    model_parameters={"Ridge": ["alpha"]},  # without this, every parameter of a model counts
)

# Each number is written once, here. The master has {{alpha}} in its prose, and NUMBERS["alpha"] in its code.
NUMBERS: dict[str, Any] = {
    "minutes": [12, 15, 11, 14, 49],
    "kilometres": [[3.0], [4.5], [2.5], [4.0], [5.0]],
    "alpha": 2,
}
MINUTES, KILOMETRES, ALPHA = NUMBERS["minutes"], NUMBERS["kilometres"], NUMBERS["alpha"]

KEY = [
    # A typed value. A mistake is a wrong method, and what to tell a student who gets its result.
    Exercise(
        "average",
        objective=1,
        parts=[
            Value(
                "average_minutes",
                Number(decimals=1),
                inputs=(MINUTES,),
                oracle=mean,
                mistakes=[
                    Mistake(
                        "median_for_mean", "That is the middle value. The mean uses every value.", median
                    ),
                    Mistake("not_divided", "That is the total. One step is left.", sum),
                ],
            )
        ],
        hints=["Add the five times up.", "Divide the total by how many times there are."],
    ),
    # A choice. With so few options, the check tells students only whether the form is right.
    Exercise(
        "typical",
        objective=1,
        parts=[Value("less_moved", Label(("mean", "median")), oracle=lambda: "median")],
        hints=[f"Work both out with {MINUTES[-1]}, and again with {10 * MINUTES[-1]} in its place."],
    ),
    # A function. The check calls it on the public inputs; the grader on the hidden ones too.
    # Give both the same kinds of input. Each Example says what it tests, so that a check can say
    # "It works with whole numbers, but not with fractions below zero."
    Exercise(
        "spread",
        objective=1,
        parts=[
            Function(
                "spread",
                Number(),
                public=[
                    Example("whole numbers", [4, 9, 6]),
                    Example("fractions below zero", [-1.125, -6.5, -2, -0.375]),
                ],
                hidden=[([17, 3, 25, 8],), ([-0.25, -7.5, -3],)],
                oracle=lambda values: max(values) - min(values),
                mistakes=[
                    Mistake(
                        "ends_for_extremes",
                        "That is the last value minus the first. The list is not sorted.",
                        lambda values: values[-1] - values[0],
                    )
                ],
            )
        ],
        hints=["You need the largest value and the smallest.", "`max` and `min` find them."],
    ),
    # A fitted model.
    Exercise(
        "line",
        objective=2,
        parts=[
            Value(
                "model",
                Model(),
                inputs=(KILOMETRES, MINUTES),
                oracle=lambda X, y: Ridge(alpha=ALPHA).fit(X, y),
                mistakes=[
                    Mistake(
                        "not_fitted",
                        "The model is made, but it has seen no journeys yet. Call its `fit`.",
                        lambda X, y: Ridge(alpha=ALPHA),
                    )
                ],
            )
        ],
        hints=["Make the model with `Ridge(alpha=...)`.", "Its `fit` takes the features, then the target."],
    ),
    # A written answer. The marker ticks the rubric's lines, whose points must add up to the cell's.
    # A student sees only `has` or `lacks`, in their feedback.
    Written(
        "odd_one_out",
        objective=1,
        rubric=[
            Criterion(
                1,
                "Says that one extreme value pulls the mean away from a usual day.",
                has="You saw how one extreme value pulls the mean.",
                lacks="Say what the extreme value does: it pulls the mean away from a usual day.",
            ),
            Criterion(
                1,
                "Says what they would find out before leaving the value out.",
                has="You said what you would check before leaving the value out.",
                lacks="Before leaving a value out, ask where it came from: was it a slip, or a real day?",
            ),
        ],
    ),
]
