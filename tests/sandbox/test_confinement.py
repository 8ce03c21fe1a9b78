"""What student code cannot do. Every target is a file, socket or process that the test made."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from course_utils.course.paths import PACKAGE
from course_utils.sandbox import readable_paths as allowed
from tests.tiny import FULL, NAME, Work, hand_in

PIDFD_OPEN = 434


@pytest.fixture
def attempt(grade, shared_course):
    """Runs one statement as a student's cell, and says how it went."""

    def run(statement):
        cell = (
            "import ctypes, os, resource, socket, subprocess\n"
            f"try:\n    {statement}\n    print('out' + 'come: done')\n"
            "except (OSError, ValueError, ImportError, KeyError):\n    print('out' + 'come: refused')"
        )
        notebook = grade(Work(shared_course).add("pair_test", cell)).notebook
        return notebook.partition("outcome: ")[2][:7].split("\\")[0]

    return run


def test_ordinary_work_is_allowed(attempt):
    for statement in (
        "os.mkdir('d'); open('d/a', 'w').write('x'); os.rename('d/a', 'b'); os.remove('b')",
        "import sqlite3, openpyxl, sklearn.ensemble; sqlite3.connect('x.db').execute('create table t (a)')",
        "from importlib import metadata as m, invalidate_caches as f; f(); import xlrd; m.files('xlrd')",
        "import tempfile; tempfile.TemporaryFile().write(b'x')",
        "import concurrent.futures as f; f.ThreadPoolExecutor(2).submit(int).result()",
        "import sklearn as s; s.model_selection.cross_val_score(s.neighbors.KNeighborsClassifier(n_jobs=-1), "
        "*s.datasets.load_wine(return_X_y=True), n_jobs=-1, error_score='raise')",
    ):
        assert attempt(statement) == "done", statement


def test_the_course_and_the_key_are_out_of_sight(attempt, shared_course, tmp_path):
    classmate = hand_in(shared_course, "classmate", b"{}")
    private = tmp_path / "private.txt"
    private.write_text("private")
    key = next(PACKAGE.glob("exercises/0*.py"))
    for path in (
        shared_course.master(NAME).path,
        shared_course.root / "exercises" / f"{NAME}.py",
        classmate,
        private,
        key,
    ):
        assert attempt(f"open({str(path)!r}).read()") == "refused"
        assert attempt(f"os.listdir({str(path.parent)!r})") == "refused"
    assert attempt("import course_utils.exercises.shared") == "refused"
    assert attempt("os.listdir('..')") == "refused"
    assert attempt(f"open('/proc/{psutil.Process().pid}/environ').read()") == "refused"
    assert attempt("os.environ['INSTRUCTORS_TOKEN']") == "refused"


@pytest.mark.parametrize(
    "statement",
    [
        "open({0!r}, 'a')",
        "os.open({0!r}, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate({0!r}, 0)",
        "os.remove({0!r})",
        "os.rename({0!r}, 'mine')",
        "os.link({0!r}, 'mine')",
        "os.chmod({0!r}, 0o777)",
        "os.utime({0!r}, (0, 0))",
        "os.setxattr({0!r}, 'user.x', b'1')",
        "open({0!r} + '.new', 'w')",
    ],
)
def test_nothing_outside_can_be_changed(attempt, tmp_path, statement):
    target = tmp_path / "gradebook.db"
    target.write_text("marks")
    before = target.stat()
    assert attempt(statement.format(str(target))) == "refused"
    assert target.stat() == before and list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("where", ["loopback", "file", "abstract"])
def test_no_socket_can_be_reached(attempt, tmp_path, kind, where):
    family = socket.AF_INET if where == "loopback" else socket.AF_UNIX
    with socket.socket(family, kind) as server:
        server.bind({"loopback": ("127.0.0.1", 0), "file": str(tmp_path / "s"), "abstract": ""}[where])
        if kind == socket.SOCK_STREAM:
            server.listen()
        address = server.getsockname()
        with socket.socket(family, kind) as control:
            control.connect(address)
        assert attempt(f"socket.socket({int(family)}, {int(kind)}).connect({address!r})") == "refused"
        if family == socket.AF_UNIX:
            assert attempt(f"socket.socketpair(type={int(kind)})[0].sendto(b'x', {address!r})") == "refused"


def test_no_process_can_be_started_signalled_or_traced(attempt):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        for statement in (
            "os.fork() or os._exit(0)",
            "subprocess.run(['true'])",
            f"os.kill({bystander.pid}, 9)",
            f"os.fstat(ctypes.CDLL(None).syscall({PIDFD_OPEN}, {bystander.pid}, 0))",
            f"import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander.pid})",
            f"resource.prlimit({bystander.pid}, resource.RLIMIT_NOFILE, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {bystander.pid}, 19)",
            f"{{0: 0}}[ctypes.CDLL(None).ptrace(16, {bystander.pid}, 0, 0)]",
            "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
            "os.fstat(ctypes.CDLL(None).memfd_create(b'more room', 0))",
        ):
            assert attempt(statement) == "refused", statement
        assert bystander.poll() is None
        bystander.communicate(b"\n")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (
            "import threading, time\nwhile True: threading.Thread(target=time.sleep, args=[9]).start()",
            "threads",
        ),
        ("import os\nfor n in range(99): open(str(n), 'w').write('x' * 2**20)", "disk"),
        ("import os\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')", "disk"),
        (
            "import tempfile\nheld = [tempfile.TemporaryFile() for _ in range(9)]\n"
            "[f.write(bytes(2**21)) for f in held]",
            "disk",
        ),
        ("hoard = bytearray(2**30)", "memory"),
    ],
)
def test_caps_stop_the_cell_and_leave_nothing_behind(grade, shared_course, cell, cause):
    cell = "import threading; threading.stack_size(2**16)\n" + cell
    graded = grade(Work(shared_course).add("gap_test", cell))
    assert {item.id: item.auto_score for item in graded.record.items} == FULL
    outputs = [
        output["text"] for node in json.loads(graded.notebook)["cells"] for output in node.get("outputs", [])
    ]
    assert any(cause in text or "can't start new thread" in text for text in outputs)

    [parent] = [child for child in psutil.Process().children() if "inside.warm" in " ".join(child.cmdline())]
    assert not psutil.wait_procs(parent.children(), timeout=30)[1]
    assert not list(Path(parent.cwd()).glob("tmp*"))


def test_a_course_among_the_libraries_is_carved_out(tmp_path, monkeypatch, shared_course):
    libraries = shared_course.root.parent
    (libraries / "a-library").mkdir()
    (libraries / "a-link").symlink_to(shared_course.root)
    monkeypatch.setattr(allowed, "SYSTEM_LIBRARIES", [libraries])
    readable = [Path(path).resolve() for path in allowed.readable_paths(shared_course.private_folders)[0]]
    assert libraries / "a-library" in readable
    assert not any(shared_course.master(NAME).path.is_relative_to(path) for path in readable)
