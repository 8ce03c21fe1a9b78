"""Fill in a template. Every value is escaped, and a page may load and run nothing."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from ..grading.harmless_output import inert_html, policy_hash
from ..student.checks.cell_runs import ANSWER_LINE
from ..student.checks.verdict import inline_html
from ..student.words import counted
from .tally import Result, result_of

TEMPLATES = Path(__file__).with_name("templates")
MAX_ANSWER_CHARACTERS = 10_000


def render(template: str, **values: Any) -> str:
    """Return the HTML of a template, filled in with `values`."""
    return environment().get_template(template).render(values)


def number(value: float) -> str:
    """Return `value` to at most two decimal places, with no trailing zeros."""
    return f"{round(value, 2) + 0.0:g}"  # adding zero turns -0 into 0


def answer_text(answer: str) -> str:
    """Return what the student wrote, without the `Your answer:` line, and cut if it would swamp the page."""
    text = ANSWER_LINE.sub("", answer).strip("\n").rstrip()
    rest = len(text) - MAX_ANSWER_CHARACTERS
    return f"{text[:MAX_ANSWER_CHARACTERS]}\n[{rest:,} more characters are not shown]" if rest > 0 else text


def commands(note: str) -> Markup:
    """Return a note as HTML, with a command in backticks, such as `course grade 02`, set as code.

    Nothing else is set as code: a note may quote a file's name.
    """
    return Markup(re.sub(r"`(course [^`]+)`", r"<code>\1</code>", str(escape(note))))


@cache
def environment(*more: Path) -> Environment:
    """Return the Jinja environment. Each of `more` is a further folder of templates and a `style.css`."""
    folders = [TEMPLATES, *more]
    environment = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        inline=lambda text: Markup(inline_html(text)),
        markdown=lambda text: Markup(inert_html(text)),
        percent=lambda share: f"{share:.0%}",
        commands=commands,
        number=number,
        counted=counted,
        answer_text=answer_text,
        result=result_of,
    )
    style = "".join((folder / "style.css").read_text(encoding="utf-8") for folder in folders)
    environment.globals.update(style=Markup(style), style_hash=policy_hash(style), Result=Result)
    return environment
