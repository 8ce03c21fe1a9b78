"""Serve the page to this computer's browser, and to nobody without the token."""

import asyncio
import json
import logging
import secrets
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tornado import httpserver, netutil, web

from ..course.errors import CourseError
from ..course.folder import Course
from ..gradebook.final_standings import final_standings
from ..gradebook.standing import what_is_next
from .class_work import current_scheme
from .desk import Desk, OutOfDate
from .forms import MAX_BYTES, Changes, RubricEdit, read_form
from .html_page import html_page

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page itself carries the rest
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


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
        desk=Desk(course, assignment),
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
