import json
import signal
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests import tiny
from tests.marking.simulated import Marker, item_of, served

pytestmark = pytest.mark.slow


def ask(address, path, body=None, token=True, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    connection.request("POST" if body else "GET", f"{path}?{parts.query * token}", body, headers)
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


def test_only_its_own_page_with_the_token_is_answered(course):
    mark = json.dumps({"changes": [Marker(course).change("s1001", [1, 1])]})
    with served(course) as address:
        origin = address.partition("/?")[0]
        assert ask(address, "/everything")[0] == 200
        refused = [
            ask(address, "/", token=False),
            ask(address + "x", "/everything"),
            ask(address, "/everything", Host="elsewhere.example"),
            ask(address, "/marks", mark, Origin="http://elsewhere.example"),
            ask(address, "/marks", mark),
            ask(address, "/marks", mark, token=False, Origin=origin),
        ]
        assert {status for status, _ in refused} == {403} and item_of(course, "s1001").score is None
        assert ask(address, "/marks", "{}", Origin=origin)[0] == 400
        assert ask(address, "/marks", mark, Origin=origin)[0] == 200
        port = str(urlsplit(address).port)
        assert "cannot be used" in tiny.command(course.root, "course", "mark", "90", "--port", port, ok=False)
    assert item_of(course, "s1001").score == 2


def test_the_command_serves_until_it_is_interrupted(course):
    Marker(course)  # which reads the key, so that the command need not
    words = ["course", "mark", "90", "--no-browser"]
    with subprocess.Popen(
        words,
        cwd=course.root,
        env=tiny.environment(),
        stdout=subprocess.PIPE,
        text=True,
        # A background job ignores SIGINT, and its children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            address = run.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            assert "default-src &#39;none&#39;" in ask(address, "/")[1]
        finally:
            run.send_signal(signal.SIGINT)
        assert "course feedback" in run.stdout.read() and run.wait() == 0
