"""Draw charts as SVG text. Ink and paper colours come from style.css, so one picture suits both themes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from .palette import COLOURS, SHAPES

Span = tuple[float, float]
Point = Sequence[float] | np.ndarray

# Each outline starts from the shape's centre, so a whole class can be one path.
_OUTLINES = {
    "o": "m-{1},0a{1},{1} 0 1,0 {2},0a{1},{1} 0 1,0 -{2},0z",
    "s": "m-{0},-{0}h{0}h{0}v{0}v{0}h-{0}h-{0}z",
    "^": "m0,-{3}l{3},{2}h-{3}h-{3}z",
    "D": "m0,-{3}l{3},{3}l-{3},{3}l-{3},-{3}z",
    "v": "m0,{3}l{3},-{2}h-{3}h-{3}z",
    "P": "m-{4},-{4}v-{0}h{0}v{0}h{0}v{0}h-{0}v{0}h-{0}v-{0}h-{0}v-{0}z",
}
_LETTER, _LINE = 8.5, 14  # the width of a label's letter, and the height of its line
_SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_STAR = "m0,-13l3.4,8.3l9,.7l-6.9,5.8l2.1,8.7l-7.6,-4.7l-7.6,4.7l2.1,-8.7l-6.9,-5.8l9,-.7z"


def colour(number: int) -> str:
    """Return the colour of the class with this number."""
    return COLOURS[number % len(COLOURS)]


def _outline(number: int, size: float) -> str:
    """Return the shape of the class with this number, as path commands that start from its centre."""
    # The shapes slip by one each time the colours run out, so that a seventh class is unlike the first.
    shape = SHAPES[(number + number // len(COLOURS)) % len(SHAPES)]
    return _OUTLINES[shape].format(*(round(size * part, 2) for part in (0.9, 1, 2, 1.2, 0.45)))


def icon(drawing: str) -> str:
    """Return a small drawing around (0, 0) as an SVG that fits in a line of text."""
    return f'<svg class="live-icon" viewBox="-9 -9 18 18" aria-hidden="true">{drawing}</svg>'


def class_key(number: int, name: object) -> str:
    """Return a class's shape and name as HTML, for legends and tables."""
    return icon(f'<path d="M0,0{_outline(number, 6.5)}" fill="{colour(number)}"/>') + escape(str(name))


STAR_KEY = icon(f'<path class="live-star" transform="scale(.75)" d="M0,1{_STAR}"/>')
RING_KEY = icon('<circle class="live-ring" r="7"/>')
DASH_KEY = icon('<path class="live-reach" d="M-9,0H11"/>')


