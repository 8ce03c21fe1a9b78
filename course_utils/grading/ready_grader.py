"""A grader that has passed its self-test. Its key is worked out once, not again for each late notebook."""

import pickle
from contextlib import suppress

import cloudpickle

from ..course.folder import Course
from ..course.kept_work import KeptWork
from ..course.own_code import make_importable
from ..exercises.key import Key
from ..sandbox.launcher import Launcher
from .grader import Grader, libraries_of
from .self_test import require_full_marks


def ready_grader(course: Course, assignment: str, launcher: Launcher, afresh: bool) -> Grader:
    master, kept = course.master(assignment), kept_grader(course, assignment)
    if not afresh and (stored := kept.read()):
        make_importable(master.course_root)
        with suppress(ImportError):  # a key may find its own modules in a way of its own
            key, workspace = pickle.loads(stored)  # as trusted as the key itself, which lies beside it
            launcher.warm(libraries_of(key))
            return Grader(key, launcher, course.limits, workspace)
    from ..course.locked_master import locked_master  # slow to import

    locked_master(master)  # it refuses what nbgrader would
    grader = Grader.of(Key(master), launcher, course.limits)
    require_full_marks(grader)
    keep(grader, kept)
    return grader


def kept_grader(course: Course, assignment: str) -> KeptWork:
    return KeptWork(course, assignment, "grader")


def keep(grader: Grader, kept: KeptWork) -> None:
    """Only one that has passed its self-test."""
    with suppress(TypeError, pickle.PicklingError):  # a key may hold anything, such as an open file
        kept.write(cloudpickle.dumps((grader.key.worked_out(), grader.workspace)))
