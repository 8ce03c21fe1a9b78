"""The frame and the controls that all the widgets share: core ipywidgets, versions 7 and 8."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as widgets

# Browsers grant full screen only inside the click itself, so this button cannot go through the kernel.
_FULL_SCREEN = """<button class="jupyter-button knn-full" onclick="
if (document.fullscreenElement) document.exitFullscreen();
else this.closest('.knn').requestFullscreen().catch(() => {
  this.outerHTML = 'Full screen is blocked here. In Colab, use View output fullscreen in the output menu.'
})"><span>Full screen</span><span>Leave full screen</span></button>"""
# A screen reader announces changes only inside an element that stays, and an HTML widget replaces all
# that it holds. So the sentence marks its parent as the live region.
_LIVE = """<style onload="this.parentNode.setAttribute('aria-live', 'polite');
this.parentNode.setAttribute('aria-atomic', 'true')"></style>"""


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def styled(widget: widgets.DOMWidget, style: str) -> Any:
    widget.add_class(style)
    return widget


def slider(description: str, value: int, most: int) -> widgets.IntSlider:
    return widgets.IntSlider(value, min=1, max=most, description=description)


def checkbox(description: str, value: bool) -> widgets.Checkbox:
    return widgets.Checkbox(value, description=description, indent=False)


class Player:
    """Play, Pause, Rewind and Step over a count.

    The clock is the core Play widget, which ticks in the browser: Colab does not show what a kernel
    thread sends after its cell has finished. Version 7 cannot be started from Python either, so its own
    buttons are on show, and style.css puts words in place of the icons that Colab leaves blank.
    """

    def __init__(self, least: int, most: int, value: int, milliseconds: int) -> None:
        self.count = widgets.Play(value=value, min=least, max=most, interval=milliseconds, show_repeat=False)
        self.step = widgets.Button(description="Step")
        self.step.on_click(self._advance)
        self.buttons = styled(widgets.HBox([self.count, self.step]), "knn-player")

    @classmethod
    def over(cls, position: widgets.IntSlider, milliseconds: int) -> "Player":
        player = cls(position.min, position.max, position.value, milliseconds)
        widgets.link((position, "value"), (player.count, "value"))
        return player

    def _advance(self, _: object) -> None:
        self.count.value = self.count.value + 1 if self.count.value < self.count.max else 1


class Panel(widgets.VBox):
    """A title, rows of controls, a picture, and a sentence that states the result.

    `draw` returns the picture as HTML and the sentence as text. It runs whenever a control changes.
    """

    def __init__(
        self,
        title: str,
        invitation: str,
        rows: list[list[widgets.DOMWidget]],
        controls: dict[str, widgets.DOMWidget],
        draw: Callable[[], tuple[str, str]],
    ) -> None:
        self.title, self.controls, self.sentence = title, controls, ""
        self._draw, self._holding = draw, False
        self.picture = styled(widgets.HTML(), "knn-picture")
        self._says = styled(widgets.HTML(), "knn-says")
        header = widgets.HTML(
            f'<style>{asset("style.css")}</style><div class="knn-header">'
            f"<div><b>{title}</b> {invitation}</div>{_FULL_SCREEN}</div>"
        )
        bars = [styled(widgets.HBox(row), "knn-controls") for row in rows]
        super().__init__([header, *bars, self.picture, self._says])
        self.add_class("knn")
        for control in controls.values():
            control.observe(self._redraw, "value")
        self._redraw()

    def __repr__(self) -> str:
        return f"{self.title} (interactive: run this cell in JupyterLab or Colab to use it)"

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
            self.picture.value = f'<div class="knn-columns">{picture}</div>'
            self._says.value = _LIVE + escape(self.sentence)
