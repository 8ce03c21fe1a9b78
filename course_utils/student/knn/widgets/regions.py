"""Decision regions: the colour of the class that each spot on a chart would be given."""

import math
from base64 import b64encode
from io import BytesIO

import numpy as np
from PIL import Image, ImageColor
from scipy.spatial import Voronoi

from ...widgets.chart import Chart, colour
from .neighbours import vote_bounds, votes_at

_CELL = 2.5  # chart units; the browser smooths the edges
_OPACITY, _TIED_OPACITY = 0.28, 0.11
_BLOCKS = (8, 4, 2, 1)  # cells along a side, halving each time
_OPEN = 255

Image.preinit()  # or the first redraw with regions would wait for Pillow's plug-ins


def vote_regions(chart: Chart, points: np.ndarray, classes: np.ndarray, k: int) -> str:
    """Return the regions as SVG, voted on over a grid. A tied vote is paler."""
    image, png = Image.fromarray(_shades(chart, points, classes, k)), BytesIO()
    palette = [
        part
        for number in range(classes.max() + 1)
        for opacity in (_OPACITY, _TIED_OPACITY)
        for part in (*ImageColor.getrgb(colour(number)), round(255 * opacity))
    ]
    image.putpalette(palette, "RGBA")
    image.save(png, "png", compress_level=1)
    return (
        f'<image width="{chart.width}" height="{chart.height}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{b64encode(png.getvalue()).decode()}"/>'
    )


def _shades(chart: Chart, points: np.ndarray, classes: np.ndarray, k: int) -> np.ndarray:
    """Return each grid cell's shade: twice its winning class, plus one for a tie.

    Cells are settled in blocks, and only a block that a border may cross is split further.
    """
    across, down = round(chart.width / _CELL), round(chart.height / _CELL)
    cell = np.array([(chart.x[1] - chart.x[0]) / across, (chart.y[0] - chart.y[1]) / down])
    shades = np.full((math.ceil(down / _BLOCKS[0]), math.ceil(across / _BLOCKS[0])), _OPEN, np.uint8)
    for size in _BLOCKS:
        rows, columns = np.nonzero(shades == _OPEN)
        centres = (chart.x[0], chart.y[1]) + (np.column_stack([columns, rows]) + 0.5) * size * cell
        if size == 1:
            least = most = votes_at(points, classes, centres, k)
        else:
            least, most = vote_bounds(points, classes, centres, k, np.hypot(*cell) * (size - 1) / 2)
        tied = (most >= least.max(axis=1, keepdims=True)).sum(axis=1) > 1
        settled = ~tied | (least == most).all(axis=1)
        shades[rows, columns] = np.where(settled, 2 * least.argmax(axis=1) + tied, _OPEN)
        if size > 1:
            shades = shades.repeat(2, axis=0).repeat(2, axis=1)
    return shades[:down, :across]


def nearest_cells(chart: Chart, points: np.ndarray, classes: np.ndarray) -> tuple[str, str]:
    """Return the exact regions for K = 1 as SVG, and their boundary as a path. Scales must be equal."""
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
