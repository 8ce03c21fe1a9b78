"""Endless drills: a question, a box for the answer, and the working once it has been tried."""

import re
from html import escape

import ipywidgets as widgets
import numpy as np

from ..checks.verdict import Card, Outcome, inline_html, verdict_card
from ..widgets.panel import advise_on_version_7
from .drill_problems import KINDS, Problem, pose

_LONGEST = 40  # characters of an answer
_DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)"
_ANSWER = re.compile(rf"(?P<top>[+-]?{_DECIMAL}) *(?:%|[/÷] *(?P<bottom>{_DECIMAL}))?", re.ASCII)
_CELL = 'style="padding:.1em .9em;text-align:right;border-bottom:1px solid #8886"'
_NOT_A_NUMBER = Card(
    "△ Type one number",
    ["Write it like `0.75`, `-1.2` or `3/4`. This box is not a calculator, but any code cell is."],
    "#E69F00",
)


def read_number(text: str) -> float | None:
    """Return the decimal or fraction that was typed, or None.

    A percent sign is dropped, so that giving a percentage can be named as a mistake.
    """
    found = len(text) <= _LONGEST and _ANSWER.fullmatch(re.sub("[−–]", "-", text).strip())
    if not found:
        return None
    top, bottom = (float(part.replace(",", ".")) for part in found.groups("1"))
    return top / bottom if bottom else None


def drills(kind: str = "distances", seed: int | None = None) -> "Drills":
    """Return a panel of drills. `kind` is "distances", "z-scores" or "metrics".

    With a `seed`, a whole class gets the same numbers.
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r}.")
    return Drills(kind, np.random.default_rng(seed))


class Drills(widgets.VBox):
    """A panel that poses problems, checks the answers, and counts those solved without the working."""

    def __init__(self, kind: str, random: np.random.Generator) -> None:
        self._random, self.solved = random, 0
        self.kind = widgets.Dropdown(options=list(KINDS), value=kind, description="Practise")
        # Sent whole, on Enter or on leaving the box: sent key by key, it could arrive after a click on Check.
        self.box = widgets.Text(description="Answer", continuous_update=False)
        self.check, self.show, self.new = buttons = [
            widgets.Button(description=words, layout={"width": "auto", "padding": "0 1.2em"})
            for words in ("Check", "Show the working", "New numbers")
        ]
        self.check.button_style = "primary"
        self.question, self.feedback, self.working, self.score = (widgets.HTML() for _ in range(4))
        wrapping = {"flex_flow": "row wrap"}
        super().__init__(
            [
                widgets.HBox([self.kind, self.score], layout=wrapping),
                self.question,
                widgets.HBox([self.box, *buttons], layout=wrapping),
                self.feedback,
                self.working,
            ],
            layout={"max_width": "56em", "padding": ".7em", "border": "1px solid #8886"},
        )
        self._pose()
        self.kind.observe(self._pose, "value")
        self.box.observe(self._typed, "value")
        self.check.on_click(self._check)
        self.show.on_click(self._show_working)
        self.new.on_click(self._pose)
        advise_on_version_7(self)

    def __repr__(self) -> str:
        return "Drills (interactive: run this cell in JupyterLab or Colab to use them)"

    def _pose(self, _: object = None) -> None:
        self.problem = pose(self.kind.value, self._random)
        self._still_counts = True
        self.question.value = _question_html(self.problem)
        self.box.value = self.feedback.value = self.working.value = ""
        self.show.disabled = True

    def _typed(self, _: object) -> None:
        if self.box.value.strip():
            self._check()

    def _check(self, _: object = None) -> None:
        attempt = read_number(self.box.value)
        if attempt is None:
            self.feedback.value = _NOT_A_NUMBER._repr_html_()
            return
        verdict = self.problem.verdict(attempt)
        if verdict.outcome is Outcome.RIGHT:
            if self._still_counts:
                self.solved += 1
            self._still_counts = False
            self.score.value = f"&emsp;Solved on your own: <b>{self.solved}</b>"
            footer = "Press *New numbers* for another."
        else:
            footer = f"You typed `{self.box.value.strip()}`. Try again, or press *Show the working*."
        if "," in self.box.value:
            footer += " (A decimal comma is fine here, but not in a code cell: Python needs a point.)"
        self.feedback.value = verdict_card([verdict], footer)._repr_html_()
        self.show.disabled = False

    def _show_working(self, _: object) -> None:
        if not self.show.disabled:
            self._still_counts = False
            steps = [f"{number}. {step}" for number, step in enumerate(self.problem.working, 1)]
            self.working.value = Card("The working", steps)._repr_html_()


def _question_html(problem: Problem) -> str:
    head = "".join(f'<th scope="col" {_CELL}>{escape(name)}</th>' for name in problem.table.columns)
    rows = "".join(
        f'<tr><th scope="row" {_CELL}>{escape(name)}</th>'
        + "".join(f"<td {_CELL}>{number}</td>" for number in numbers)
        + "</tr>"
        for name, *numbers in problem.table.itertuples()
    )
    return (
        f"<div><b>{inline_html(problem.question)}</b> "
        f"If you round, keep {problem.decimals} decimal places.</div>"
        '<table style="border-collapse:collapse;margin-bottom:.7em">'
        f"<tr><td {_CELL}></td>{head}</tr>{rows}</table>"
    )
