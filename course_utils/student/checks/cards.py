"""How verdicts, hints and progress look in a notebook: words first, colour second."""

import html
import re
from dataclasses import dataclass

from .verdict import Outcome, Verdict, overall

_LOOK = {
    Outcome.RIGHT: ("✓", "#009E73"),
    Outcome.RECORDED: ("●", "#0072B2"),
    Outcome.BLANK: ("○", "#888888"),
    Outcome.FORM: ("△", "#E69F00"),
    Outcome.MISTAKE: ("✗", "#D55E00"),
    Outcome.WRONG: ("✗", "#D55E00"),
}


@dataclass(frozen=True)
class Card:
    """A heading and some lines, which may use `code` and *emphasis*. All else stays text."""

    heading: str
    lines: list[str]
    colour: str = "#0072B2"

    def __repr__(self) -> str:
        return "\n".join([self.heading, *self.lines])

    def _repr_html_(self) -> str:
        body = "".join(f'<div style="margin-top:.3em">{inline_html(line)}</div>' for line in self.lines)
        return (
            f'<div role="status" class="tex2jax_ignore mathjax_ignore" style="max-width:52em;'
            f"line-height:1.45;padding:.5em .9em;border-left:5px solid {self.colour};"
            f'background:{self.colour}1f">'
            f"<strong>{inline_html(self.heading)}</strong>{body}</div>"
        )


def inline_html(text: str) -> str:
    pieces = html.escape(text, quote=False).split("`")
    return "".join(
        f"<code>{piece}</code>" if at % 2 else re.sub(r"\*(\w[^*]*)\*", r"<em>\1</em>", piece)
        for at, piece in enumerate(pieces)
    )


def label(outcome: Outcome) -> str:
    return f"{_LOOK[outcome][0]} {outcome.capitalize()}"


def verdict_card(verdicts: list[Verdict], footer: str = "") -> Card:
    outcome = overall(verdicts)
    right = sum(verdict.outcome is Outcome.RIGHT for verdict in verdicts)
    heading = label(outcome)
    if len({(verdict.outcome, verdict.message, verdict.detail) for verdict in verdicts}) == 1:
        lines = [f"{verdicts[0].message} {verdicts[0].detail}"]
    else:
        lines = [f"{label(v.outcome)}: `{v.part}`. {v.message} {v.detail}" for v in verdicts]
        if 0 < right < len(verdicts) and outcome is not Outcome.RECORDED:
            heading = f"◐ Partly right: {right} of {len(verdicts)} parts"
    return Card(heading, [line.strip() for line in [*lines, footer] if line.strip()], _LOOK[outcome][1])
