"""The frame of a live picture, which draws it again whenever a control changes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from itertools import chain, count
from typing import Any

import ipywidgets as widgets

# Browsers grant full screen only inside the click itself, so this button cannot go through the kernel.
_FULL_SCREEN = """<button class="jupyter-button live-full" onclick="
if (document.fullscreenElement) document.exitFullscreen();
else this.closest('.live-panel').requestFullscreen().catch(() => {
  this.outerHTML = 'Full screen is blocked here. In Colab, use View output fullscreen in the output menu.'
})"><span>Full screen</span><span>Leave full screen</span></button>"""
# A screen reader announces changes only inside an element that stays, and an HTML widget replaces all
# that it holds. So the sentence marks its parent as the live region, unless it has been replaced already.
_LIVE = """<style onload="this.parentNode?.setAttribute('aria-live', 'polite');
this.parentNode?.setAttribute('aria-atomic', 'true')"></style>"""
# style.css shows the first if the browser knows that the kernel has gone, and the second if it is slow.
_NOTICES = """<div class="live-gone" role="alert"><b>This picture is no longer connected to Python.</b>
To use it, run the cells again from the top.</div>
<div class="live-late" role="alert"><b>Python has not answered yet, so this picture may be out of date.</b>
If a cell is running, wait for it. If not, the connection may be lost: run the cells again from the top.
</div>"""
_UPGRADE = """If you see an error above and no picture, your ipywidgets is too old for your Jupyter.
Run this in a new cell, then restart the kernel and run the cells again from the top:
%pip install --upgrade ipywidgets"""


def asset(package: str, name: str) -> str:
    """A script or style sheet of a package, which may lie in a zip."""
    return files(package).joinpath(name).read_text(encoding="utf-8")


def _scripts() -> str:
    """Run our scripts once for each view of a panel. Without them its controls still work.

    An HTML widget does not run a <script>, and a custom widget would make Colab fetch its code from a CDN
    and draw the whole notebook with another widget manager.
    """
    code = "".join(f"{{{asset(__package__, name)}}}" for name in ("controls.js", "drag.js"))
    start = "const panel = this.closest('.live-panel'); if (panel.started) return; panel.started = true;"
    return f'<style onload="{escape(start + code)}"></style>'


def styled(widget: widgets.DOMWidget, style: str) -> Any:
    widget.add_class(style)
    return widget


def advise_on_version_7(widget: widgets.DOMWidget) -> None:
    """Print how to upgrade ipywidgets under the widget, where version 7 may not be drawn."""
    # Colab can draw it. JupyterLab 4 may not, and then shows an error in place of our plain text.
    if widgets.__version__.startswith("7.") and "google.colab" not in sys.modules:
        widget.on_displayed(lambda _: print(_UPGRADE))


def _connection_notice() -> widgets.Box:
    """Return the notices for a kernel that is gone or slow, with a hidden button that asks if it is there.

    controls.js marks a notice as waiting and clicks the button. The answer is a fresh, unmarked notice.
    """
    ask, notices, answers = widgets.Button(), widgets.HTML(_NOTICES), count()

    def answer(_: object) -> None:
        notices.value = f"{_NOTICES}<!-- {next(answers)} -->"  # an unchanged value would not be sent

    ask.on_click(answer)
    return styled(widgets.Box([ask, notices]), "live-connection")


class Panel(widgets.VBox):
    """A title, rows of controls, a picture, and a sentence that states the result.

    `rows` lays the controls out. `draw` returns the picture as HTML (see `chart` and `markup`) and the
    sentence as text; it runs whenever one of `controls` changes. `css` adds styles of your own.

    >>> from ipywidgets import IntSlider
    >>> depth = IntSlider(2, min=1, max=6, description="Depth")
    >>> def draw():
    ...     return "🍃" * 2**depth.value, f"The tree has {2**depth.value} leaves."
    >>> Panel("A tree", "Make it deeper.", [[depth]], {"depth": depth}, draw)
    A tree (to see it, run the cells from the top. If that fails, your Jupyter needs ipywidgets 8)
    """

    def __init__(
        self,
        title: str,
        invitation: str,
        rows: list[list[widgets.DOMWidget]],
        controls: dict[str, widgets.DOMWidget],
        draw: Callable[[], tuple[str, str]],
        css: str = "",
    ) -> None:
        self.title, self.controls, self.sentence = title, controls, ""
        self._draw, self._holding = draw, False
        self.picture = styled(widgets.HTML(), "live-picture")
        self._says = styled(widgets.HTML(), "live-says")
        header = widgets.HTML(
            f'<style>{asset(__package__, "style.css")}{css}</style>{_scripts()}<div class="live-header">'
            f"<div><b>{escape(title)}</b> {escape(invitation)}</div>{_FULL_SCREEN}</div>"
        )
        bars = [styled(widgets.HBox(row), "live-controls") for row in rows]
        super().__init__([header, *bars, _connection_notice(), self.picture, self._says])
        self.add_class("live-panel")
        for control in controls.values():
            control.observe(self._redraw, "value")
        for control in chain.from_iterable(rows):
            if isinstance(control, widgets.SelectionSlider):
                control.add_class("live-choice")
        advise_on_version_7(self)
        self._redraw()

    def __repr__(self) -> str:
        """Return what a reopened notebook shows, or a Jupyter that cannot draw widgets."""
        advice = "to see it, run the cells from the top. If that fails, your Jupyter needs ipywidgets 8"
        return f"{self.title} ({advice})"

    @contextmanager
    def one_redraw(self) -> Iterator[None]:
        """Change several controls, and draw only the outcome."""
        held, self._holding = self._holding, True
        try:
            yield
        finally:
            self._holding = held
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        if not self._holding:
            picture, self.sentence = self._draw()
            self.picture.value = f'<div class="live-columns">{picture}</div>'
            self._says.value = _LIVE + escape(self.sentence)
