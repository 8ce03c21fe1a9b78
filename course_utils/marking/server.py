"""Serve the marking page to this computer's browser, and save the marks that it sends back."""

import asyncio
import json
import logging
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tornado import httpserver, netutil, web

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import GRADED
from ..gradebook.final_standings import final_standings
from ..gradebook.marks import Marks, open_marks
from ..gradebook.rubrics import RubricLine
from ..gradebook.standing import what_is_next
from ..gradebook.ticks import IncomingMark
from .class_work import ClassWork, Work, cells_of, code, current_scheme, outputs_in, version_of
from .forms import MAX_BYTES, Change, Changes, LineForm, RubricEdit, read_form
from .html_page import Json, html_page, instructors_answer, question

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page itself carries the rest
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class OutOfDate(CourseError):
    """The gradebook has moved on since the page read it, so trying again will not help."""


class MarkingSession:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._places: dict[str, tuple[Work, str]] = {}

    def everything(self) -> Json:
        """Read afresh, so that reloading the page shows what Formgrader or a regrade has done."""
        self._course = Course(self._course.root)
        everyone = ClassWork(self._course, self._assignment)
        master, scheme, self._hider = everyone.master, everyone.scheme, everyone.hider()
        cells = {cell.id: cell for cell in master.cells if cell.role in GRADED}
        questions: dict[str, Json] = {
            name: question(master, scheme, cell) | {"answers": []} for name, cell in cells.items()
        }
        for work in everyone.works:
            for item in work.standing.items:
                self._places[code(scheme, work.student, item.id)] = work, item.id
                answer = instructors_answer(everyone, cells[item.id], work, item, self._hider)
                questions[item.id]["answers"].append(answer)
        return {
            "questions": [each for each in questions.values() if each["answers"]],
            "names": {work.number: ", ".join(sorted(work.authors.names)) for work in everyone.works},
            "ids": {work.number: sorted(work.authors.ids) for work in everyone.works},
            "notices": everyone.notices,
        }

    def outputs(self, answer: str) -> list[Json]:
        work, _ = self._place(answer)
        cells = cells_of(self._course, self._assignment, work.student)
        master = self._course.master(self._assignment)
        return outputs_in(self._course, master, cells, lambda text: self._hider.hidden(text, work.authors))

    def save(self, sent: Changes) -> None:
        with open_marks(self._course, self._assignment) as marks:
            refused = [(change, why) for change in sent.changes if (why := self._save(marks, change))]
        if refused:
            numbers = ", ".join(str(self._place(change.id)[0].number) for change, _ in refused)
            raise OutOfDate(
                f"Your mark for answer {numbers} was not applied: {refused[0][1]}. It waits in the queue."
            )

    def _save(self, marks: Marks, change: Change) -> str:
        """Returns why it was kept for another look instead."""
        (work, cell), mark = self._place(change.id), change.mark.as_mark()
        item, seen = marks.answer(work.student, cell), change.seen.as_mark()
        if mark.typed is not None and mark.typed < 0:
            raise CourseError("A score cannot be below 0.")
        if not item or version_of(marks.scheme, work.student, item) != change.version:
            dispute = "the answer or its score has changed since"
        else:
            now = marks.mark(work.student, item)
            if mark.comment == seen.comment:  # two exercises may share one answer cell, and so its comment
                mark, seen = replace(mark, comment=now.comment), replace(seen, comment=now.comment)
            if now not in (seen, mark):  # `mark`, if only the reply to an earlier try was lost
                dispute = "it had been marked elsewhere meanwhile"
            elif not {line for line, has in mark.ticks.items() if has} <= {x.id for x in marks.lines(cell)}:
                dispute = "a ticked line has left the rubric"
            else:
                marks.put(work.student, item, mark)
                return ""
        marks.keep(work.student, IncomingMark(cell, change.version, mark, dispute=dispute, open=True))
        return dispute

    def edit_rubric(self, edit: RubricEdit) -> None:
        with open_marks(self._course, self._assignment) as marks:
            old = {line.id: line for line in marks.lines(edit.question)}
            if [LineForm(**vars(line)) for line in old.values()] not in (edit.seen, edit.lines):
                raise OutOfDate("Your edit was not applied: the rubric had been changed elsewhere.")
            if (old.keys() - {line.id for line in edit.lines}) & marks.ticked_lines():
                raise OutOfDate("A line that has been ticked cannot be removed. Make it worth 0 instead.")
            lines = [
                replace(old.get(new.id, RubricLine("", 0, "")), **new.model_dump()) for new in edit.lines
            ]
            marks.put_scheme(replace(marks.scheme, rubrics=marks.scheme.rubrics | {edit.question: lines}))
            marks.rescore(edit.question)

    def _place(self, answer: str) -> tuple[Work, str]:
        if answer not in self._places:
            raise OutOfDate("There is no such answer.")
        return self._places[answer]


