"""Build the marking page as one file, and the questions and answers that it shows. Any `html` is inert."""

import re
import textwrap
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from ..course.master import Cell, Master, Role
from ..course.released_text import solved_source
from ..gradebook.rubrics import RubricLine, Scheme
from ..gradebook.standing import Item
from ..gradebook.ticks import Mark
from ..grading.harmless_output import MAX_MARKDOWN_CHARACTERS, inert_html, policy_hash
from ..student.checks.cell_runs import ANSWER_LINE
from ..student.checks.verdict import label
from .class_work import ClassWork, Work, anonymous_id, has_saved_outputs, version_of
from .hide_names import NameHider

FOLDER = Path(__file__).with_name("page")
# They become one script, in this order. `store` is the server's or the shared file's.
SCRIPTS = "dom {store} state saving outputs comments view actions search group rubric keys start"
Json = dict[str, Any]


def html_page(assignment: str, shared: dict[str, Any] | None = None) -> str:
    """Return the page, with its script and style inside. With `shared` data it needs no server."""
    store = "store_in_browser" if shared else "store_on_server"
    script = "\n".join(
        (FOLDER / f"{name.format(store=store)}.js").read_text("utf-8") for name in SCRIPTS.split()
    )
    style = (FOLDER / "style.css").read_text("utf-8")
    policy = (
        f"default-src 'none'; script-src '{policy_hash(script)}'; style-src '{policy_hash(style)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'" + ("" if shared else "; connect-src 'self'")
    )
    template = Environment(loader=FileSystemLoader(FOLDER), autoescape=True).get_template("page.html")
    return template.render(
        assignment=assignment, shared=shared, policy=policy, script=Markup(script), style=Markup(style)
    )


def question(master: Master, scheme: Scheme, cell: Cell) -> Json:
    """Return what the page shows of a graded cell: its prompt, its model answer and its rubric."""
    answers = master.answers_for(cell)
    written = cell.role is not Role.TEST
    return {
        "id": cell.id,
        "at": master.cells.index(cell),
        "title": (cell.title if master.has_key or written else "") or cell.id,
        "points": cell.points,
        "written": written,
        "hasOutputs": written and has_saved_outputs(master),
        "promptHtml": inert_html(_prompt(master, (answers or [cell])[0])),
        "modelHtml": "".join(_html(solved_source(each), each.cell_type == "code") for each in answers),
        "lines": [_shown_line(line) for line in scheme.rubrics.get(cell.id, [])],
        "notes": scheme.notes.get(cell.id, []),
    }


def anonymous_answer(scheme: Scheme, cell: Cell, work: Work, item: Item, name_hider: NameHider) -> Json:
    """Return all that an assistant gets of an answer: its text with names hidden, and an empty mark."""
    text = _answer_text(item)
    # Hiding skips final automatic scores: there are thousands, and each is looked up by its student's name.
    if item.written or item.needs_marking:
        text = name_hider.hidden(text, work.authors)
    return {
        "id": anonymous_id(scheme, work.student, item.id),
        "version": version_of(scheme, work.student, item),
        "number": work.number,
        "text": text,
        "html": "" if cell.cell_type == "code" else inert_html(text),
        "auto": None,
        "mark": vars(Mark()),
    }


def instructors_answer(
    everyone: ClassWork, cell: Cell, work: Work, item: Item, name_hider: NameHider
) -> Json:
    """Return the anonymous answer, with its mark and what the grader found."""
    answer = anonymous_answer(everyone.scheme, cell, work, item, name_hider)
    mark = everyone.mark(work, item)
    verdicts = [f"{label(each.outcome)}: {each.part}. {each.message}".strip() for each in item.verdicts]
    found = [*verdicts, item.error, *item.working]
    if cell.role is Role.TASK:
        found.append("This task has no answer cell. Formgrader shows the whole notebook.")
    if extra := everyone.extra_credit(work, item):
        found.append(f"Extra credit of {extra:g}, given in Formgrader, is added to the score.")
    if item.comment != mark.comment:
        found.append(f"All comments on its cells: {item.comment}")
    more = {
        "auto": item.auto_score,
        "mark": vars(mark),
        "named": _answer_text(item) if _answer_text(item) != answer["text"] else "",
        "numbers": "\n".join(item.numbers).replace("`", ""),
        "found": [line for line in found if line],
        "doubt": item.doubt,
        "cause": re.sub(r": `[^`]*`$", "", item.doubt),  # without the line that it quotes
        "earlier": item.earlier_marks,
        "offers": [vars(incoming.mark) for incoming in everyone.disputes(work, item)],
        # A mark on another of the team's copies is settled only by a score on this one.
        "mustScore": bool(item.needs_marking and item.earlier_marks and len(work.standing.team_senders) > 1),
    }
    return answer | {name: value for name, value in more.items() if value or name == "auto"}


def _shown_line(line: RubricLine) -> Json:
    return {name: value for name, value in vars(line).items() if name != "declared"}


def _answer_text(item: Item) -> str:
    text = ANSWER_LINE.sub("", item.answer).strip("\n")
    cut = "\n\n[The rest is left out.]" if len(text) > MAX_MARKDOWN_CHARACTERS else ""
    return text[:MAX_MARKDOWN_CHARACTERS] + cut


def _html(text: str, is_code: bool) -> str:
    return f"<pre>{escape(textwrap.dedent(text))}</pre>" if is_code else inert_html(text)


def _prompt(master: Master, first: Cell) -> str:
    """Return the text between the nearest heading and the answer cell. A task is its own prompt."""
    if first.role is Role.TASK:
        return first.source
    texts: list[str] = []
    for cell in reversed(master.cells[: master.cells.index(first)]):
        if cell.role in (Role.TEST, Role.WRITTEN):
            break
        if cell.role is Role.TEXT:
            *above, below = re.split(r"(?m)^#{2,6} .*$|\A# .*$", cell.source)
            texts.insert(0, below)
            if above:
                break
    return "\n\n".join(texts)
