"""The proof passes here, fails when any one protection is taken away, and stands before every door."""

import sysconfig
from contextlib import closing

import pytest

from course_utils.course.errors import CourseError
from course_utils.course.paths import PACKAGE
from course_utils.course.settings import Limits
from course_utils.sandbox import back_ends
from course_utils.sandbox.launcher import Forks
from course_utils.sandbox.run import run_steps
from course_utils.sandbox.steps import Execute, Workspace
from tests.tiny import FULL, NAME, Work, auto_scores, command_here, hand_in, make_course

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("sandbox")]

# Each child runs the file's text just before it confines itself, and may change `given`, its arguments.
TAMPERING = """
from course_utils.sandbox.inside import confine
def tampered(*given, real=confine.confine):
    confine.given = list(given)
    exec(open({file!r}).read(), vars(confine))
    confine.system_call_filter.cache_clear()
    real(*confine.given)
confine.confine = tampered
"""
LIBRARIES = sysconfig.get_path("purelib")
# What a rule on a shared drive amounts to.
UNREADABLE = "given[1] = [p for p in given[1] if not (p.startswith({0!r}) or {0!r}.startswith(p))]"
OPEN_NETWORK = "_HARMLESS_CALLS += ' socket connect'"


@pytest.fixture(scope="module")
def tamper(tmp_path_factory):
    file = tmp_path_factory.mktemp("tampering") / "fault.py"

    class Tampered(Forks):
        def _python(self, code):
            return super()._python(f"exec({TAMPERING.format(file=str(file))!r}); {code}")

    class Shared(Forks):
        def __init__(self):
            vars(self).update(vars(parent))

        def close(self):
            self.closed = True

    with closing(Tampered()) as parent, pytest.MonkeyPatch.context() as patch:
        patch.setattr(back_ends, "Forks", Shared)
        yield file.write_text


def run(private, trusted=False):
    with closing(back_ends.launcher_for(Limits(), [private], trusted)) as launcher:
        step = Execute("import tabulate; print('ran')", statements=2)
        return run_steps(launcher, Workspace(), Limits(), [step])[0].text.strip()


def test_an_intact_sandbox_passes(tamper, tmp_path):
    tamper("")
    assert run(tmp_path) == "ran"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("given[1].append(os.path.dirname(given[0]))", r"free to read \S+key\.py\.$"),
        (f"given[1].append({str(PACKAGE)!r})", r"free to read \S+exercises/__init__\.py\.$"),
        ("given[1].append('COURSE')", r"free to read COURSE\.$"),
        (
            "given[0] = os.path.dirname(given[0]); _SCRATCH = _WRITE_FILE | _MAKE_FILE",
            r"free to write outside its folder\.$",
        ),
        (OPEN_NETWORK, r"free to open a connection\.$"),
        ("_HARMLESS_CALLS += ' clone'", r"free to start a process\.$"),
        (UNREADABLE.format(LIBRARIES), "could not import .*Permission denied"),
        (f"given[1].remove({str(PACKAGE / 'student')!r})", "could not import course_utils.student"),
        ("_SCRATCH = _READ_FILE", "could not write in its own folder"),
        ("raise OSError('no rules today')", "no rules today"),
        ("os._exit(1)", "crashed Python"),
    ],
    ids="key packaged-keys course write connect process libraries ours scratch refused crash".split(),  # noqa: SIM905
)
def test_each_fault_is_found_and_named(tamper, tmp_path, fault, cause):
    tamper(fault.replace("COURSE", str(tmp_path)))
    with pytest.raises(CourseError, match=cause.replace("COURSE", str(tmp_path))):
        run(tmp_path)


def test_the_instructors_own_code_does_without_a_sandbox_that_fails(tamper, tmp_path):
    tamper(UNREADABLE.format(LIBRARIES))
    assert run(tmp_path, trusted=True) == "ran"


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path)
    hand_in(course, "ann", Work(course))
    return course


@pytest.mark.parametrize("door", [("course", "grade", NAME), ("nbgrader", "autograde", NAME)])
def test_no_command_gets_past_a_failed_proof(tamper, course, door):
    tamper(OPEN_NETWORK)
    said = command_here(course.root, *door, ok=False)
    assert "free to open a connection" in said and f"course grade {NAME} --no-sandbox" in said
    assert not course.folder("autograded").exists()


def test_nor_does_formgraders_button(tamper, course, monkeypatch):
    from nbgrader.apps.api import NbGraderAPI

    from course_utils.course.folder import load_config

    tamper(OPEN_NETWORK)
    monkeypatch.chdir(course.root)
    config = load_config(course.root)
    config.CourseDirectory.root = str(course.root)
    result = NbGraderAPI(config=config).autograde(NAME, "ann")
    assert not result["success"] and "free to open a connection" in result["log"]
    assert not course.folder("autograded").exists()


def test_libraries_on_a_shared_drive_are_not_blamed_on_the_master(tamper, course):
    tamper(UNREADABLE.format(LIBRARIES))
    said = command_here(course.root, "course", "grade", NAME, ok=False)
    assert "/mnt/c" in said and "python3 -m venv" in said and "master" not in said.rpartition("because")[2]
    command_here(course.root, "course", "grade", NAME, "--no-sandbox")
    assert auto_scores(course) == {"ann": FULL}


def test_a_late_notebook_is_not_run_on_an_earlier_proof(tamper, course):
    tamper("")
    command_here(course.root, "course", "grade", NAME)
    hand_in(course, "late", Work(course))
    tamper(OPEN_NETWORK)
    assert "free to open a connection" in command_here(course.root, "course", "grade", NAME, ok=False)
    assert auto_scores(course) == {"ann": FULL}
