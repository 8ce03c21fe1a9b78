"""The playground: move a new flower about, and watch its neighbours vote."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np

from ...widgets import markup
from ...widgets.chart import DASH_KEY, RING_KEY, STAR_KEY, Chart, class_key
from ...widgets.panel import Panel, Player, checkbox, follow_drags, slider
from ...words import counted
from ..flowers import all_flowers, nine_flowers
from .neighbours import Poll, poll
from .regions import vote_regions
from .votes import DISTANCE_TIE, VOTES_CSS, tally, vote_bars, vote_tie

STEP = 0.05  # cm
_AXES = ("petal length (cm)", "petal width (cm)")
_LIMITS = ((1.0, 7.0), (0.0, 2.6))
_WHOLE = Chart((0.7, 7.3), (-0.3, 3.0), height=270)
_CLOSE = Chart((4.2, 5.4), (1.25, 2.05))
_TABLE_ROWS = 9


class _Garden(NamedTuple):
    """The known flowers: the nine, or all 150."""

    points: np.ndarray
    classes: np.ndarray
    species: list[str]
    names: list[str]
    max_k: int


@cache
def _garden(flowers: str) -> _Garden:
    frame = nine_flowers() if flowers == "nine" else all_flowers().rename("row {}".format)
    species, classes = np.unique(frame["species"].to_numpy(str), return_inverse=True)
    points = frame[["length", "width"]].to_numpy()
    return _Garden(points, classes, species.tolist(), list(frame.index), min(len(frame), 50))


@lru_cache(256)
def _regions(flowers: str, chart: Chart, k: int) -> str:
    garden = _garden(flowers)
    return vote_regions(chart, garden.points, garden.classes, k)


def _close_up(query: tuple[float, float]) -> Chart:
    """Return the worked example's corner if the flower is in it, or else an equal area around the flower."""
    if _CLOSE.holds(query):
        return _CLOSE
    x, y = (round(cm, 1) for cm in query)
    return Chart((round(x - 0.6, 1), round(x + 0.6, 1)), (round(y - 0.4, 1), round(y + 0.4, 1)))


def playground(
    query: tuple[float, float] = (4.7, 1.7), k: int = 3, flowers: str = "nine", regions: bool = False
) -> Panel:
    """Return a panel of KNN on the petals, for a new flower at `query`. `flowers` is "nine" or "all"."""
    if flowers not in ("nine", "all"):
        raise ValueError(f'flowers must be "nine" or "all", not {flowers!r}.')
    if k not in range(1, _garden(flowers).max_k + 1):
        raise ValueError(f"k must be a whole number from 1 to {_garden(flowers).max_k}, not {k!r}.")
    if np.shape(query) != (2,) or not Chart(*_LIMITS).holds(query):
        raise ValueError(
            f"query must be a petal length of 1 to 7 cm and a width of 0 to 2.6 cm, not {query}."
        )
    return _Playground(query, int(k), flowers, bool(regions)).panel


