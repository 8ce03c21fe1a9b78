"""Untidy notebooks are run in a real kernel and in the grader, and the grader is never lower.

UNTIDY_SEEDS=20 tries more of them than the suite has time for.
"""

import os
from contextlib import closing

import pytest
from jupyter_client.manager import run_kernel

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.exercises.key import Key
from course_utils.grading.grader import Grader
from course_utils.grading.pipeline import grade_cells
from course_utils.intake.submission import read_cells
from course_utils.sandbox.back_ends import launcher_for
from tests.answers import NAMES
from tests.grading import untidy

pytestmark = pytest.mark.slow

RESTART = """
%reset -f
import os, sys, tempfile
os.chdir(tempfile.mkdtemp(dir={!r}))
open({!r}, "w").write("x,y\\n1,2\\n")
vars(sys.modules.get("course_utils", os)).pop("packed", None)
for hook in get_ipython().events.callbacks["post_run_cell"][:]:
    if hook.__module__.startswith("course_utils"):
        get_ipython().events.unregister("post_run_cell", hook)
get_ipython().compile.reset_compiler_flags()
%reset -f
"""


@pytest.fixture(scope="module")
def kernel():
    with run_kernel() as client:
        yield client


def run_all(kernel, work, folder):
    """The lines of `progress()`."""
    shown = []
    sources = [cell["source"] for cell in work.cells if cell["cell_type"] == "code"]
    for source in [RESTART.format(str(folder), untidy.OWN_FILE), *sources, "progress()"]:
        reply = kernel.execute_interactive(source, output_hook=shown.append, timeout=300)["content"]
        assert reply["status"] == "ok", (source[:300], reply["evalue"])
    cards = [message["content"]["data"] for message in shown if message["msg_type"] == "display_data"]
    return cards[-1]["text/plain"].splitlines()


@pytest.mark.parametrize("name", NAMES)
def test_what_progress_calls_right_earns_its_marks(sandbox, kernel, tmp_path, name):
    init_course(tmp_path / "course")
    course = Course(tmp_path / "course")
    seeds = range(int(os.environ["UNTIDY_SEEDS"])) if "UNTIDY_SEEDS" in os.environ else [NAMES.index(name)]
    with closing(launcher_for(course.limits, course.private_folders, trusted=False)) as launcher:
        grader = Grader.of(Key(course.master(name)), launcher, course.limits)
        for seed in seeds:
            work, habits = untidy.rewritten(course, name, seed)
            progress = run_all(kernel, work, tmp_path)
            items = {item.id: item for item in grade_cells(grader, read_cells(bytes(work))).record.items}
            for exercise, test in grader.key.master.tests.items():
                item, habit = items[test.id], habits[exercise]
                where = (seed, exercise, habit.__name__, item.doubt, item.verdicts)
                assert {f"✓ Right: {test.title}", f"● Recorded: {test.title}"} & set(progress), where
                if item.auto_score < test.points:
                    assert untidy.needs_own_file in habits.values() and untidy.OWN_FILE in item.doubt, where
                else:
                    assert not item.doubt, where