def serve(course: Course, assignment: str, port: int, browse: bool, say: Callable[[str], None]) -> None:
    async def run() -> None:
        _, address = listen(course, assignment, port)
        say(f"Mark at {address}")
        say("Each mark is saved as you give it. Press Ctrl+C here when you have finished.")
        if browse:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await asyncio.Event().wait()

    for notice in current_scheme(course, assignment)[1]:
        say(notice)
    with suppress(KeyboardInterrupt):
        asyncio.run(run())
    say(what_is_next(final_standings(Course(course.root), assignment), assignment))


def listen(course: Course, assignment: str, port: int = 0) -> tuple[httpserver.HTTPServer, str]:
    """In the running event loop. Returns the page's address too."""
    try:
        sockets = netutil.bind_sockets(port, "127.0.0.1")
    except OSError as error:
        raise CourseError(f"Port {port} cannot be used ({error.strerror}). Leave --port out.") from None
    token = secrets.token_urlsafe(24)
    application = web.Application(
        [(r"/(|everything|outputs|marks|rubric)", _Handler)],
        desk=MarkingSession(course, assignment),
        page=html_page(assignment),
        token=token,
        log_function=lambda handler: None,  # an address holds the token
    )
    server = httpserver.HTTPServer(application, max_body_size=MAX_BYTES)
    server.add_sockets(sockets)
    return server, f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={token}"


class _Handler(web.RequestHandler):
    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        request, token = self.request, self.get_query_argument("token", "")
        ours = f"http://{request.host}"
        origin = request.headers.get("Origin", ours if request.method == "GET" else "")
        is_local = request.host_name in ("127.0.0.1", "localhost") and origin == ours
        if not (is_local and secrets.compare_digest(token.encode(), self.settings["token"].encode())):
            self._reply(403, {"error": "Open the address that `course mark` printed last."})

    def get(self, what: str) -> None:
        desk = self.settings["desk"]
        if what == "everything":
            self._answer(desk.everything)
        elif what == "outputs":
            self._answer(lambda: desk.outputs(self.get_query_argument("answer", "")))
        else:
            self.finish(self.settings["page"])

    def post(self, what: str) -> None:
        desk, body = self.settings["desk"], self.request.body
        if what == "rubric":
            self._answer(lambda: desk.edit_rubric(read_form(RubricEdit, body, "This is not a rubric")))
        else:
            self._answer(lambda: desk.save(read_form(Changes, body, "This is not a mark")))

    def _answer(self, work: Callable[[], Any]) -> None:
        try:
            self._reply(200, work())
        except (CourseError, OSError) as error:
            self._reply(409 if isinstance(error, OutOfDate) else 400, {"error": str(error)})
        except Exception as error:  # tornado's own report would print the token
            logging.getLogger(__name__).exception("The marking page's request failed")
            self._reply(500, {"error": f"{type(error).__name__}: see the terminal."})

    def _reply(self, status: int, content: Any) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "application/json")
        self.finish(json.dumps(content))
