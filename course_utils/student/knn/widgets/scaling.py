"""The scaling explorer: the same dogs, weighed in different units, get different neighbours."""

import ipywidgets as widgets
import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from ...widgets import markup
from ...widgets.chart import DASH_KEY, RING_KEY, STAR_KEY, Chart, class_key
from ...widgets.panel import Panel, checkbox, slider
from ...words import listed
from .neighbours import Poll, poll
from .votes import VOTES_CSS, vote_tie

PER_KILOGRAM = {"tonnes": 0.001, "kilograms": 1.0, "pounds": 2.20462, "grams": 1000.0}
MAX_K = 7

# Made up, so that tonnes, kilograms and grams each give another breed. Height in cm, weight in kg.
_NEW_DOG = (50.0, 20.0)
_DOGS = {
    "Bruno": (38.0, 20.3, "bulldog"),
    "Dot": (35.0, 19.4, "bulldog"),
    "Tank": (40.0, 24.5, "bulldog"),
    "Mabel": (33.0, 22.9, "bulldog"),
    "Otto": (37.0, 26.0, "bulldog"),
    "Fly": (53.0, 21.5, "collie"),
    "Moss": (46.5, 22.4, "collie"),
    "Skye": (52.0, 17.2, "collie"),
    "Glen": (56.0, 23.7, "collie"),
    "Jess": (55.5, 18.3, "collie"),
    "Dash": (49.5, 13.1, "whippet"),
    "Wisp": (51.2, 14.6, "whippet"),
    "Pip": (48.3, 10.6, "whippet"),
    "Ivy": (45.5, 12.3, "whippet"),
    "Zip": (54.5, 12.0, "whippet"),
}


def scaling_data(unit: str = "kilograms") -> tuple[pd.DataFrame, pd.Series, pd.DataFrame]:
    """Return the 15 dogs' `height` (cm) and `weight` (in `unit`), their breeds, and the new dog's row."""
    if unit not in PER_KILOGRAM:
        raise ValueError(f"unit must be one of {', '.join(PER_KILOGRAM)}, not {unit!r}.")
    features, factors = ["height", "weight"], [1, PER_KILOGRAM[unit]]
    dogs = pd.DataFrame.from_dict(_DOGS, orient="index", columns=[*features, "breed"])
    return dogs[features] * factors, dogs["breed"], pd.DataFrame([_NEW_DOG], columns=features) * factors


def scaling_explorer() -> Panel:
    """Guess a dog's breed from its height and weight, while the unit of weight changes.

    It opens with kilograms, K = 3 and scaling off, and predicts collie. Grams give bulldog and tonnes give
    whippet; with scaling on, every unit gives the first three neighbours again.

    A question to ask: "Choose grams and switch scaling on. How far away is the third-nearest dog, to two
    decimals?" The key fits a StandardScaler on the dogs of `scaling_data("grams")` and calls `kneighbors`.
    """
    unit = widgets.Dropdown(options=list(PER_KILOGRAM), value="kilograms", description="Weigh in")
    scaled = checkbox("Scale the features (z-scores)", False)
    k = slider("K", 3, MAX_K)
    views = {(name, on): _View(name, on) for name in PER_KILOGRAM for on in (False, True)}

    def draw() -> tuple[str, str]:
        view = views[unit.value, scaled.value]
        return view.picture(views[unit.value, False], k.value), view.sentence(k.value)

    return Panel(
        "Scaling explorer",
        "Which breed is the new dog? Change the unit of weight: the dogs stay the same, but does the answer?",
        [[unit, scaled, k]],
        {"unit": unit, "scaled": scaled, "k": k},
        draw,
        VOTES_CSS,
    )


class _View:
    """The dogs in one unit, scaled or not, and their neighbours."""

    def __init__(self, unit: str, scaled: bool) -> None:
        dogs, breeds, new_dog = scaling_data(unit)
        self.unit, self.scaled, self.names = unit, scaled, dogs.index.to_numpy(str)
        self.breeds, self.classes = np.unique(breeds.to_numpy(str), return_inverse=True)
        self.points, self.query = dogs.to_numpy(), new_dog.to_numpy()[0]
        self.axes = ("height (cm)", f"weight ({unit})")
        if scaled:
            scaler = StandardScaler().fit(self.points)
            self.points, self.query = scaler.transform(self.points), scaler.transform([self.query])[0]
            self.axes = ("height (z-score)", "weight (z-score)")
        self.result = Poll(*(part[0] for part in poll(self.points, self.classes, [self.query], MAX_K)))

    def picture(self, unscaled: "_View", k: int) -> str:
        """Return the dogs as we see them and as KNN does, over a table of the neighbours."""
        near = self.result.rows[:k]
        rows = [
            markup.row(
                place + 1,
                self.names[dog],
                class_key(self.classes[dog], self.breeds[self.classes[dog]]),
                *(_number(gap) for gap in abs(self.points[dog] - self.query)),
                f"<b>{_number(self.result.distances[place])}</b>",
            )
            for place, dog in enumerate(near)
        ]
        headings = ("rank", "dog", "breed", *(f"gap in {axis}" for axis in self.axes), "distance")
        return (
            markup.column(unscaled.chart(near, None), heading="What we see: each axis stretched to fit")
            + markup.column(
                self.chart(near, self.result.distances[k - 1]),
                heading="What KNN sees: both axes to one scale",
            )
            + '<div class="live-below">'
            + markup.legend(
                self.breeds,
                STAR_KEY + "new dog",
                RING_KEY + "neighbour",
                DASH_KEY + "as far as the last neighbour",
            )
            + markup.table(headings, rows, "vote-ranks")
            + "</div>"
        )

    def chart(self, near: np.ndarray, reach: float | None) -> str:
        """Draw the dogs. With a `reach`, scales are equal and distance is true to the eye."""
        chart = Chart.around(self.points, 400, 250, equal=reach is not None)
        drawing = (
            (chart.reach(self.query, reach) if reach else "")
            + chart.spokes(self.query, self.points[near], self.classes[near])
            + chart.shapes(self.points, self.classes)
            + chart.rings(self.points[near])
            + ("" if reach else chart.names(self.points[near], self.names[near], self.query, 14, self.points))
            + chart.star(self.query)
        )
        return chart.svg(drawing, self.axes, "The dogs, with lines from the new dog to its neighbours")

    def sentence(self, k: int) -> str:
        """Return in words the prediction, and which feature decided it."""
        result = self.result
        winner = self.breeds[result.winners[k - 1]]
        voters = listed(self.names[result.rows[:k]].tolist())
        height, weight = np.ptp(self.points, axis=0)
        if self.scaled:
            reason = "Z-scores have no unit, so every unit now gives these neighbours."
        elif 1 / 3 < height / weight < 3:
            reason = "In these units the two features happen to spread about as widely, so both count."
        else:
            reason = (
                f"Heights span {height:g} units and weights span {weight:,g}, "
                f"so {'height' if height > weight else 'weight'} decides almost alone."
            )
        return (
            f"With weight in {self.unit}, scaling {'on' if self.scaled else 'off'} and K = {k}, "
            f"the new dog is predicted to be a {winner}, by the vote of {voters}. "
            f"{reason}{vote_tie(winner) if result.tied_vote[k - 1] else ''}"
        )


def _number(value: float) -> str:
    return f"{value:,.2f}" if value >= 0.02 else f"{value:.4f}"
