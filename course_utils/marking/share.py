"""Write the page as one file for each assistant, with their part of the class and nobody's name."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import Role
from ..course.storage import write_whole
from ..gradebook.marks import open_marks
from ..gradebook.rubrics import Scheme
from ..gradebook.standing import Item
from ..student.words import counted
from .class_work import ClassWork, Work, anonymous_id, cells_of, has_saved_outputs, outputs_in, typed_identity
from .forms import MARKER
from .hide_names import NameHider
from .html_page import Json, anonymous_answer, html_page, question


def share_among(course: Course, assignment: str, names: list[str], say: Callable[[str], None]) -> None:
    """Deal the unmarked written answers among the named assistants, and write a page for each."""
    markers = _checked([name.strip() for name in names])
    everyone = ClassWork(course, assignment)
    for notice in everyone.notices:
        say(notice)
    if not (works := [work for work in everyone.works if _to_share(everyone, work)]):
        raise CourseError(f"No written answer in {assignment} is left to share.")
    with open_marks(course, assignment) as marks:
        dealt = _dealt(marks.scheme, markers, works)
        marks.put_scheme(replace(marks.scheme, markers=markers, dealt=dealt))
    typed = {s: typed_identity(cells_of(course, assignment, s)) for s in course.students(assignment)}
    works = [replace(work, authors=work.authors | typed[work.student]) for work in works]
    name_hider = everyone.name_hider(*typed.values())
    write_whole(course.folder("marking", ".gitignore"), "*\n")  # students' answers stay out of git
    for marker in markers:
        path = course.folder("marking", f"{assignment}.{marker}.marking.html")
        if not (own := [work for work in works if dealt[work.student] == marker]):
            path.unlink(missing_ok=True)
            say(f"Nothing is left for {marker}.")
            continue
        write_whole(path, html_page(assignment, _page_data(everyone, own, marker, name_hider)))
        count = sum(len(_to_share(everyone, work)) for work in own)
        shown = path.relative_to(course.root) if path.is_relative_to(course.root) else path
        say(f"Wrote {shown} ({counted(count, 'answer')})")
    waiting = sum(item.needs_marking for work in everyone.works for item in work.standing.items)
    if kept := waiting - sum(len(_to_share(everyone, work)) for work in works):
        say(f"Held or marked before, and so kept for you in `course mark {assignment}`: {kept}.")
    say("Each file holds the model answers: send it to its assistant alone.")
    say(f"When their marks come back: `course mark {assignment} --merge FILES`.")


def _checked(markers: list[str]) -> list[str]:
    """Return the markers' names, or raise unless they are single words and all differ."""
    for name in markers:
        if not re.fullmatch(MARKER, name):
            raise CourseError(f"{name!r} cannot name a marker. Use single words, as in --share ann,bob,cy.")
    if len({name.casefold() for name in markers}) < len(markers):
        raise CourseError("Two markers have the same name. Give each their own.")
    return markers


def _to_share(everyone: ClassWork, work: Work) -> list[Item]:
    """Return the written answers that nobody has marked.

    A held score is never among them: its cause may quote a hidden input.
    """
    essays = {cell.id for cell in everyone.master.cells if cell.role is Role.WRITTEN}
    waiting = [item for item in work.standing.items if item.needs_marking and item.id in essays]
    return [item for item in waiting if not (item.doubt or item.earlier_marks or item.by_person)]


def _dealt(scheme: Scheme, markers: list[str], works: list[Work]) -> dict[str, str]:
    """Return each student's marker, giving new work to the marker who has least.

    Sharing again among the same people moves nobody, so late work can be added.
    """
    dealt = dict(scheme.dealt) if set(scheme.markers) == set(markers) else {}
    load = Counter(dealt.values())
    for work in works:
        if work.student not in dealt:
            dealt[work.student] = min(markers, key=lambda marker: load[marker])
            load[dealt[work.student]] += 1
    return dealt


def _page_data(everyone: ClassWork, works: list[Work], marker: str, name_hider: NameHider) -> Json:
    """Return the questions, answers and outputs for one assistant's page."""
    course, master, scheme = everyone.course, everyone.master, everyone.scheme
    items = [(work, item) for work in works for item in _to_share(everyone, work)]
    questions = []
    for cell in master.cells:
        answers = [
            anonymous_answer(scheme, cell, work, item, name_hider)
            for work, item in items
            if item.id == cell.id
        ]
        if answers:
            questions.append(question(master, scheme, cell) | {"answers": answers})
    outputs = {}
    if has_saved_outputs(master):
        for work in works:
            cells = cells_of(course, master.assignment, work.student)
            hide = partial(name_hider.hidden, authors=work.authors)
            outputs[work.number] = outputs_in(course, master, cells, hide)
    about = {"assignment": master.assignment, "course": anonymous_id(scheme), "marker": marker}
    return {"about": about, "questions": questions, "outputs": outputs}