class _Playground:
    """The playground's controls, and the panel that they redraw."""

    def __init__(self, query: tuple[float, float], k: int, flowers: str, regions: bool) -> None:
        self.length, self.width = (
            widgets.FloatSlider(float(value), min=low, max=high, step=STEP, description=name)
            for value, (low, high), name in zip(query, _LIMITS, ("Petal length", "Petal width"), strict=True)
        )
        self.k = slider("K", k, _garden(flowers).max_k)
        self.flowers = widgets.Dropdown(
            options=[("the nine", "nine"), ("all 150", "all")], value=flowers, description="Flowers"
        )
        self.regions = checkbox("Decision regions", regions)
        self.zoom = checkbox("Zoom in", flowers == "nine" and _CLOSE.holds(query))
        self.close_up = _close_up(self.query)
        self.player = player = Player(0, k, k, milliseconds=900)
        self.shown = player.count
        follow_drags(self.length, self.width)
        self.panel = Panel(
            "KNN playground",
            "Move the new flower, the star. Play and Step reveal its neighbours.",
            [[self.k, self.length, self.width], [player.buttons, self.flowers, self.regions, self.zoom]],
            {"shown": self.shown, "regions": self.regions, "step": player.step},
            self._draw,
            VOTES_CSS,
        )
        # These may have to move other controls before anything is drawn.
        for name in ("k", "length", "width", "flowers", "zoom"):
            self.panel.controls[name] = getattr(self, name)
            getattr(self, name).observe(self._changed, "value")

    @property
    def query(self) -> tuple[float, float]:
        """The new flower's petal length and width."""
        return round(self.length.value, 9), round(self.width.value, 9)

    def _changed(self, change: dict[str, Any]) -> None:
        """Bring the other controls into line with the one that changed, and redraw once.

        Only the browser moves the flower's sliders: see drag.js.
        """
        control = change["owner"]
        with self.panel.one_redraw():
            if control is self.zoom:
                self.close_up = _close_up(self.query)
                return
            if control is self.flowers:
                self.k.max = _garden(self.flowers.value).max_k
                self.zoom.value = self.flowers.value == "nine" and _CLOSE.holds(self.query)
            if not self.close_up.holds(self.query):
                self.zoom.value = False
            with self.shown.hold_sync():
                self.shown.max = self.k.value
                self.player.pause_at(self.k.value)

    def _draw(self) -> tuple[str, str]:
        garden, k, shown = _garden(self.flowers.value), self.k.value, self.shown.value
        everyone = poll(garden.points, garden.classes, [self.query], len(garden.points))
        result = Poll(*(part[0] for part in everyone))
        votes = result.votes[shown - 1] if shown else np.zeros(len(garden.species), int)
        keys = markup.legend(
            garden.species,
            STAR_KEY + 'new flower<span class="live-drag-hint"> (drag it)</span>',
            RING_KEY + "neighbour" if self.zoom.value else "outlined: neighbour",
            DASH_KEY + "as far as the last neighbour",
            "faint shading: a tied vote" if self.regions.value else "",
        )
        picture = markup.column(self._chart(garden, result), keys, wide=True) + markup.column(
            vote_bars(garden.species, votes, k),
            _distance_table(garden, result, k, shown),
            heading=f"Votes: {shown} of {k} counted",
        )
        return picture, _sentence(garden, result, self.query, k, shown)

    def _chart(self, garden: _Garden, result: Poll) -> str:
        chart = self.close_up if self.zoom.value else _WHOLE
        shown, few = self.shown.value, len(garden.points) < 10
        points, classes, near = garden.points, garden.classes, result.rows[:shown]
        size = 8 if self.zoom.value else 4.5
        layers = [
            _regions(self.flowers.value, chart, self.k.value) if self.regions.value else "",
            chart.reach(self.query, result.distances[shown - 1]) if shown else "",
            chart.spokes(self.query, points[near], classes[near]),
            chart.shapes(points, classes, size),
            chart.rings(points[near], 14)
            if self.zoom.value
            else chart.shapes(points[near], classes[near], size, "chosen"),
        ]
        if few and self.zoom.value:
            layers.append(chart.names(points, np.array(garden.names), self.query, 19))
            if chart is _CLOSE:
                layers.append(chart.labels([(chart.x[0], chart.y[0])], ["↙ F1 is far off"], (8, -9), "start"))
        elif few:
            layers.append(chart.labels([points[0], (4.85, 1.85)], ["F1", "F2 to F9"]))
        description = "The known flowers, with lines from the new flower to its neighbours"
        return chart.svg("".join(layers) + chart.star(self.query), _AXES, description, drag_step=STEP)


def _distance_table(garden: _Garden, result: Poll, k: int, shown: int) -> str:
    """Return a table of the neighbours so far; once all K are in, of the runners-up too, in grey."""
    last = shown if shown < k else min(max(k + 1, _TABLE_ROWS), len(garden.points))
    first = max(0, last - _TABLE_ROWS)
    rows = []
    for place in range(first, last):
        flower, distance = result.rows[place], result.distances[place]
        tied = result.tied_distance[place] or (place > 0 and result.tied_distance[place - 1])
        rows.append(
            markup.row(
                f"{place + 1}{' <mark>tie</mark>' if tied else ''}",
                garden.names[flower],
                class_key(garden.classes[flower], garden.species[garden.classes[flower]]),
                f"{distance**2:.4f}",
                f"{distance:.3f}",
                style="vote-out" if place >= k else "vote-cut" if place == k - 1 else "",
            )
        )
    table = markup.table(("rank", "flower", "species", "distance²", "distance"), rows, "vote-ranks")
    return table + (markup.note(f"Not listed: {counted(first, 'nearer flower')}.") if first else "")


def _sentence(garden: _Garden, result: Poll, query: tuple[float, float], k: int, shown: int) -> str:
    if not shown:
        return "No neighbour has voted yet. Press Step or Play."
    place = shown - 1
    flower, winner = result.rows[place], garden.species[result.winners[place]]
    votes = tally(garden.species, result.votes[place])
    if shown < k:
        tie = ", a tie" if result.tied_vote[place] else ""
        words = (
            f"Neighbour {shown} of {k} is {garden.names[flower]}, a {garden.species[garden.classes[flower]]} "
            f"{result.distances[place]:.3f} cm away. "
            f"So far: {votes}{tie}."
        )
    else:
        words = f"With K = {k}, the new flower at ({query[0]:g}, {query[1]:g}) is predicted to be {winner}: "
        words += f"the vote is {votes}.{vote_tie(winner) if result.tied_vote[place] else ''}"
    if result.tied_distance[place]:
        words += (
            f" There is a tie in distance between {garden.names[flower]} and "
            f"{garden.names[result.rows[shown]]}.{DISTANCE_TIE}"
        )
    return words
