"""The frame and controls of a live picture, which is redrawn when a control changes.

Only core ipywidgets are used, and both versions 7 and 8 work.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from itertools import chain, count
from typing import Any

import ipywidgets as widgets
import traitlets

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
        self.title = title
        self.controls = controls
        self.sentence = ""
        self._draw = draw
        self._holding = False  # true inside `one_redraw`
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
        was_holding = self._holding
        self._holding = True
        try:
            yield
        finally:
            self._holding = was_holding
        self._redraw()

    def _redraw(self, _: object = None) -> None:
        if not self._holding:
            picture, self.sentence = self._draw()
            self.picture.value = f'<div class="live-columns">{picture}</div>'
            self._says.value = _LIVE + escape(self.sentence)


class _Clock(widgets.Play):
    """A Play widget that the kernel can stop, in ipywidgets 7 and 8."""

    # Versions 8 and 7 name this differently, and in Colab the browser's version need not be the kernel's.
    playing = traitlets.Bool().tag(sync=True)
    _playing = traitlets.Bool().tag(sync=True)

    @property
    def is_running(self) -> bool:
        """Whether the clock is ticking in the browser."""
        return self.playing or self._playing

    def stop(self) -> None:
        """Stop the clock where it is."""
        self.playing = self._playing = False

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Drop a tick that was on its way when the clock was stopped. Rewind needs no running clock."""
        running = self.is_running or sync_data.get("playing") or sync_data.get("_playing")
        if not running and sync_data.get("value", self.min) != self.min:
            sync_data = {name: value for name, value in sync_data.items() if name != "value"}
            self.send_state("value")
        super().set_state(sync_data)


class Player:
    """The buttons Play, Pause, Rewind and Step, which move a count.

    The clock is the core Play widget, which ticks in the browser: Colab does not show what a kernel
    thread sends after its cell has finished. Version 7 cannot be started from Python either, so its own
    buttons are on show, and style.css puts words in place of the icons that Colab leaves blank.
    """

    def __init__(self, least: int, most: int, value: int, milliseconds: int) -> None:
        self.count = _Clock(value=value, min=least, max=most, interval=milliseconds, show_repeat=False)
        self.step = widgets.Button(description="Step")
        self.step.on_click(self._advance)
        self.buttons = styled(widgets.HBox([self.count, self.step]), "live-player")

    @classmethod
    def over(cls, position: widgets.IntSlider, milliseconds: int) -> "Player":
        """Return a player that moves a slider. Moving the slider by hand pauses the player."""
        player = cls(position.min, position.max, position.value, milliseconds)

        def moved(_: object) -> None:
            if position.value != player.count.value:
                if player.count.is_running:
                    position.send_state("value")  # the last tick may have crossed this move, and undone it
                player.pause_at(position.value)

        position.observe(moved, "value")
        widgets.dlink((player.count, "value"), (position, "value"))
        return player

    def pause_at(self, value: int) -> None:
        """Stop playing, and set the count."""
        self.count.stop()
        self.count.value = value

    def _advance(self, _: object) -> None:
        """Step on by one, or from the end back to the first step."""
        if self.count.value < self.count.max:
            self.pause_at(self.count.value + 1)
        else:
            self.pause_at(max(1, self.count.min))


def slider(description: str, value: int, most: int) -> widgets.IntSlider:
    """Return a slider over the whole numbers from 1 to `most`."""
    return widgets.IntSlider(value, min=1, max=most, description=description)


def checkbox(description: str, value: bool) -> widgets.Checkbox:
    """Return a checkbox with no indent."""
    return widgets.Checkbox(value, description=description, indent=False)


def follow_drags(across: widgets.FloatSlider, up: widgets.FloatSlider) -> None:
    """Let a drag move these sliders, over a chart that is drawn with a `drag_step`."""
    across.add_class("live-across")
    up.add_class("live-up")


def asset(package: str, name: str) -> str:
    """Return the text of a package's script or style sheet. The package may lie in a zip."""
    return files(package).joinpath(name).read_text(encoding="utf-8")


def styled(widget: widgets.DOMWidget, style: str) -> Any:
    """Give the widget a CSS class, and return it."""
    widget.add_class(style)
    return widget


def advise_on_version_7(widget: widgets.DOMWidget) -> None:
    """Print how to upgrade ipywidgets under the widget, where version 7 may not be drawn."""
    # Colab can draw it. JupyterLab 4 may not, and then shows an error in place of our plain text.
    if widgets.__version__.startswith("7.") and "google.colab" not in sys.modules:
        widget.on_displayed(lambda _: print(_UPGRADE))


def _scripts() -> str:
    """Return HTML that runs the panel's scripts once for each view. The controls work without them.

    An HTML widget does not run a <script>, and a custom widget would make Colab fetch its code from a CDN
    and draw the whole notebook with another widget manager.
    """
    code = "".join(f"{{{asset(__package__, name)}}}" for name in ("controls.js", "drag.js"))
    start = "const panel = this.closest('.live-panel'); if (panel.started) return; panel.started = true;"
    return f'<style onload="{escape(start + code)}"></style>'


def _connection_notice() -> widgets.Box:
    """Return the notices for a kernel that is gone or slow, with a hidden button that asks if it is there.

    controls.js marks a notice as waiting and clicks the button. The answer is a fresh, unmarked notice.
    """
    ask = widgets.Button()
    notices = widgets.HTML(_NOTICES)
    answers = count()

    def answer(_: object) -> None:
        notices.value = f"{_NOTICES}<!-- {next(answers)} -->"  # an unchanged value would not be sent

    ask.on_click(answer)
    return styled(widgets.Box([ask, notices]), "live-connection")
