"""The warm parent: imports the libraries once, then forks a child for each socket that it is handed.

It reads no master, key or submission, so a child inherits none. A child gets its job after the fork.
"""

import contextlib
import gc
import mimetypes
import os
import pkgutil
import shutil
import signal
import socket
import sys
import warnings
from importlib import import_module

from ... import student
from .confine import obstacle
from .runner import Runner

LIBRARIES = (
    "ipywidgets matplotlib.pyplot pandas scipy.spatial scipy.stats seaborn sklearn.datasets sklearn.metrics "
    "sklearn.model_selection sklearn.neighbors sklearn.pipeline sklearn.preprocessing statistics"
)


def main(control_descriptor: int) -> None:
    control = socket.socket(fileno=control_descriptor)
    runner = _warm_up()
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # to nowhere: the log is for start-up errors alone
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with contextlib.suppress(OSError):
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            if (pid := os.fork()) == 0:
                try:
                    control.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    runner.serve(socket.socket(fileno=descriptors[0]), forked=True)
                finally:
                    os._exit(0)
            os.close(descriptors[0])
            control.send(str(pid).encode())
    # The grader has gone, perhaps killed: take the scratch folders and the children too.
    shutil.rmtree(os.getcwd(), ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _warm_up() -> Runner:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    own = [module.name for module in pkgutil.walk_packages(student.__path__, f"{student.__name__}.")]
    for name in (*LIBRARIES.split(), *own):
        import_module(name)
    mimetypes.init()  # it reads /etc, which a child may not
    with warnings.catch_warnings(action="ignore"):
        _first_use()
    obstacle()  # builds the system call filter
    runner = Runner(shell)
    gc.freeze()  # or each child's first collection would copy every page
    return runner


def _first_use() -> None:
    """Pay once for what these libraries load or look up on their first call."""
    from sklearn import datasets, metrics, model_selection, neighbors, pipeline, preprocessing

    table, labels = datasets.load_iris(return_X_y=True, as_frame=True)
    for algorithm in ("kd_tree", "brute"):
        knn = neighbors.KNeighborsClassifier(algorithm=algorithm)
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), knn)
        predicted = model_selection.cross_val_predict(model, table, labels, cv=2)
    metrics.classification_report(labels, predicted)
    repr(table.describe())
