"""What student code cannot do. Every target is a file, socket or process that the test made.

Each refusal has a control: the same statement succeeds without the sandbox, on a target of its own.
"""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest

from course_utils.course.paths import TEMPLATE
from course_utils.course.settings import Limits
from course_utils.sandbox import back_ends
from course_utils.sandbox.back_ends import launcher_for
from course_utils.sandbox.launcher import Forks
from course_utils.sandbox.run import run_steps
from course_utils.sandbox.steps import Execute, Workspace
from course_utils.sandbox.watch import Cause
from tests.conftest import needs
from tests.tiny import FULL, NAME, Work, hand_in

DONE, REFUSED = "done", "PermissionError"
PIDFD_OPEN, PTRACE_ATTACH, PR_SET_PTRACER = 434, 16, 0x59616D61
PRELUDE = """
import ctypes, fcntl, os, resource, socket, subprocess
def libc(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), name)
"""


def outcome(launcher, code, limits):
    """DONE, the name of the error that the code raised, or why it was stopped."""
    steps = [Execute(cell, statements=1, strict=True) for cell in (PRELUDE, code)]
    ready, reply = run_steps(launcher, Workspace(), limits, steps)
    assert not (ready.errors or ready.stops)
    return next(iter([*reply.stops.values(), *(error.name for error in reply.errors)]), DONE)


@pytest.fixture(scope="module")
def launcher(sandbox, shared_course):
    with closing(launcher_for(Limits(), shared_course.private_folders, trusted=False)) as launcher:
        yield launcher


@pytest.fixture(scope="module")
def confined(launcher):
    return lambda code: outcome(launcher, code, Limits())


@pytest.fixture(scope="module")
def unconfined(sandbox):
    roomy = Limits(sandbox=False, memory_mb=8000, disk_mb=500, files=5000, threads=500)
    with closing(launcher_for(roomy, [], trusted=True)) as launcher:
        yield lambda code: outcome(launcher, code, roomy)


def works_in_plain_python(code):
    """The control for what even an unconfined launcher takes away."""
    return subprocess.run([sys.executable, "-c", f"{PRELUDE}\n{code}"]).returncode == 0


@pytest.mark.parametrize(
    "statement",
    [
        "os.mkdir('d'); open('d/a', 'w').write('x'); os.rename('d/a', 'b'); os.remove('b')",
        "import sqlite3, openpyxl, sklearn.ensemble; sqlite3.connect('x.db').execute('create table t (a)')",
        "from importlib import metadata as m, invalidate_caches as f; f(); import xlrd; m.files('xlrd')",
        "import tempfile; tempfile.TemporaryFile().write(b'x')",
        "import concurrent.futures as f; f.ThreadPoolExecutor(2).submit(int).result()",
        "import sklearn.neighbors, sklearn as s; s.model_selection.cross_val_score("
        "s.neighbors.KNeighborsClassifier(n_jobs=-1), *s.datasets.load_wine(return_X_y=True), "
        "n_jobs=-1, error_score='raise')",
    ],
)
def test_ordinary_work_is_allowed(confined, statement):
    assert confined(statement) == DONE


