"""Dragging, the one thing that core ipywidgets cannot do."""

from collections.abc import Callable

import ipywidgets as widgets
import traitlets

from .panel import asset


def pointer(moved: Callable[[float, float], None]) -> widgets.DOMWidget | None:
    """An unseen widget that reports drags over its panel's chart, or None without anywidget."""
    try:
        import anywidget
    except ImportError:
        return None

    class Pointer(anywidget.AnyWidget):
        _esm = asset(__package__, "drag.js")
        # x, y and a serial number, so that a second click on the same spot is a change too.
        at = traitlets.List(traitlets.Float()).tag(sync=True)

    widget = Pointer(layout={"display": "none"})
    widget.observe(lambda change: moved(*change["new"][:2]), "at")
    return widget
