"""Sliders, checkboxes and a player: core ipywidgets, versions 7 and 8."""

from typing import Any

import ipywidgets as widgets
import traitlets

from .panel import styled


def slider(description: str, value: int, most: int) -> widgets.IntSlider:
    return widgets.IntSlider(value, min=1, max=most, description=description)


def checkbox(description: str, value: bool) -> widgets.Checkbox:
    return widgets.Checkbox(value, description=description, indent=False)


def follow_drags(across: widgets.FloatSlider, up: widgets.FloatSlider) -> None:
    """Let a drag move these sliders, over a chart that is drawn with a `drag_step`."""
    across.add_class("live-across")
    up.add_class("live-up")


class _Clock(widgets.Play):
    # Versions 8 and 7 name this differently, and in Colab the browser's version need not be the kernel's.
    playing, _playing = (traitlets.Bool().tag(sync=True) for _ in range(2))

    @property
    def is_running(self) -> bool:
        return self.playing or self._playing

    def stop(self) -> None:
        self.playing = self._playing = False

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Drop a tick that was on its way when the clock was stopped. Rewind needs no running clock."""
        running = self.is_running or sync_data.get("playing") or sync_data.get("_playing")
        if not running and sync_data.get("value", self.min) != self.min:
            sync_data = {name: value for name, value in sync_data.items() if name != "value"}
            self.send_state("value")
        super().set_state(sync_data)


class Player:
    """Play, Pause, Rewind and Step over a count.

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
        """A player that moves a slider. Moving the slider by hand pauses it."""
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
        self.count.stop()
        self.count.value = value

    def _advance(self, _: object) -> None:
        self.pause_at(self.count.value + 1 if self.count.value < self.count.max else max(1, self.count.min))
