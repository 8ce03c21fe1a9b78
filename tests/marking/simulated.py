"""A simulated class of the tiny course, and its marking server."""

import asyncio
import json
import re
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Thread

from course_utils.course.folder import Course
from course_utils.grading.whole_class import grade_class
from course_utils.marking.forms import Changes, RubricEdit
from course_utils.marking.server import MarkingSession, listen
from course_utils.marking.share import share_among
from tests import tiny
from tests.tiny import NAME, Work, hand_in, standing_of

PLAIN_RUBRIC = '["2 points: says that far rows are less alike."]'
RUBRIC = """[
        Criterion(1.5, "says that far rows are less alike", has="You linked distance to likeness.",
                  lacks="Say what distance means."),
        Criterion(0.5, "gives an example", has="Your example helps.", lacks="Give an example."),
    ]"""
ROSTER = """student_id,name,team
s1001,Ada Quill,Red
s1002,Bob Wuzzle,Red
s1003,Zoë O'Dowd,Blue
s1004,Will Marsh,Green
"""
STUDENTS = ["s1001", "s1002", "s1003", "s1004"]
MARKUP = '<img src=x onerror="window.ran=1"></script><script>window.ran=1</script> [a](javascript:ran=1)'
ESSAYS = {
    "s1001": "Apples lie *far* from pears. I, Ada Quill (s1001), worked with Wuzzle.",
    "s1002": f"Bananas. {MARKUP}",
    "s1003": "Cherries are near.",
    "s1004": "Dates will do.",
}
PICTURE = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def work_of(course, student, essay=None):
    """The last two lack an exercise, so their scores for it are held."""
    work = Work(course).set("why", essay or ESSAYS[student])
    work.set("identity", f'student_name = "Nick Namesson"\nstudent_id = "{student}"')
    work["print('from"]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": f"{student}_zoe.csv by Namesson has 150 rows"},
        {"output_type": "display_data", "metadata": {}, "data": {"image/png": PICTURE}},
    ]
    return work.delete("### Exercise: pair", "pair", "pair_test") if student in STUDENTS[2:] else work


def graded_class(root):
    course = tiny.make_course(root)
    edit_key(course, PLAIN_RUBRIC, RUBRIC)
    (root / "roster.csv").write_text(ROSTER, encoding="utf-8")
    for student in STUDENTS:
        hand_in(course, student, work_of(course, student))
    regrade(course)
    return course


def edit_key(course, old, new):
    key = course.root / "exercises" / f"{NAME}.py"
    assert old in key.read_text()
    key.write_text(key.read_text().replace(old, new))


def regrade(course, *students, **options):
    grade_class(Course(course.root), NAME, students=students or None, trusted=True, **options)


def resubmit(course, student, essay=None):
    hand_in(course, student, work_of(course, student, essay))
    regrade(course, student)


def item_of(course, student, cell="why"):
    return next(item for item in standing_of(course, student).items if item.id == cell)


class Marker:
    """Does what the page does, with no browser."""

    def __init__(self, course):
        self.session = MarkingSession(course, NAME)
        self.data = json.loads(json.dumps(self.session.everything()))

    def question(self, cell="why"):
        return next(each for each in self.data["questions"] if each["id"] == cell)

    def answer(self, student, cell="why"):
        return next(
            a for a in self.question(cell)["answers"] if student in self.data["ids"][str(a["number"])]
        )

    def change(self, student, ticks=(), cell="why", **more):
        answer, lines = self.answer(student, cell), self.question(cell)["lines"]
        ticked = {line["id"]: bool(has) for line, has in zip(lines, ticks, strict=False)}
        mark = {"ticks": ticked, "typed": None, "comment": "", "done": True, "marker": ""} | more
        return {"id": answer["id"], "version": answer["version"], "seen": answer["mark"], "mark": mark}

    def give(self, student, ticks=(), cell="why", **more):
        change = self.change(student, ticks, cell, **more)
        self.session.save(Changes(changes=[change]))
        self.answer(student, cell)["mark"] = change["mark"]

    def edit(self, lines):
        self.session.edit_rubric(RubricEdit(question="why", seen=self.question()["lines"], lines=lines))
        self.question()["lines"] = lines

    def make_worth(self, *points):
        self.edit([line | {"points": p} for line, p in zip(self.question()["lines"], points, strict=True)])


def shared(course, *markers):
    """Each marker's file, and the data in it."""
    share_among(Course(course.root), NAME, list(markers), lambda line: None)
    paths = [course.folder("marking", f"{NAME}.{marker}.marking.html") for marker in markers]
    pattern = r'type="application/json">(.*?)</script>'
    return [(path, json.loads(re.search(pattern, path.read_text("utf-8"))[1])) for path in paths]


@contextmanager
def served(course, assignment=NAME):
    """Gives the page's address."""
    started = Future()

    async def run():
        server, address = listen(course, assignment)
        stop = asyncio.Event()
        started.set_result((address, asyncio.get_running_loop(), stop))
        await stop.wait()
        server.stop()
        await server.close_all_connections()

    thread = Thread(target=lambda: asyncio.run(run()), daemon=True)
    thread.start()
    address, loop, stop = started.result(60)
    try:
        yield address
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
