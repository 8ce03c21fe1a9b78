"""Make every hand-out, then write them all or none."""

import zlib
from contextlib import suppress
from pathlib import Path

from ..course.drawn_numbers import asks_own_numbers
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.progress_bar import Progress, silent
from ..exercises.fit import require_fit
from ..exercises.key import Key
from ..exercises.own_numbers import OwnQuestion
from ..student.words import counted, listed
from .folder import require_private, save
from .pages import render
from .quiz import Chosen, choose, versions_of
from .solutions import solutions_page
from .spare_numbers import SpareNumbers

ANSWER_KEY = "answer-key.html"


def write_handouts(
    course: Course,
    folder: Path,
    assignment: str | None = None,
    versions: int = 4,
    progress: Progress = silent,
) -> list[str]:
    """Returns what to tell the instructor."""
    names = [course.assignment(assignment)] if assignment else course.assignments
    if not names:
        raise CourseError(f"There is no notebook in {course.folder('source')}.")
    solutions, quiz = folder / "solutions", folder / (f"quiz-{names[0]}" if assignment else "quiz")
    for place in (solutions, quiz):
        require_private(course, place)
    with course.locked():
        keys = [_key_as_released(course, name) for name in names]
        spare = SpareNumbers([*(own for key in keys for own in key.own.values()), *_others(course, names)])
        pages = {
            solutions / f"{name}.html": solutions_page(key, spare, course.is_team_work(name))
            for name, key in progress(zip(names, keys, strict=True), len(keys), "Solving")
        }
        said = [f"Wrote {counted(len(pages), 'solutions page')} to {solutions}, for after the last deadline."]
        if chosen := choose(keys):
            title = keys[0].master.title if assignment else "Working by hand"
            pages |= _quiz_pages(quiz, title, chosen, spare, versions)
            said.append(
                f"Wrote a quiz in {counted(versions, 'version')} to {quiz}, with {ANSWER_KEY}. It asks:"
            )
            said += map(_described, chosen)
        else:
            said.append("There is no quiz: it needs a question on own numbers that has words for paper.")
        save(pages, outdated=[path for path in quiz.glob("version-?.html") if chosen and path not in pages])
    return said


def _key_as_released(course: Course, name: str) -> Key:
    key = Key(course.master(name))
    require_fit(key)
    for own in key.own.values():
        if own.stored not in (None, own.drawn):
            raise CourseError(
                f"{name}: {own.id} draws other numbers than students were given. "
                f"Undo that change to the key, or run `course release {name}` first."
            )
    return key


def _others(course: Course, names: list[str]) -> list[OwnQuestion]:
    questions: list[OwnQuestion] = []
    for master in course.readable_masters():
        if master.assignment not in names and asks_own_numbers(master):
            with suppress(CourseError):  # next week's half-written key must not hold up this week's pages
                questions += [own for own in Key(master).own.values() if own.variants]
    return questions


def _quiz_pages(
    folder: Path, title: str, chosen: list[Chosen], spare: SpareNumbers, count: int
) -> dict[Path, str]:
    versions = versions_of(chosen, spare, folder.name, count)
    asked = versions["A"]
    parts = [part for question in asked for part in question.parts]
    facts = {
        "title": title,
        "minutes": sum(part.paper.minutes for part in parts),
        "marks": sum(part.marks for part in parts),
        # On every sheet and the key, so that last term's key is never used on this term's sheets.
        "code": f"{zlib.crc32(repr([(q.numbers, len(q.parts)) for q in asked]).encode()) % 10_000:04}",
    }
    sheets = {
        folder / f"version-{letter}.html": render("quiz.html", letter=letter, questions=questions, **facts)
        for letter, questions in versions.items()
    }
    return {**sheets, folder / ANSWER_KEY: render("answer_key.html", versions=versions, **facts)}


def _described(chosen: Chosen) -> str:
    minutes = counted(sum(paper.minutes for _, paper in chosen.parts), "minute")
    names = listed([part.name for part, _ in chosen.parts])
    return f"  {chosen.own.id} of {chosen.key.master.assignment}: {names} ({minutes})"