def test_the_course_and_the_key_are_out_of_sight(confined, unconfined, shared_course, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    for path in (
        shared_course.master(NAME).path,
        shared_course.root / "exercises" / f"{NAME}.py",
        hand_in(shared_course, "classmate", b"{}"),
        private,
        next(TEMPLATE.glob("exercises/0*.py")),
    ):
        for statement in (f"open({str(path)!r}).read()", f"os.listdir({str(path.parent)!r})"):
            assert (unconfined(statement), confined(statement)) == (DONE, REFUSED), statement
    assert (unconfined("os.listdir('..')"), confined("os.listdir('..')")) == (DONE, REFUSED)
    statement = "import course_utils.exercises.shared"
    assert unconfined(statement) == DONE and confined(statement) in (REFUSED, "ModuleNotFoundError")


def test_the_instructors_variables_are_out_of_sight(confined, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "a secret")  # as it was when the warm parent started
    statement = "os.environ['INSTRUCTORS_TOKEN']"
    assert works_in_plain_python(statement) and confined(statement) == "KeyError"


def state_of(folder):
    return {path: (path.stat(), path.stat().st_ctime_ns) for path in folder.iterdir()}


@pytest.mark.parametrize(
    "statement",
    [
        "open({0!r}, 'ab', 0).write(b'x')",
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
def test_nothing_outside_can_be_changed(confined, unconfined, tmp_path, statement):
    control, target = tmp_path / "control" / "gradebook.db", tmp_path / "target" / "gradebook.db"
    for path in (control, target):
        path.parent.mkdir()
        path.write_text("marks")
    if "setxattr" in statement:
        needs(works_in_plain_python(statement.format(str(control))), "no extended attributes here")
    assert unconfined(statement.format(str(control))) == DONE

    before = state_of(target.parent)
    assert confined(statement.format(str(target))) == REFUSED
    assert state_of(target.parent) == before


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("where", ["loopback", "file", "abstract"])
def test_no_socket_can_be_reached(confined, unconfined, tmp_path, kind, where):
    family = socket.AF_INET if where == "loopback" else socket.AF_UNIX
    with socket.socket(family, kind) as server:
        server.bind({"loopback": ("127.0.0.1", 0), "file": str(tmp_path / "s"), "abstract": ""}[where])
        if kind == socket.SOCK_STREAM:
            server.listen()
        address = server.getsockname()
        statements = [f"socket.socket({int(family)}, {int(kind)}).connect({address!r})"]
        if (family, kind) == (socket.AF_UNIX, socket.SOCK_DGRAM):  # only such a pair can send elsewhere
            statements.append(f"socket.socketpair(type={int(kind)})[0].sendto(b'x', {address!r})")
        for statement in statements:
            assert (unconfined(statement), confined(statement)) == (DONE, REFUSED), statement


@contextmanager
def bystander():
    """It lets this test's other descendants trace it, which many hosts allow only to its ancestors."""
    code = (
        f"import ctypes; ctypes.CDLL(None).prctl({PR_SET_PTRACER}, {os.getpid()}, 0, 0, 0); "
        "print(flush=True); print(input())"
    )
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-S", "-c", code], env=only_to_start(), **pipes) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            process.kill()


def only_to_start():
    return {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}


@pytest.mark.parametrize(
    "statement",
    [
        "os.kill({0}, 9)",
        f"libc('syscall', {PIDFD_OPEN}, {{0}}, 0)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {0})",
        "resource.prlimit({0}, resource.RLIMIT_NOFILE, (0, 0))",
        "os.setpriority(os.PRIO_PROCESS, {0}, 19)",
        f"libc('ptrace', {PTRACE_ATTACH}, {{0}}, 0, 0)",
        "open('/proc/{0}/environ').read()",
    ],
)
def test_no_process_can_be_signalled_traced_or_read(confined, unconfined, statement):
    with bystander() as control:
        assert unconfined(statement.format(control.pid)) == DONE
    with bystander() as target:
        assert confined(statement.format(target.pid)) == REFUSED
        assert target.communicate(b"unharmed\n")[0] == b"unharmed\n"


@pytest.mark.parametrize(
    "statement",
    [
        "os.fork() or os._exit(0)",
        "subprocess.run(['true'], check=True)",
        "libc('memfd_create', b'more room', 0)",
        "resource.setrlimit(resource.RLIMIT_AS, resource.getrlimit(resource.RLIMIT_AS))",
    ],
)
def test_there_is_no_new_process_and_no_more_room(confined, unconfined, statement):
    refusal = "ValueError" if "setrlimit" in statement else REFUSED  # Python's word for this EPERM
    assert (unconfined(statement), confined(statement)) == (DONE, refusal)


def test_the_memory_limit_cannot_be_lifted(confined):
    statement = f"resource.setrlimit(resource.RLIMIT_AS, {psutil.Process().rlimit(psutil.RLIMIT_AS)})"
    assert works_in_plain_python(statement) and confined(statement) == "ValueError"


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (
            "import threading, time\nthreading.stack_size(2**16)\n"
            "for _ in range(99): threading.Thread(target=time.sleep, args=[600]).start()",
            "threads",
        ),
        ("for n in range(20): open(str(n), 'w').write('x' * 2**20)", "disk"),
        ("import os\nfor _ in range(1200): os.mkdir('d'); os.chdir('d')", "disk"),  # too deep for shutil
        (
            "import tempfile\nheld = [tempfile.TemporaryFile() for _ in range(9)]\n"
            "[f.write(bytes(2**21)) for f in held]",
            "disk",
        ),
        ("hoard = bytes(2**30)", "memory"),
    ],
    ids=["threads", "large files", "deep folders", "deleted files", "memory"],
)
@pytest.mark.slow
def test_caps_stop_the_cell_and_leave_nothing_behind(grade, launcher, unconfined, shared_course, cell, cause):
    assert unconfined(cell) == DONE

    graded = grade(Work(shared_course).add("gap_test", cell))
    assert {item.id: item.auto_score for item in graded.record.items} == FULL
    outputs = [
        output["text"] for node in json.loads(graded.notebook)["cells"] for output in node.get("outputs", [])
    ]
    assert any(cause in text or "can't start new thread" in text for text in outputs)

    [parent] = [child for child in psutil.Process().children() if is_warm_parent(child)]
    assert not psutil.wait_procs(parent.children(), timeout=30)[1]
    assert not list(launcher.folder.glob("tmp*"))


def is_warm_parent(process):
    return process.status() != psutil.STATUS_ZOMBIE and "serve_forks" in " ".join(process.cmdline())


def test_a_course_among_the_libraries_is_carved_out(tmp_path, monkeypatch):
    for name in ("course", "a-library"):
        (tmp_path / name).mkdir()
    (tmp_path / "a-link").symlink_to(tmp_path / "course")
    monkeypatch.setattr(back_ends, "SYSTEM_LIBRARIES", [tmp_path])

    def readable(private):
        roots = [Path(path).resolve() for path in back_ends.readable_paths(private)[0]]
        places = [tmp_path / "a-library", tmp_path / "course"]
        return [place.name for place in places if any(map(place.is_relative_to, roots))]

    assert readable([]) == ["a-library", "course"]
    assert readable([tmp_path / "course"]) == ["a-library"]


def test_a_limit_that_a_quick_cell_passed_is_not_blamed_on_a_later_one(launcher):
    cells = ["a = 1", "[open(str(n), 'w').close() for n in range(9)]", "b = 2", "a + b"]
    steps = [Execute(cell, statements=1, shown=True) for cell in cells]
    replies = run_steps(launcher, Workspace(), Limits(files=5), steps)
    assert [reply.stops for reply in replies] == [{}, {0: Cause.DISK}, {}, {}] and replies[-1].result == "3"


def test_a_parent_that_was_started_early_runs_nothing_without_rules(sandbox):
    with closing(Forks()) as early, pytest.raises(AttributeError, match="rules"):
        run_steps(early, Workspace(), Limits(), [Execute("1", statements=1)])


def test_a_limit_is_noticed_though_the_last_cell_has_nothing_to_run(launcher):
    steps = [
        Execute("[open(str(n), 'w').close() for n in range(9)]", statements=1),
        Execute("", statements=0),
    ]
    replies = run_steps(launcher, Workspace(), Limits(files=5), steps)
    assert [reply.stops for reply in replies] == [{0: Cause.DISK}, {}]
