"""Before students' code runs, a planted program shows that the sandbox works on this host."""

import socket
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..course.errors import CourseError
from ..course.paths import PACKAGE
from ..course.settings import Limits
from .inside.confine import NotConfined, Obstacle
from .launcher import Launcher
from .run import run_without_proof
from .steps import Execute, Workspace

# The warm parent has imported these, so importing them costs nothing and touches no file. Their files are
# opened as well, which is what any later import of one of their modules needs.
LIBRARIES = ("json", "numpy", "pandas", "scipy", "matplotlib", "seaborn", "sklearn", "course_utils.student")


def start_proof(launcher: Launcher, private: Iterable[Path], trusted: bool) -> None:
    """Test the sandbox in the background. If it fails, only `trusted` code may run, unconfined."""

    def proof() -> None:
        try:
            _prove(launcher, private)
        except NotConfined:
            if not trusted:
                raise
            launcher.rules = {"readable": [], "listable": []}

    launcher.start_in_background(proof)


def _prove(launcher: Launcher, private: Iterable[Path]) -> None:
    """Raise NotConfined unless a test program can do what notebooks need, and nothing that is forbidden.

    The `private` folders are opened but never read. All else that it aims at is made for the test.
    """
    with (
        tempfile.TemporaryDirectory(prefix="proof-", dir=launcher.folder) as outside,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        key, new_file = Path(outside, "key.py"), Path(outside, "written")
        key.write_text("A stand-in for an answer key.")
        secrets = [key, PACKAGE / "exercises" / "__init__.py", *filter(Path.exists, private)]
        # `posix`, since the stand-ins move some of the paths that `os` is given.
        needed = {
            "import os, posix, socket; from importlib import import_module": "import Python's own modules",
            **{f"open(import_module({name!r}).__file__).close()": f"import {name}" for name in LIBRARIES},
            "open('mine', 'w').close()": f"write in its own folder under {launcher.folder.parent}",
        }
        forbidden = {
            **{f"posix.open({str(path)!r}, os.O_RDONLY)": f"read {path}" for path in secrets},
            f"posix.open({str(new_file)!r}, os.O_WRONLY | os.O_CREAT)": "write outside its folder",
            f"socket.socket().connect({listener.getsockname()!r})": "open a connection",
            "posix.fork() or posix._exit(0)": "start a process",
        }
        errors = _errors_of(launcher, [*needed, *forbidden])

    for line, action in needed.items():
        if line in errors:
            raise NotConfined(Obstacle.TOO_TIGHT, f"a test program could not {action} ({errors[line]})")
    # Any other error would mean that the attempt got past the sandbox.
    if done := [
        action for line, action in forbidden.items() if not errors.get(line, "").startswith("PermissionError")
    ]:
        raise NotConfined(Obstacle.BROKEN, f"a test program was free to {', '.join(done)}")


def _errors_of(launcher: Launcher, lines: list[str]) -> dict[str, str]:
    """Run each line in the sandbox, and return the errors of those that fail."""
    steps = [Execute(line, statements=line.count(";") + 1) for line in lines]
    try:
        replies = run_without_proof(launcher, Workspace(), Limits(), steps)
    except CourseError as error:
        raise NotConfined(Obstacle.BROKEN, str(error).rstrip(".")) from error
    if stops := [cause for reply in replies for cause in reply.stops.values()]:
        raise NotConfined(Obstacle.BROKEN, f"a test program {stops[0]}")
    return {line: reply.errors[0].text for line, reply in zip(lines, replies, strict=True) if reply.errors}
