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
from functools import partial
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
from .class_work import ClassWork, Work, anonymous_id, cells_of, current_scheme, outputs_in, version_of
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
    """Answers the instructor's page, and saves the marks and rubrics that the page sends."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._places: dict[str, tuple[Work, str]] = {}

    def everything(self) -> Json:
        """Return every question and answer.

        They are read afresh, so that reloading the page shows what Formgrader or a regrade has done.
        """
        self._course = Course(self._course.root)
        everyone = ClassWork(self._course, self._assignment)
        master, scheme = everyone.master, everyone.scheme
        self._name_hider = everyone.name_hider()
        cells = {cell.id: cell for cell in master.cells if cell.role in GRADED}
        questions: dict[str, Json] = {
            name: question(master, scheme, cell) | {"answers": []} for name, cell in cells.items()
        }
        for work in everyone.works:
            for item in work.standing.items:
                self._places[anonymous_id(scheme, work.student, item.id)] = work, item.id
                answer = instructors_answer(everyone, cells[item.id], work, item, self._name_hider)
                questions[item.id]["answers"].append(answer)
        return {
            "questions": [each for each in questions.values() if each["answers"]],
            "names": {work.number: ", ".join(sorted(work.authors.names)) for work in everyone.works},
            "ids": {work.number: sorted(work.authors.ids) for work in everyone.works},
            "notices": everyone.notices,
        }

    def outputs(self, answer: str) -> list[Json]:
        """Return the saved outputs of the notebook that holds an answer, with names hidden."""
        work, _ = self._place(answer)
        cells = cells_of(self._course, self._assignment, work.student)
        master = self._course.master(self._assignment)
        return outputs_in(self._course, master, cells, partial(self._name_hider.hidden, authors=work.authors))

    def save(self, sent: Changes) -> None:
        """Save the marks. Raise OutOfDate if any could not be applied, and was queued instead."""
        with open_marks(self._course, self._assignment) as marks:
            refused = [(change, why) for change in sent.changes if (why := self._save(marks, change))]
        if refused:
            numbers = ", ".join(str(self._place(change.id)[0].number) for change, _ in refused)
            raise OutOfDate(
                f"Your mark for answer {numbers} was not applied: {refused[0][1]}. It waits in the queue."
            )

    def _save(self, marks: Marks, change: Change) -> str:
        """Apply one mark and return nothing, or keep the mark for another look and return why."""
        work, cell = self._place(change.id)
        mark, seen = change.mark.as_mark(), change.seen.as_mark()
        item = marks.answer(work.student, cell)
        if mark.typed is not None and mark.typed < 0:
            raise CourseError("A score cannot be below 0.")
        if not item or version_of(marks.scheme, work.student, item) != change.version:
            dispute = "the answer or its score has changed since"
        else:
            now = marks.mark(work.student, item)
            if mark.comment == seen.comment:  # two exercises may share one answer cell, and so its comment
                mark, seen = replace(mark, comment=now.comment), replace(seen, comment=now.comment)
            ticked = {line for line, has in mark.ticks.items() if has}
            if now not in (seen, mark):  # `mark`, if only the reply to an earlier try was lost
                dispute = "it had been marked elsewhere meanwhile"
            elif ticked - {line.id for line in marks.lines(cell)}:
                dispute = "a ticked line has left the rubric"
            else:
                marks.put(work.student, item, mark)
                return ""
        marks.keep(work.student, IncomingMark(cell, change.version, mark, dispute=dispute, open=True))
        return dispute

    def edit_rubric(self, edit: RubricEdit) -> None:
        """Replace a question's rubric, and work out again the scores that were ticked by it."""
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
        """Return the work and the cell that an answer's anonymous id stands for."""
        if answer not in self._places:
            raise OutOfDate("There is no such answer.")
        return self._places[answer]


def serve(course: Course, assignment: str, port: int, browse: bool, say: Callable[[str], None]) -> None:
    """Serve the page until Ctrl+C, then say what to do next."""

    async def run() -> None:
        _, address = listen(course, assignment, port)
        say(f"Mark at {address}")
        say("Each mark is saved as you give it. Press Ctrl+C here when you have finished.")
        if browse:  # a text browser would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await asyncio.Event().wait()

    _, notices = current_scheme(course, assignment)
    for notice in notices:
        say(notice)
    with suppress(KeyboardInterrupt):
        asyncio.run(run())
    say(what_is_next(final_standings(Course(course.root), assignment), assignment))


def listen(course: Course, assignment: str, port: int = 0) -> tuple[httpserver.HTTPServer, str]:
    """Start the server in the running event loop. Return the server and the page's address."""
    try:
        sockets = netutil.bind_sockets(port, "127.0.0.1")
    except OSError as error:
        raise CourseError(f"Port {port} cannot be used ({error.strerror}). Leave --port out.") from None
    token = secrets.token_urlsafe(24)
    application = web.Application(
        [(r"/(|everything|outputs|marks|rubric)", _Handler)],
        session=MarkingSession(course, assignment),
        page=html_page(assignment),
        token=token,
        log_function=lambda handler: None,  # an address holds the token
    )
    server = httpserver.HTTPServer(application, max_body_size=MAX_BYTES)
    server.add_sockets(sockets)
    return server, f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={token}"


class _Handler(web.RequestHandler):
    """Passes the page's requests to the MarkingSession."""

    def set_default_headers(self) -> None:
        """Put the security headers on every reply."""
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        """Refuse a request that lacks the token, or does not come from the page on this computer."""
        request = self.request
        token = self.get_query_argument("token", "")
        own_origin = f"http://{request.host}"
        origin = request.headers.get("Origin", own_origin if request.method == "GET" else "")
        is_local = request.host_name in ("127.0.0.1", "localhost") and origin == own_origin
        if not (is_local and secrets.compare_digest(token.encode(), self.settings["token"].encode())):
            self._reply(403, {"error": "Open the address that `course mark` printed last."})

    def get(self, what: str) -> None:
        """Send the page, or the data that the page asks for."""
        session = self.settings["session"]
        if what == "everything":
            self._answer(session.everything)
        elif what == "outputs":
            self._answer(lambda: session.outputs(self.get_query_argument("answer", "")))
        else:
            self.finish(self.settings["page"])

    def post(self, what: str) -> None:
        """Save a rubric or marks."""
        session, body = self.settings["session"], self.request.body
        if what == "rubric":
            self._answer(lambda: session.edit_rubric(read_form(RubricEdit, body, "This is not a rubric")))
        else:
            self._answer(lambda: session.save(read_form(Changes, body, "This is not a mark")))

    def _answer(self, work: Callable[[], Any]) -> None:
        """Reply with what `work` returns, or with its error."""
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
