"""Decision regions: the colour of the class that each spot on a chart would be given."""

from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image, ImageColor
from scipy.spatial import Voronoi

from ...widgets.chart import Chart, colour
from .neighbours import poll

_CELL = 2.5  # chart units; the browser smooths the edges
_OPACITY, _TIED_OPACITY = 0.28, 0.11


class VoteMap:
    """The regions for every K, voted on once over a grid. A tied vote is paler."""

    def __init__(self, chart: Chart, points: np.ndarray, classes: np.ndarray, max_k: int) -> None:
        across, down = round(chart.width / _CELL), round(chart.height / _CELL)
        xs = np.linspace(*chart.x, 2 * across + 1)[1::2]
        ys = np.linspace(*chart.y, 2 * down + 1)[-2::-2]
        result = poll(points, classes, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2), max_k)
        self._chart = chart
        self._shades = (2 * result.winners.astype(np.uint8) + result.tied_vote).reshape(down, across, max_k)
        self._palette = [
            part
            for number in range(classes.max() + 1)
            for opacity in (_OPACITY, _TIED_OPACITY)
            for part in (*ImageColor.getrgb(colour(number)), round(255 * opacity))
        ]

    def svg(self, k: int) -> str:
        image, png = Image.fromarray(self._shades[:, :, k - 1]), BytesIO()
        image.putpalette(self._palette, "RGBA")
        image.save(png, "png", compress_level=1)
        return (
            f'<image width="{self._chart.width}" height="{self._chart.height}" preserveAspectRatio="none" '
            f'href="data:image/png;base64,{b64encode(png.getvalue()).decode()}"/>'
        )


def nearest_cells(chart: Chart, points: np.ndarray, classes: np.ndarray) -> tuple[str, str]:
    """The exact regions for K = 1 on a chart with equal scales: their SVG, and their boundary as a path."""
    sites, first = np.unique(chart.pixels(points), axis=0, return_index=True)
    owners = classes[first]
    # Four sites far outside the chart close every real cell.
    far = 10 * (chart.width + chart.height) * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
    diagram = Voronoi(np.vstack([sites, far]))
    corners = [f"{x:.1f},{y:.1f}" for x, y in diagram.vertices.tolist()]

    def path(vertices: list[int]) -> str:
        return "M" + "L".join(corners[vertex] for vertex in vertices)

    cells = np.array([path(diagram.regions[region]) + "z" for region in diagram.point_region[: len(sites)]])
    fills = "".join(
        f'<path fill="{colour(number)}" opacity="{_OPACITY}" d="{"".join(cells[owners == number])}"/>'
        for number in np.unique(owners).tolist()
    )
    boundary = "".join(
        path(ridge)
        for (one, other), ridge in zip(diagram.ridge_points.tolist(), diagram.ridge_vertices, strict=True)
        if max(one, other) < len(sites) and owners[one] != owners[other]
    )
    return fills, boundary
