"""Collect what a cell shows, as capped plain text and PNG pictures."""

import base64
import contextlib
import io
import sys
from typing import Any

from matplotlib import pyplot

MAX_PICTURES = 6


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, outputs: "Outputs") -> None:
        self._outputs = outputs

    def write(self, text: str) -> int:
        self._outputs.text(text)
        return len(text)


class Outputs:
    """Takes the place of a notebook's front end, and gathers what one cell shows."""

    def __init__(self, shell: Any) -> None:
        self.limit = 0
        self.start(shown=False, redirect=False)
        shell.display_formatter.active_types = ["text/plain", "image/png"]
        shell.display_pub.publish = self._publish
        shell.display_pub.clear_output = lambda wait=False: None
        pyplot.switch_backend("agg")
        vars(pyplot)["show"] = self._draw_figures

    def start(self, shown: bool, redirect: bool = True) -> None:
        """Begin a cell. Its values and pictures are rendered only if it is `shown` to the marker."""
        self._shown = shown
        self._text: list[str] = []
        self._pictures: list[str] = []
        self._result: str | None = None
        self._room = self.limit
        if redirect:
            sys.stdout = sys.stderr = _Stream(self)

    def finish(self) -> dict[str, Any]:
        """End the cell, and return what it showed."""
        self._draw_figures()
        return {"text": "".join(self._text), "result": self._result, "pictures": self._pictures}

    def text(self, text: str) -> None:
        """Add printed text, as far as there is room."""
        if self._room > 0 and text:
            self._text.append(text[: self._room])
            self._room -= len(text)
            if self._room <= 0:
                self._text.append("\n[The rest of the output is left out.]\n")

    def result(self, value: Any) -> None:
        """Keep the value of the cell's last line."""
        if self._shown:
            with contextlib.suppress(Exception):  # a broken repr does not stop a notebook either
                self._result = repr(value)[: self.limit]

    def _publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        self.text(f"{data.get('text/plain', '')}\n")

    def _draw_figures(self, *_: Any, **__: Any) -> None:
        with contextlib.suppress(Exception):
            try:
                room = MAX_PICTURES - len(self._pictures) if self._shown else 0
                for number in pyplot.get_fignums()[:room]:
                    picture = io.BytesIO()
                    figure = pyplot.figure(number)
                    figure.savefig(picture, format="png", dpi=min(72, 1200 / max(figure.get_size_inches())))
                    self._pictures.append(base64.b64encode(picture.getvalue()).decode())
            finally:
                pyplot.close("all")