@dataclass(frozen=True)
class Chart:
    """A plotting area. Its methods take data coordinates and return SVG."""

    x: Span
    y: Span
    width: float = 540
    height: float = 360

    @classmethod
    def around(cls, points: np.ndarray, width: float, height: float, equal: bool = True) -> "Chart":
        """Return a chart that fits the points. If `equal`, one unit is as long across as it is up."""
        low, high = points.min(axis=0), points.max(axis=0)
        size = np.array([width, height])
        per_pixel = np.where(high > low, high - low, 1) * 1.3 / size
        half = (per_pixel.max() if equal else per_pixel) * size / 2
        x, y = zip((low + high) / 2 - half, (low + high) / 2 + half, strict=True)
        return cls(x, y, width, height)

    def holds(self, point: Point) -> bool:
        """Whether the point lies in the plotting area."""
        return bool(self.x[0] <= point[0] <= self.x[1] and self.y[0] <= point[1] <= self.y[1])

    def pixels(self, points: Sequence[Point] | np.ndarray) -> list[list[float]]:
        """Return the points in SVG coordinates, which start at the top left."""
        scale = self.width / (self.x[1] - self.x[0]), self.height / (self.y[0] - self.y[1])
        return ((np.asarray(points).reshape(-1, 2) - (self.x[0], self.y[1])) * scale).round(1).tolist()

    def stamp(self, points: Sequence[Point] | np.ndarray, outline: str, attributes: str) -> str:
        """Draw the same outline at each point."""
        path = "".join(f"M{x},{y}{outline}" for x, y in self.pixels(points))
        return f'<path {attributes} d="{path}"/>' if path else ""

    def shapes(self, points: np.ndarray, classes: np.ndarray, size: float = 6, style: str = "shape") -> str:
        """Draw each point as its class's shape. `style` is "shape", "chosen" (outlined) or "faint"."""
        return "".join(
            self.stamp(points[classes == n], _outline(n, size), f'class="live-{style}" fill="{colour(n)}"')
            for n in np.unique(classes).tolist()
        )

    def rings(self, points: np.ndarray, size: float = 11) -> str:
        """Draw a ring round each point."""
        return self.stamp(points, _outline(0, size), 'class="live-ring"')

    def star(self, point: Point) -> str:
        """Draw a star at the point."""
        return self.stamp([point], _STAR, 'class="live-star"')

    def line(self, points: Sequence[Point] | np.ndarray, attributes: str) -> str:
        """Draw a line through the points."""
        path = "L".join(f"{x},{y}" for x, y in self.pixels(points))
        return f'<path {attributes} d="M{path}"/>'

    def spokes(self, centre: Point, points: np.ndarray, classes: np.ndarray) -> str:
        """Draw a line from `centre` to each point, in the colour of the point's class."""
        ((x0, y0),) = self.pixels([centre])
        return "".join(
            f'<path class="live-spoke" stroke="{colour(n)}" d="M{x0},{y0}L{x},{y}"/>'
            for (x, y), n in zip(self.pixels(points), classes.tolist(), strict=True)
        )

    def reach(self, centre: Point, distance: float) -> str:
        """Draw the circle of all that lies within `distance`. The chart must have equal scales."""
        ((x, y),) = self.pixels([centre])
        radius = distance * self.width / (self.x[1] - self.x[0])
        return f'<circle class="live-reach" cx="{x}" cy="{y}" r="{radius:.1f}"/>'

    def labels(
        self,
        points: Sequence[Point] | np.ndarray,
        texts: Iterable[str],
        shift: Span = (0, -16),
        anchor: str = "middle",
    ) -> str:
        """Write a text by each point, moved by `shift` pixels."""
        return "".join(
            f'<text class="live-label" x="{x + shift[0]:.1f}" y="{y + shift[1]:.1f}" text-anchor="{anchor}">'
            f"{escape(text)}</text>"
            for (x, y), text in zip(self.pixels(points), texts, strict=True)
        )

    def names(
        self,
        points: np.ndarray,
        names: np.ndarray,
        centre: Point,
        gap: float,
        others: np.ndarray | None = None,
    ) -> str:
        """Label each point on a side that is clear of the other points, `others` and its line to `centre`."""
        spots = np.array(self.pixels(points))
        middle = np.array(self.pixels([centre]))
        marks = np.vstack([spots, middle])
        if others is not None:
            marks = np.vstack([marks, *self.pixels(others)])
        written = middle  # grows by the middle and both ends of each label
        labels = []
        for point, spot, name in zip(points, spots, names.tolist(), strict=True):
            if not self.holds(point):
                continue
            half = np.array([_LETTER * len(name), _LINE]) / 2
            shifts = _SIDES * ((gap - 2) / np.hypot(*_SIDES.T)[:, None] + half)
            places = spot + shifts
            line = np.linspace(spot, middle[0], 9)[1:]
            # Being nearer to another point misleads, whereas touching a line or a label is only untidy.
            room = 2 * _room(places, half, marks[(marks != spot).any(axis=1)], 1.5 * gap)
            room += _room(places, half, written, _LINE) + _room(places, half, line, 4)
            inside = ((half <= places) & (places + half <= (self.width, self.height))).all(axis=1)
            shift = shifts[np.where(inside, room, -1).argmax()]
            written = np.vstack([written, spot + shift + np.outer((-1, 0, 1), (half[0], 0))])
            labels.append(self.labels([point], [name], (shift[0], shift[1] + 5)))
        return "".join(labels)

    def svg(
        self, drawing: str, axes: Sequence[str], description: str, whole_x: bool = False, drag_step: float = 0
    ) -> str:
        """Return the finished chart: `drawing`, clipped to the plotting area, inside labelled axes.

        The drawing shrinks with the window, but the axes keep their size of type. With a `drag_step`, a drag
        moves the sliders of `panel.follow_drags` in steps of that size.
        """
        width, height = self.width, self.height
        least_x_step = 1 if whole_x else 0
        across = _ticks(self.x, width / 75, least_x_step)
        if (letters := max(map(len, across.values()), default=0)) > 4:  # long numbers need more room
            across = _ticks(self.x, width / (20 * letters), least_x_step)
        up = _ticks(self.y, height / 45, 0)
        xs = [x for x, _ in self.pixels([(tick, 0) for tick in across])]
        ys = [y for _, y in self.pixels([(0, tick) for tick in up])]
        grid = "".join(f"M{x},0V{height}" for x in xs) + "".join(f"M0,{y}H{width}" for y in ys)
        below = "".join(
            f'<text x="{x / width:.2%}" y="100%" dy="1.3em" text-anchor="middle">{text}</text>'
            for x, text in zip(xs, across.values(), strict=True)
        )
        beside = "".join(
            f'<text x="-5" y="{y / height:.2%}" dy=".35em" text-anchor="end">{text}</text>'
            for y, text in zip(ys, up.values(), strict=True)
        )
        gutter = 0.55 * max([3, *map(len, up.values())]) + 0.9
        drag = f' data-step="{drag_step}"' if drag_step else ""
        return (
            f'<div class="live-chart" style="--width:{width};--height:{height};--gutter:{gutter:.1f}em">'
            f'<svg role="img" aria-label="{escape(description)}">'
            f'<g class="live-ticks">{below}</g><g class="live-ticks">{beside}</g>'
            f'<text class="live-axis" x="50%" y="100%" dy="2.6em">{escape(axes[0])}</text>'
            f'<svg y="50%" style="overflow:visible"><text class="live-axis" transform="rotate(-90)" '
            f'dy="-{gutter:.1f}em">{escape(axes[1])}</text></svg>'
            f'<svg viewBox="0 0 {width} {height}"><path class="live-grid" d="{grid}"/>{drawing}'
            f'<rect class="live-area" width="{width}" height="{height}"{drag} '
            f'data-spans="{self.x[0]} {self.x[1]} {self.y[0]} {self.y[1]}"/></svg></svg></div>'
        )


def _room(places: np.ndarray, half: np.ndarray, things: np.ndarray, enough: float) -> np.ndarray:
    """Return how far a box around each place is from the nearest of `things`, up to `enough`.

    `half` is half the box's width and height.
    """
    apart = np.maximum(abs(things - places[:, None]) - half, 0)
    return np.linalg.norm(apart, axis=2).min(axis=1, initial=enough)


def _ticks(span: Span, most: float, least_step: float) -> dict[float, str]:
    """Return about `most` round numbers within the span, and how to print each."""
    rough = max((span[1] - span[0]) / most, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= rough * 0.8)
    decimals = max(0, -math.floor(math.log10(step)))
    counts = range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)
    return {n * step: f"{n * step:,.{decimals}f}".replace("-", "−") for n in counts}
