"""Read a widget's picture as a student would."""

from xml.etree import ElementTree

import numpy as np


def picture(panel):
    return ElementTree.fromstring(panel.picture.value)


def table(panel):
    """The text of each cell, row by row, without the headings."""
    rows = picture(panel).findall(".//tbody/tr")
    return [["".join(cell.itertext()) for cell in row.findall("td")] for row in rows]


def areas(panel):
    """Each chart's left, right, bottom and top in data units, then its width and height."""
    return [
        np.array([*area.get("data-spans").split(), area.get("width"), area.get("height")], float)
        for area in picture(panel).findall(".//rect[@class='live-area']")
    ]


def has_equal_scales(area):
    left, right, bottom, top, width, height = area
    return np.isclose((right - left) / width, (top - bottom) / height)


def choose(panel, **values):
    for name, value in values.items():
        panel.controls[name].value = value
    return panel
