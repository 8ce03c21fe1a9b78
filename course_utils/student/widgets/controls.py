"""Sliders, checkboxes and a player: core ipywidgets, versions 7 and 8."""

import ipywidgets as widgets

from .panel import styled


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
        self.buttons = styled(widgets.HBox([self.count, self.step]), "live-player")

    @classmethod
    def over(cls, position: widgets.IntSlider, milliseconds: int) -> "Player":
        player = cls(position.min, position.max, position.value, milliseconds)
        widgets.link((position, "value"), (player.count, "value"))
        return player

    def _advance(self, _: object) -> None:
        self.count.value = self.count.value + 1 if self.count.value < self.count.max else 1
