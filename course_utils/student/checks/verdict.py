"""What judging concludes, and the card that shows it in a notebook: words first, colour second."""

import html
import re
from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    """How an answer stands, from the most to the least in need of the student's attention."""

    MISTAKE = "a known mistake"
    WRONG = "not right yet"
    FORM = "wrong form"
    BLANK = "not attempted"
    RECORDED = "recorded"
    RIGHT = "right"


_WORST_FIRST = tuple(Outcome)
PARTLY_RIGHT = "◐ Partly right"
# Each outcome's sign and colour.
_LOOK = {
    Outcome.RIGHT: ("✓", "#009E73"),
    Outcome.RECORDED: ("●", "#0072B2"),
    Outcome.BLANK: ("○", "#888888"),
    Outcome.FORM: ("△", "#E69F00"),
    Outcome.MISTAKE: ("✗", "#D55E00"),
    Outcome.WRONG: ("✗", "#D55E00"),
}


@dataclass(frozen=True)
class Verdict:
    """What judging concludes about one part.

    `message` is the author's text. `detail` quotes what the student's code produced, which may
    carry a hidden input, so it never goes into feedback.
    """

    part: str
    outcome: Outcome
    message: str = ""
    detail: str = ""
    mistake: str = ""
    credit: float = 0
    held: bool = False  # it may deserve more, for the reason in `message`, so a person decides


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


def overall(verdicts: list[Verdict]) -> Outcome:
    """Return the outcome that most needs the student's attention."""
    return min((verdict.outcome for verdict in verdicts), key=_WORST_FIRST.index)


def inline_html(text: str) -> str:
    """Escape text as HTML, but for its `code` and *emphasis*."""
    pieces = html.escape(text, quote=False).split("`")
    return "".join(
        f"<code>{piece}</code>" if at % 2 else re.sub(r"\*(\w[^*]*)\*", r"<em>\1</em>", piece)
        for at, piece in enumerate(pieces)
    )


def label(outcome: Outcome) -> str:
    """Return an outcome with its sign, as in `✓ Right`."""
    return f"{_LOOK[outcome][0]} {outcome.capitalize()}"


def summary(verdicts: list[Verdict]) -> str:
    """Return an exercise's outcome in a few words, as `progress` lists it."""
    outcome = overall(verdicts)
    outcomes = {verdict.outcome for verdict in verdicts}
    if Outcome.RIGHT in outcomes and outcome not in (Outcome.RIGHT, Outcome.RECORDED):
        return PARTLY_RIGHT
    return "◐ Partly done" if outcomes == {Outcome.RECORDED, Outcome.BLANK} else label(outcome)


def verdict_card(verdicts: list[Verdict], footer: str = "") -> Card:
    """Return the card that a check shows, with a line for each part if their verdicts differ."""
    heading = summary(verdicts)
    if heading == PARTLY_RIGHT:
        heading += f": {sum(v.outcome is Outcome.RIGHT for v in verdicts)} of {len(verdicts)} parts"
    if len({(verdict.outcome, verdict.message, verdict.detail) for verdict in verdicts}) == 1:
        lines = [verdicts[0].message, *verdicts[0].detail.split("\n")]
    else:
        lines = list(map(_line_for_part, verdicts))
    lines = [line.strip() for line in [*lines, footer] if line.strip()]
    return Card(heading, lines, _LOOK[overall(verdicts)][1])


def stopped_card(verdicts: list[Verdict]) -> Card:
    """Return the card for an answer cell that failed, with the verdicts that may help to find out why."""
    advice = "Mend the error shown under that cell and run it again. Then run this check again."
    lines = [f"`{v.part}`, as it last stood: {v.message} {v.detail}".strip() for v in verdicts]
    return Card("✗ Your answer cell stopped with an error", [advice, *lines], _LOOK[Outcome.WRONG][1])


def _line_for_part(verdict: Verdict) -> str:
    """Return one part's line on a card. A recorded part's is brief, so that the others stand out."""
    message = "The form is fine." if verdict.outcome is Outcome.RECORDED else verdict.message
    if not message.startswith(f"`{verdict.part}`"):
        message = f"`{verdict.part}`. {message}"
    return f"{label(verdict.outcome)}: {message} {verdict.detail}"
