"""One student's feedback page.

It is made from their `Standing` alone, and shows no output, traceback or verdict `detail`:
each of those can carry a hidden input. Nor does it show the `reason`, which can name a classmate or a path.
"""

from collections.abc import Collection
from dataclasses import dataclass

from ..gradebook.standing import Item, Standing
from ..student.checks.verdict import Outcome
from .pages import render
from .tally import Result, is_skipped_practice, needs_another_look, result_of, result_of_outcome

MAX_SECTIONS_TO_REREAD = 3
NO_ANSWER = "No answer was found."
ASK_THE_INSTRUCTOR = "your instructor has to check something about the file first"


@dataclass(frozen=True)
class Remark:
    """What the check said about an exercise or, if `part` is set, about one part of it."""

    result: Result
    part: str
    message: str


def feedback_page(title: str, standing: Standing, code_cells: Collection[str] = ()) -> str:
    """Return a student's page as HTML. A written answer in `code_cells` is shown as code, not Markdown."""
    if not standing.items:
        return render(
            "ungraded.html", title=title, standing=standing, cause=standing.cause or ASK_THE_INSTRUCTOR
        )
    waiting_items = [item for item in standing.items if result_of(item) is Result.WAITING]
    return render(
        "feedback.html",
        title=title,
        standing=standing,
        right=sum(result_of(item) is Result.RIGHT for item in standing.items),
        skipped=sum(map(is_skipped_practice, standing.items)),
        waiting=waiting_items,
        reread=_sections_to_reread(standing.items),
        code_cells=code_cells,
        remarks=_remarks,
        needs_another_look=needs_another_look,
    )


def _sections_to_reread(items: list[Item]) -> list[tuple[str, list[tuple[int, Item]]]]:
    """Return the sections that cost most, with the missed exercises and their places on the page."""
    sections: dict[str, list[tuple[int, Item]]] = {}
    for place, item in enumerate(items, start=1):
        if needs_another_look(item):
            sections.setdefault(item.section, []).append((place, item))
    lost = {}
    for section, missed in sections.items():
        lost[section] = sum(item.max_score - (item.score or 0) for _, item in missed)
    # One slip in a helper can fail every exercise that uses it, so its section gets their losses too.
    blamed = dict(lost)
    for section, missed in sections.items():
        slips = {verdict.part for _, item in missed for verdict in item.verdicts if verdict.credit < 1}
        others = (item for other in sections if other != section for _, item in sections[other])
        knocked_on = {item.section for item in others if slips & set(item.builds_on)}
        blamed[section] += sum(lost[name] for name in knocked_on)
    return sorted(sections.items(), key=lambda entry: -blamed[entry[0]])[:MAX_SECTIONS_TO_REREAD]


def _remarks(item: Item) -> list[Remark]:
    """Return a remark on each part of an answer, or a single remark if every part would get the same."""
    if result_of(item) is Result.RIGHT:
        verdicts = [each for each in item.verdicts if each.outcome is Outcome.RIGHT and each.message]
    else:
        verdicts = item.verdicts
    remarks = []
    for each in verdicts:
        message = NO_ANSWER if each.outcome is Outcome.BLANK else each.message
        remarks.append(Remark(result_of_outcome(each.outcome), each.part, message))
    all_alike = len({(each.result, each.message) for each in remarks}) == 1
    if all_alike and len(verdicts) == len(item.verdicts):
        return [Remark(remarks[0].result, "", remarks[0].message)] if remarks[0].message else []
    return remarks
