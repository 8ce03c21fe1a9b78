"""Import libraries before any notebook runs, so that their time counts against no student's limits."""

import contextlib
import gc
import warnings
from collections.abc import Iterable
from importlib import import_module

from ...course.postponed_imports import postponed

# Libraries import these for work that a notebook is most unlikely to do.
UNUSED = ("numpy.f2py", "numpy.testing", "scipy.io.loadmat", "sklearn.callback._progressbar.ProgressBar")


def import_libraries(names: Iterable[str], for_many: bool) -> None:
    """A process that serves `for_many` notebooks also calls each module's `warm_up()`, if it has one."""
    gc.disable()  # imports make no garbage, and looking for it would add a fifth to their time
    for name in names:
        # A notebook that needs a library which fails here meets the error itself.
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"), postponed(UNUSED):
            if (warm_up := vars(import_module(name)).get("warm_up")) and for_many:
                warm_up()
    gc.freeze()  # or a fork's first collection would copy every page
    gc.enable()
